import { t } from "./texts.js";

/** Asking again would get the same answer. */
const FINAL = ["bad_image", "too_large", "image_too_large", "model_unsupported", "invalid_argument"];

/** Makes an element. Strings become text nodes, so a file's name is never read as markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child != null && child !== false).map(visible));
  return made;
}

/** Spells out the characters that reorder text, with which "gnp.exe" could pass for "exe.png". */
function visible(child) {
  return typeof child === "string"
    ? child.replace(/\p{Bidi_Control}/gu, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`)
    : child;
}

export function button(label, onclick, className = "") {
  return element("button", { type: "button", onclick, className }, label);
}

export function bar(...children) {
  return element("div", { className: "bar" }, ...children);
}

/** Says that something is loading, or that there is nothing. */
export function state(text) {
  return element("div", { className: "state quiet", role: "status" }, text);
}

export function failure(error, retry) {
  return element(
    "div",
    { className: "state error", role: "alert" },
    element("p", {}, element("strong", {}, t(`error.${error.code}`) ?? t("error.other"))),
    error.detail && element("p", { className: "quiet", lang: "en" }, error.detail),
    retry && !FINAL.includes(error.code) && button(t("retry"), retry),
  );
}

/** Lists the pairs that have a value. */
export function facts(pairs) {
  return element(
    "dl",
    {},
    pairs
      .filter(([, value]) => value != null)
      .flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, String(value))]),
  );
}

/** A button that fetches the next page, for as long as `next` says that there is one. */
export function moreButton(next) {
  const holder = element("div");
  const more = button(t("more"), load, "more");
  let loading = false;
  async function load() {
    if (loading) return;
    loading = true;
    try {
      if (await next()) holder.querySelector(".error")?.remove();
      else holder.remove();
    } catch (error) {
      holder.querySelector(".error")?.remove();
      holder.prepend(failure(error));
    }
    loading = false;
  }
  holder.append(more);
  return holder;
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
