/** The dialog of the row that the address has open. */
import { amend, closeRow, href } from "./address.js";
import { get, rows } from "./api.js";
import { bar, button, element, facts, failure } from "./dom.js";
import { filtersOf } from "./filters.js";
import { clock, dateTime, nameOfRow, pixels, shownPath, size, vectorStart } from "./formats.js";
import { t } from "./texts.js";
import { thumbnail } from "./thumbnails.js";
import { place } from "./tiles.js";

const MOST_PARTS = 5000;
const IN_THE_STRIP = 24;

const dialog = document.getElementById("detail");
dialog.oncancel = (event) => {
  event.preventDefault();
  closeRow();
};

export async function drawDetail(state, signal) {
  const key = state.open;
  if (!key) return dialog.close();
  const like = href({ view: "images", path: key, ...filtersOf(state) });
  const strip = element("div", { className: "strip" });
  const known = element("div");
  dialog.replaceChildren(
    bar(
      element("h2", { id: "detail-name" }, nameOfRow(key)),
      bar(element("a", { className: "button primary", href: like }, t("moreLikeThis")), button(t("close"), closeRow)),
    ),
    thumbnail(key, 1280),
    strip,
    known,
  );
  if (!dialog.open) dialog.showModal();
  try {
    const row = await get("row", { path: key }, signal).catch(async (error) => {
      // A whole video or document is shown by its first part.
      const [first] = error.code === "no_such_row" ? (await rows({ folder: key }, 1, signal)).rows : [];
      if (!first) throw error;
      return get("row", { path: first.key }, signal);
    });
    known.append(factsOf(row));
    if (place(row)) strip.append(...(await neighbours(row, signal)).map((part) => stripButton(part, row)));
    strip.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  } catch (error) {
    known.append(failure(error));
  }
}

function factsOf(row) {
  return facts([
    [t("path"), shownPath(row.path)],
    [t("place"), place(row) && `${place(row)} / ${clock(row.duration) ?? row.pages ?? "?"}`],
    ...Object.entries(row.columns ?? {}),
    [t("pixels"), pixels(row)],
    [t("format"), row.image_format],
    [t("bytes"), size(row.file_size)],
    [t("captured"), row.captured_at],
    [t("modified"), dateTime(row.file_mtime_ms)],
    [t("hash"), row.content_hash],
    [t("model"), row.embedding_model],
    [t("vector", row.embedding.length), vectorStart(row.embedding.slice(0, 6))],
  ]);
}

/** Returns the frames or pages around one, in order. */
async function neighbours(row, signal) {
  const parts = (await rows({ folder: row.path }, MOST_PARTS, signal)).rows;
  parts.sort((one, other) => (one.time ?? one.page) - (other.time ?? other.page));
  const start = parts.findIndex((part) => part.key === row.key) - IN_THE_STRIP / 2;
  return parts.slice(Math.max(0, Math.min(start, parts.length - IN_THE_STRIP))).slice(0, IN_THE_STRIP);
}

function stripButton(part, shown) {
  return element(
    "button",
    { type: "button", ariaCurrent: part.key === shown.key ? "true" : null, onclick: () => amend({ open: part.key }) },
    thumbnail(part.key, 160),
    place(part),
  );
}
