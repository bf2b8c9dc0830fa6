/** Draws the page from its address, and again when the server's state has changed. */
import { current, href, noteScroll, restoreScroll } from "./address.js";
import { useToken } from "./api.js";
import "./asking.js";
import { drawDetail } from "./detail.js";
import { announce, element, failure, repeatAnnouncement, state as notice } from "./dom.js";
import { duplicatesView } from "./duplicates.js";
import { filtersOf } from "./filters.js";
import { imagesView } from "./images.js";
import { runsView } from "./runs.js";
import { followStatus, showStatus } from "./status.js";
import { tableView } from "./table.js";
import { switchLanguage, t } from "./texts.js";
import { passOnPictures } from "./thumbnails.js";

const VIEWS = new Map([
  ["images", imagesView],
  ["duplicates", duplicatesView],
  ["table", tableView],
  ["runs", runsView],
]);
const OUTAGES = ["offline", "store_slow", "store_unavailable"];

const [view, words, news] = ["view", "words", "news"].map((id) => document.getElementById(id));

/** What is on the page: the address of its view and of its dialog, and the means to stop each loading. */
const drawn = { view: null, list: null, open: null, viewing: new AbortController(), opening: new AbortController(), settled: false, error: null };
let tokenWasTyped = false;

/** Draws what the address has changed, or with `anew` all of it. */
async function draw({ anew = false } = {}) {
  const state = current();
  const address = href({ ...state, open: null });
  // More rows, or another choice among duplicates, leave the same list in place.
  const list = href({ ...state, open: null, n: null, chosen: null });
  const sameList = list === drawn.list;
  const redrawsView = anew || address !== drawn.view || drawn.error !== null;
  const redrawsDetail = anew || state.open !== drawn.open;
  Object.assign(drawn, { view: address, list, open: state.open });
  if (!sameList) announce(null);
  if (!sameList) words.value = state.text ?? "";
  if (redrawsDetail) {
    drawn.opening.abort();
    drawn.opening = new AbortController();
    drawDetail(state, drawn.opening.signal);
  }
  if (redrawsView) await drawView(state, sameList);
}

async function drawView(state, sameList) {
  drawn.viewing.abort();
  const { signal } = (drawn.viewing = new AbortController());
  const name = VIEWS.has(state.view) ? state.view : "images";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.dataset.text === name ? "page" : null;
    if (["images", "table"].includes(link.dataset.text)) link.href = href({ view: link.dataset.text, ...filtersOf(state) });
    // The tab leads back to what has been chosen there.
    if (link.dataset.text === "duplicates" && name === "duplicates") link.href = href({ ...state, open: null });
  }
  document.title = `${t(name)} · imgest`;
  news.hidden = true;
  const focus = view.contains(document.activeElement) ? document.activeElement.id : "";
  if (!sameList) {
    drawn.settled = false;
    view.replaceChildren(notice(t(name === "duplicates" ? "comparing" : "loading")));
  }
  let error = null;
  const parts = await VIEWS.get(name)(state, signal).catch((caught) => {
    error = caught;
    return signal.aborted ? [] : [error.code === "unauthorized" ? tokenForm() : failure(error, redraw)];
  });
  if (signal.aborted) return;
  drawn.error = error;
  const content = element("div", {}, parts.flat(2).filter(Boolean));
  const tiles = view.querySelectorAll(".tile").length;
  if (sameList) passOn(view, content);
  view.replaceChildren(content);
  if (!sameList) restoreScroll();
  drawn.settled = true;
  const next = focus === "more" ? view.querySelectorAll(".tile")[tiles] : null;
  (view.querySelector("#token") ?? next ?? document.getElementById(focus))?.focus({ preventScroll: true });
}

/** Keeps the loaded pictures across a redraw, and what was typed or opened in elements marked as lasting. */
function passOn(from, to) {
  passOnPictures(from, to);
  for (const old of from.querySelectorAll(".lasting")) {
    const made = to.querySelector(`#${old.id}`);
    if (made) Object.assign(made, old.tagName === "DETAILS" ? { open: old.open } : { value: old.value }).onchange?.();
  }
}

function redraw() {
  return draw({ anew: true });
}

function tokenForm() {
  document.getElementById("detail").close();
  const token = element("input", { id: "token", className: "lasting", type: "password", required: true, ariaLabel: t("token") });
  const onsubmit = (event) => {
    event.preventDefault();
    useToken(token.value);
    tokenWasTyped = true;
    token.value = "";
    drawAll();
  };
  return element(
    "form",
    { className: "state", onsubmit },
    element("p", { role: "alert" }, t(tokenWasTyped ? "wrongToken" : "needsToken")),
    token,
    " ",
    element("button", { className: "primary" }, t("open")),
  );
}

function drawAll() {
  document.documentElement.lang = t("locale");
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = t(node.dataset.text);
  words.ariaLabel = t("search");
  repeatAnnouncement();
  redraw();
  showStatus(onStatus);
}

/** New rows appear by themselves only where nobody has scrolled, searched or started to work. */
function onStatus(status, before) {
  if (status.store) tokenWasTyped = false;
  const state = current();
  const recovered = OUTAGES.includes(before.problem_code) && !OUTAGES.includes(status.problem_code);
  // A request that was sent before the server knew of the outage would wait for long.
  const stuck = status.problem_code === "store_unavailable" && !drawn.settled;
  if (recovered || stuck || (status.problem_code === "unauthorized" && drawn.error?.code !== "unauthorized")) return redraw();
  if (!before.store || !status.revision || status.revision === before.revision || state.view === "runs") return undefined;
  const browsing = state.view !== "duplicates" && !state.text && !state.path && !state.upload && !state.open;
  if (browsing && scrollY === 0 && !view.contains(document.activeElement)) return redraw();
  news.hidden = false;
  return undefined;
}

document.getElementById("language").onclick = () => {
  switchLanguage();
  drawAll();
};
news.querySelector("button").onclick = () => (view.querySelector(".again") ?? { click: redraw }).click();
history.scrollRestoration = "manual";
addEventListener("address", () => draw());
addEventListener("popstate", () => draw());
addEventListener("redraw", redraw);
// While a view loads, the page is too short to be where the history says.
for (const event of ["scrollend", "click", "pagehide"]) addEventListener(event, () => drawn.settled && noteScroll(), true);

drawAll();
followStatus(onStatus);
