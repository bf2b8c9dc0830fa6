import { MAX_UPLOAD_BYTES, Refusal, get, post, rows } from "./api.js";
import { bar, element, moreButton, state } from "./dom.js";
import { t } from "./texts.js";
import { fileName, grid, tile } from "./tiles.js";

const PAGE = 60;

/** The picture that was last dropped, pasted or chosen. An address cannot hold it. */
let upload = null;

export function useUpload(file) {
  upload = file;
}

export async function imagesView(query, signal) {
  if (query.get("text")) {
    const text = query.get("text");
    return results(t("resultsFor", text), await get("search", { text, k: PAGE }, signal));
  }
  if (query.get("path")) {
    const path = query.get("path");
    return results(t("like", fileName(path)), await get("search", { path, k: PAGE }, signal));
  }
  if (query.has("upload") && upload) {
    if (upload.size > MAX_UPLOAD_BYTES) throw new Refusal("too_large");
    if (upload.size === 0) throw new Refusal("bad_image");
    const form = new FormData();
    form.append("image", upload, "upload");
    return results(t("like", upload.name), await post("search", { k: PAGE }, form, signal));
  }
  return everything(signal);
}

function results(heading, { hits }) {
  return [
    bar(element("h1", {}, heading), element("a", { className: "button", href: "#images" }, t("allImages"))),
    hits.length > 0 ? grid(hits) : state(t("noHits")),
  ];
}

async function everything(signal) {
  let page = await rows({ limit: PAGE }, signal);
  const heading = element("h1", {}, t("allImages"));
  if (page.rows.length === 0) return [heading, state(t("noRows"))];
  const tiles = grid(page.rows);
  const next = async () => {
    page = await rows({ limit: PAGE, after: page.next }, signal);
    const added = page.rows.map(tile);
    tiles.append(...added);
    added[0]?.firstChild.focus();
    return page.next != null;
  };
  return [heading, tiles, page.next != null && moreButton(next)];
}
