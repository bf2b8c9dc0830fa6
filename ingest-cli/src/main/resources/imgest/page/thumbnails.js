/** Loads the pictures of rows, as they come into sight. */
import { request } from "./api.js";
import { element, pause } from "./dom.js";
import { t } from "./texts.js";

const LOADS_AT_ONCE = 4;

const waiting = [];
let loading = 0;

const nearby = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting || !target.isConnected) nearby.unobserve(target);
      // What the dialog shows goes before the grid behind it.
      if (isIntersecting) waiting[target.matches("dialog > *") ? "unshift" : "push"](target);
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
    const { path, size } = frame.dataset;
    frame.replaceChildren(image(await (await request("thumbnail", { path, size })).blob()));
  } catch (error) {
    if (error.code === "busy") {
      await pause(1000);
      waiting.push(frame);
    } else {
      const remedy = frame.dataset.size > 1000 ? "goneInDetail" : "gone";
      frame.replaceChildren(element("span", {}, t(error.reason === "gone" ? remedy : "noPicture")));
    }
  }
}

/** Shows a picture's bytes, or nothing if the browser cannot read them. */
export function image(blob) {
  const src = URL.createObjectURL(blob);
  return element("img", { src, alt: "", onload: () => URL.revokeObjectURL(src), onerror: ({ target }) => target.remove() });
}

/** Makes the frame of a row's picture. */
export function thumbnail(path, size) {
  const frame = element("span", { className: "picture" });
  Object.assign(frame.dataset, { path, size });
  nearby.observe(frame);
  return frame;
}

/** Hands the loaded pictures of a view to the one that replaces it, so that a redraw does not flicker. */
export function passOnPictures(from, to) {
  const name = ({ dataset }) => dataset.size + dataset.path;
  const loaded = new Map([...from.querySelectorAll(".picture[data-path]:has(img)")].map((frame) => [name(frame), frame]));
  for (const frame of to.querySelectorAll(".picture[data-path]")) {
    const old = loaded.get(name(frame));
    if (old?.firstChild) {
      nearby.unobserve(frame);
      frame.append(old.firstChild);
    }
  }
}
