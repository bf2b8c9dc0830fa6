/**
 * The page's state, which is its address: a view, and that view's parameters. Everything else is
 * drawn from it, so Back, a reload and a bookmark all give the same page.
 */

/** The parameters that may be repeated. */
const LISTS = ["if", "chosen"];

export function current() {
  const [view, text] = location.hash.slice(1).split(/\?(.*)/s);
  const parameters = new URLSearchParams(text);
  const lists = LISTS.map((name) => [name, parameters.getAll(name)]);
  return { ...Object.fromEntries(parameters), ...Object.fromEntries(lists), view: view || "images" };
}

export function href({ view, ...parameters }) {
  const pairs = Object.entries(parameters)
    .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
    .filter(([, value]) => value != null && value !== "")
    .sort(([one], [other]) => one.localeCompare(other));
  return `#${view}${pairs.length > 0 ? "?" : ""}${new URLSearchParams(pairs)}`;
}

/** Goes to another state, as a new step of the history. It starts at this height of the page. */
export function go(state, top = 0) {
  if (href(state) !== href(current())) {
    noteScroll();
    history.pushState({ top, from: location.hash }, "", href(state));
  }
  dispatchEvent(new Event("address"));
}

/** Changes this step of the history, and stays at the same place. */
export function amend(changes) {
  history.replaceState({ ...history.state, top: scrollY }, "", href({ ...current(), ...changes }));
  dispatchEvent(new Event("address"));
}

export function openRow(key) {
  go({ ...current(), open: key }, scrollY);
}

/** Closing a row is Back, unless the page was entered with it open. */
export function closeRow() {
  if (history.state?.from != null && !history.state.from.includes("open=")) history.back();
  else amend({ open: null });
}

export function noteScroll() {
  history.replaceState({ ...history.state, top: scrollY }, "");
}

export function restoreScroll() {
  scrollTo(0, history.state?.top ?? 0);
}
