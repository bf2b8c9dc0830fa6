import { get, request } from "./api.js";
import { bar, button, element, facts, failure, pause } from "./dom.js";
import { t } from "./texts.js";

const LOADS_AT_ONCE = 4;

const waiting = [];
let loading = 0;

const nearby = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting || !target.isConnected) nearby.unobserve(target);
      if (isIntersecting) waiting.push(target);
    }
    loadNext();
  },
  { rootMargin: "400px" },
);

/** A few at a time, which leaves the browser a connection for a search. */
function loadNext() {
  while (loading < LOADS_AT_ONCE && waiting.length > 0) {
    const frame = waiting.shift();
    if (frame.isConnected) {
      loading++;
      fill(frame).finally(() => {
        loading--;
        loadNext();
      });
    }
  }
}

/** An img element cannot send the token, so the picture is fetched. */
async function fill(frame) {
  try {
    const address = URL.createObjectURL(await (await request("thumbnail", frame.dataset)).blob());
    const onload = () => URL.revokeObjectURL(address);
    frame.replaceChildren(element("img", { src: address, alt: "", onload }));
  } catch (error) {
    if (error.code === "busy") {
      await pause(1000);
      waiting.push(frame);
    } else {
      frame.replaceChildren(element("span", { title: error.detail ?? "" }, t("noPicture")));
    }
  }
}

function picture(path, size) {
  const frame = element("span", { className: "picture" });
  Object.assign(frame.dataset, { path, size });
  return frame;
}

export function fileName(path) {
  return path.split(path.includes("/") ? "/" : "\\").pop();
}

export function tile({ path, score, id, key }) {
  const frame = picture(key ?? path, 400);
  nearby.observe(frame);
  return element(
    "li",
    {},
    element(
      "button",
      { type: "button", className: "tile", title: path, onclick: () => showDetail(key ?? path, score) },
      frame,
      element(
        "span",
        { className: "caption" },
        element("span", { className: "name" }, id ?? fileName(path)),
        score != null && element("span", { className: "quiet" }, score.toFixed(3)),
      ),
    ),
  );
}

export function grid(items) {
  return element("ul", { className: "grid", onkeydown: moveByArrow }, items.map(tile));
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

export function vectorStart(values) {
  return `[${values.map((value) => value.toFixed(4)).join(", ")}, …]`;
}

async function showDetail(path, score) {
  const dialog = document.getElementById("detail");
  const close = () => dialog.close();
  const like = `#images?${new URLSearchParams({ path })}`;
  const frame = picture(path, 1280);
  const known = facts([[t("path"), path]]);
  dialog.replaceChildren(
    bar(
      element("h2", { id: "detail-name" }, fileName(path)),
      bar(
        element("a", { className: "button primary", href: like, onclick: close }, t("moreLikeThis")),
        button(t("close"), close),
      ),
    ),
    frame,
    known,
  );
  dialog.showModal();
  fill(frame);
  try {
    const row = await get("row", { path });
    known.replaceWith(
      facts([
        [t("path"), row.path],
        ...Object.entries(row.columns ?? {}).map(([name, value]) => [name, String(value)]),
        [t("cosine"), score?.toFixed(4)],
        [t("pixels"), row.image_width && `${row.image_width} × ${row.image_height}`],
        [t("format"), row.image_format],
        [t("bytes"), row.file_size?.toLocaleString()],
        [t("captured"), row.captured_at],
        [t("modified"), row.file_mtime_ms && new Date(row.file_mtime_ms).toLocaleString(t("locale"))],
        [t("hash"), row.content_hash],
        [t("model"), row.embedding_model],
        [t("vector", row.embedding.length), vectorStart(row.embedding.slice(0, 6))],
      ]),
    );
  } catch (error) {
    known.after(failure(error));
  }
}
