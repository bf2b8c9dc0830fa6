/** The pictures: all of them, or the hits of a search. */
import { href } from "./address.js";
import { columns, get, post, rows } from "./api.js";
import { bar, element, moreButton, shownCount } from "./dom.js";
import { filterForm, filtersOf, narrowing, nothingLeft, undatedNote } from "./filters.js";
import { nameOfRow } from "./formats.js";
import { t } from "./texts.js";
import { image, thumbnail } from "./thumbnails.js";
import { grid } from "./tiles.js";
import { upload } from "./uploads.js";

const PAGE = 60;
const MOST_HITS = 1000;

export async function imagesView(state, signal) {
  const schema = await columns(signal);
  const narrowed = narrowing(state, schema.columns);
  const form = filterForm(state, schema.columns, signal);
  const count = shownCount(state, PAGE);
  if (!state.text && !state.path && !state.upload) {
    const page = await rows({ ...narrowed, files: true }, count, signal);
    return [
      element("h1", {}, t("allImages")),
      form,
      undatedNote(page),
      page.rows.length > 0 ? grid(page.rows) : nothingLeft(state, t("noRows")),
      page.next != null && moreButton(count + PAGE),
    ];
  }
  const k = Math.min(count, MOST_HITS);
  // The hits by words come first, so they are fewer.
  const byWords = Math.ceil(k / 5);
  const [found, worded] = await Promise.all([
    byPicture(state, { ...narrowed, k }, schema.has_text, signal),
    state.text && schema.has_text ? get("search", { ...narrowed, text: state.text, words: true, k: byWords }, signal) : { hits: [] },
  ]);
  const all = element("a", { className: "button", href: href({ view: "images", ...filtersOf(state) }) }, t("allImages"));
  const [most, some] = [true, false].map((wanted) => worded.hits.filter((hit) => Boolean(hit.most_words) === wanted));
  return [
    bar(element("div", { className: "asked" }, found.picture, element("h1", {}, found.heading)), all),
    form,
    undatedNote(found),
    most.length > 0 && [element("h2", {}, t("byWords")), grid(most), found.hits.length > 0 && element("h2", {}, t("byPicture"))],
    found.hits.length > 0 ? ranked(found.hits) : worded.hits.length === 0 && nothingLeft(state, t("noHits")),
    some.length > 0 && [element("h2", {}, t("bySomeWords")), grid(some)],
    k < MOST_HITS && (found.hits.length === k || worded.hits.length === byWords) && moreButton(count + PAGE),
  ];
}

async function byPicture({ text, path, upload: id }, query, hasText, signal) {
  if (text) {
    const answer = await get("search", { ...query, text }, signal).catch((error) => {
      // A model that reads no text leaves the search by words.
      if (hasText && error.code === "model_unsupported") return { hits: [] };
      throw error;
    });
    return { ...answer, heading: t("resultsFor", text) };
  }
  if (path) {
    const heading = t("like", nameOfRow(path));
    return { ...(await get("search", { ...query, path }, signal)), heading, picture: thumbnail(path, 160) };
  }
  const file = await upload(id);
  const form = new FormData();
  form.append("image", file, "upload");
  const picture = element("span", { className: "picture" }, image(file));
  return { ...(await post("search", query, form, signal)), heading: t("like", file.name), picture };
}

/** Puts a divider above the weak hits. A model without a calibration has none. */
function ranked(hits) {
  const weak = hits.filter((hit) => hit.strong === false);
  const others = hits.filter((hit) => hit.strong !== false);
  return [
    others.length > 0 && grid(others),
    weak.length > 0 && [element("p", { className: "divider" }, t(others.length > 0 ? "weakHits" : "allWeak")), grid(weak)],
  ];
}
