import { get, useToken } from "./api.js";
import { element, failure, pause, state } from "./dom.js";
import { duplicatesView } from "./duplicates.js";
import { imagesView, useUpload } from "./images.js";
import { runsView } from "./runs.js";
import { tableView } from "./table.js";
import { switchLanguage, t } from "./texts.js";

const VIEWS = new Map([
  ["images", imagesView],
  ["duplicates", duplicatesView],
  ["table", tableView],
  ["runs", runsView],
]);
const STATUS_EVERY_MS = 3000;

const [view, words, file, problem] = ["view", "words", "file", "problem"].map((id) => document.getElementById(id));
let showing = new AbortController();
let knownRows = null;

async function show() {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  const [typed, parameters] = location.hash.slice(1).split(/\?(.*)/s);
  const name = VIEWS.has(typed) ? typed : "images";
  const query = new URLSearchParams(parameters);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  document.title = `${t(name)} · imgest`;
  document.getElementById("detail").close();
  if (document.activeElement !== words) words.value = query.get("text") ?? "";
  view.replaceChildren(state(t(name === "duplicates" ? "comparing" : "loading")));
  const content = await VIEWS.get(name)(query, signal, show).catch((error) => [
    error.code === "unauthorized" ? tokenForm() : failure(error, show),
  ]);
  if (!signal.aborted) {
    view.replaceChildren(...content.filter(Boolean));
    view.querySelector("#token")?.focus();
  }
}

function tokenForm() {
  const token = element("input", { id: "token", type: "password", required: true, ariaLabel: t("token") });
  const onsubmit = (event) => {
    event.preventDefault();
    useToken(token.value);
    showAll();
  };
  return element(
    "form",
    { className: "state", onsubmit },
    element("p", { role: "alert" }, t(sessionStorage.getItem("token") ? "wrongToken" : "needsToken")),
    token,
    " ",
    element("button", { className: "primary" }, t("open")),
  );
}

async function showStatus() {
  let trouble = null;
  try {
    const status = await get("status");
    const size = status.rows == null ? null : t("size", status.rows.toLocaleString(), status.dimension);
    const activity = status.run_id ? t("ingesting") : !status.ready && t("notReady");
    document.getElementById("store").textContent = [size, status.model, activity].filter(Boolean).join(" · ");
    words.placeholder = t(status.text_search === false ? "imageHint" : "searchHint");
    trouble = status.problem;
    // The first rows replace the empty state by themselves.
    if (knownRows === 0 && status.rows > 0 && view.querySelector(".state:not([hidden])")) show();
    knownRows = status.rows ?? 0;
  } catch (error) {
    if (error.code !== "unauthorized" && error.code !== "busy") trouble = t(`error.${error.code}`) ?? error.detail;
  }
  problem.hidden = !trouble;
  if (problem.textContent !== (trouble ?? "")) problem.textContent = trouble ?? "";
}

function showAll() {
  document.documentElement.lang = t("locale");
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = t(node.dataset.text);
  words.placeholder = t("searchHint");
  words.ariaLabel = t("search");
  show();
  showStatus();
}

function go(hash) {
  const before = location.href;
  location.hash = hash;
  if (location.href === before) show();
}

function searchByFile(event, files) {
  if (files.length === 0) return;
  event.preventDefault();
  useUpload(files[0]);
  words.value = "";
  go("#images?upload");
}

document.getElementById("search").onsubmit = (event) => {
  event.preventDefault();
  const text = words.value.trim();
  go(text ? `#images?${new URLSearchParams({ text })}` : "#images");
};
document.getElementById("choose").onclick = () => file.click();
document.getElementById("language").onclick = () => {
  switchLanguage();
  showAll();
};
file.onchange = (event) => {
  searchByFile(event, file.files);
  file.value = "";
};
document.addEventListener("paste", (event) => searchByFile(event, event.clipboardData.files));
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) {
    event.preventDefault();
    document.body.classList.add("dropping");
  }
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  searchByFile(event, event.dataTransfer.files);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input")) {
    event.preventDefault();
    words.focus();
  }
});
window.addEventListener("hashchange", show);

showAll();
for (;;) {
  await pause(STATUS_EVERY_MS);
  if (!document.hidden) await showStatus();
}
