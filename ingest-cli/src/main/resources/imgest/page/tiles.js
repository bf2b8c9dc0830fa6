import { openRow } from "./address.js";
import { element } from "./dom.js";
import { clock, fileName, shownPath } from "./formats.js";
import { t } from "./texts.js";
import { thumbnail } from "./thumbnails.js";

/** So many characters at the end of a name always show. */
const TAIL = 10;
const COLUMNS_A_TILE = 3;

/** Makes a name that is shortened in its middle where it does not fit. */
function name(text) {
  const letters = [...text];
  return element(
    "span",
    { className: "name" },
    element("span", {}, letters.slice(0, -TAIL).join("")),
    element("span", {}, letters.slice(-TAIL).join("")),
  );
}

/** Says where in its file a frame or a page is. */
export function place({ time, page }) {
  return clock(time) ?? (page && t("page", page));
}

function marked({ snippet, marks }) {
  const edges = [0, ...marks.flat(), snippet.length];
  const pieces = edges.slice(1).map((end, index) => snippet.slice(edges[index], end));
  return pieces.map((piece, index) => (index % 2 ? element("mark", {}, piece) : piece));
}

function tile(row) {
  const key = row.key ?? row.path;
  const columns = Object.entries(row.columns ?? {}).filter(([, value]) => value !== row.id);
  return element(
    "li",
    {},
    element(
      "button",
      { type: "button", className: "tile", title: shownPath(row.path), onclick: () => openRow(key) },
      thumbnail(key, 400),
      place(row) && element("span", { className: "badge" }, place(row)),
      element(
        "span",
        { className: "caption" },
        name(row.id ?? fileName(row.path)),
        row.snippet
          ? element("span", { className: "snippet" }, marked(row))
          : columns.slice(0, COLUMNS_A_TILE).map((pair) => element("span", { className: "quiet value" }, pair.join(": "))),
      ),
    ),
  );
}

export function grid(rows) {
  return element("ul", { className: "grid", onkeydown: moveByArrow }, rows.map(tile));
}

function moveByArrow(event) {
  const tiles = [...event.currentTarget.querySelectorAll(".tile")];
  const columns = getComputedStyle(event.currentTarget).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  const next = tiles[tiles.indexOf(document.activeElement) + step];
  if (next && !event.altKey && !event.metaKey) {
    event.preventDefault();
    next.focus();
  }
}
