/** The ways to start a search: typing, choosing, dropping and pasting. */
import { current, go } from "./address.js";
import { announce } from "./dom.js";
import { filtersOf } from "./filters.js";
import { keepUpload } from "./uploads.js";

const [words, file] = ["words", "file"].map((id) => document.getElementById(id));

function search(query) {
  go({ view: "images", ...filtersOf(current()), ...query });
}

async function searchByFile(files) {
  try {
    search({ upload: await keepUpload([...files]) });
  } catch (error) {
    announce(`error.${error.code}`);
  }
}

document.getElementById("search").onsubmit = (event) => {
  event.preventDefault();
  search({ text: words.value.trim() });
};
document.getElementById("choose").onclick = () => file.click();
file.onchange = () => {
  if (file.files.length > 0) searchByFile(file.files);
  file.value = "";
};

// Office programs copy words with a picture of them. A file manager copies a picture with its name.
document.addEventListener("paste", (event) => {
  const { files } = event.clipboardData;
  const text = event.clipboardData.getData("text/plain").trim();
  if (files.length > 0 && (!text || text.endsWith(files[0].name))) {
    event.preventDefault();
    searchByFile(files);
  } else if (text && !event.target.matches("input")) {
    search({ text: text.replace(/\s+/g, " ").slice(0, words.maxLength) });
  }
});
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) {
    event.preventDefault();
    document.body.classList.add("dropping");
  }
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (event.dataTransfer.files.length > 0) {
    event.preventDefault();
    const folder = event.dataTransfer.items[0].webkitGetAsEntry()?.isDirectory;
    searchByFile(folder ? [] : event.dataTransfer.files);
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    words.focus();
  }
});
