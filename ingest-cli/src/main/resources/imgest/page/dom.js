import { amend } from "./address.js";
import { t } from "./texts.js";

/** Asking again would get the same answer. */
const FINAL = ["bad_image", "too_large", "image_too_large", "model_unsupported", "invalid_argument", "upload_lost"];
const MOST_SHOWN = 20000;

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

let announced = [null];

/** Shows one text above the view, by its key and values, or nothing for null. */
export function announce(key, ...values) {
  announced = [key, ...values];
  const alert = key && element("p", { className: key.startsWith("error.") ? "divider error" : "divider", role: "alert" }, t(key, ...values) ?? t("error.other"));
  document.getElementById("announcement").replaceChildren(alert ?? "");
}

/** Shows that text again, as after a change of language. */
export function repeatAnnouncement() {
  announce(...announced);
}

export function failure(error, retry) {
  // An error without a code is a fault of the page itself.
  if (error.code === undefined) console.error(error);
  return element(
    "div",
    { className: "state error", role: "alert" },
    element("p", {}, element("strong", {}, t(`error.${error.code}`) ?? t("error.other"))),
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

export function labelled(text, control) {
  return element("label", {}, element("span", { className: "quiet" }, text), control);
}

/** Makes the options of a select, from their texts by value. */
export function options(texts) {
  return Object.entries(texts).map(([value, text]) => element("option", { value }, text));
}

/** Returns how many entries of a list the address shows. */
export function shownCount({ n }, atFirst) {
  return Math.min(MOST_SHOWN, Math.max(atFirst, Number.parseInt(n) || 0));
}

/** A button that has the address show so many entries. */
export function moreButton(count) {
  return count <= MOST_SHOWN && Object.assign(button(t("more"), () => amend({ n: count }), "more"), { id: "more" });
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
