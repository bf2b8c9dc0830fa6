/** The review of duplicates, in which a person chooses what to keep. Nothing is deleted. */
import { amend, current, go, openRow } from "./address.js";
import { get } from "./api.js";
import { choosing, fingerprint, identity, keeper, spare } from "./choices.js";
import { announce, bar, button, element, failure, labelled, moreButton, options, pause, shownCount, state as notice } from "./dom.js";
import { dateTime, fileName, folderOf, pixels, shownPath, size } from "./formats.js";
import { t } from "./texts.js";
import { thumbnail } from "./thumbnails.js";

const PAGE = 20;
const MOST_A_REQUEST = 200;

export async function duplicatesView(state, signal) {
  const heading = element("h1", {}, t("duplicates"));
  const count = shownCount(state, PAGE);
  const found = await groups(state, count, false, signal);
  if (!found) return [heading, notice(t("noRows"))];
  const trouble = element("div");
  const busyWith = (work) => async ({ target }) => {
    target.disabled = true;
    announce(null);
    trouble.replaceChildren(notice(t("comparing")));
    try {
      await work();
      dispatchEvent(new Event("redraw"));
    } catch (error) {
      target.disabled = false;
      trouble.replaceChildren(failure(error));
    }
  };
  const lookAgain = busyWith(() => groups(state, 1, true, signal));
  const rules = { largest: t("keep.largest"), oldest: t("keep.oldest"), newest: t("keep.newest") };
  const rule = element("select", { onchange: () => go({ ...current(), keep: rule.value }) }, options(rules));
  rule.value = state.keep ?? "largest";
  const similar = element("input", { id: "similar", type: "checkbox", checked: Boolean(state.similar) });
  similar.onchange = () => go({ ...current(), similar: similar.checked ? "1" : null });
  return [
    bar(heading, element("span", { className: "quiet" }, t("groupsFound", found.total, dateTime(found.started_at)))),
    element(
      "div",
      { className: "controls" },
      labelled(t("suggest"), rule),
      element("label", { className: "choice" }, similar, t("alsoSimilar")),
      button(t("lookAgain"), lookAgain, "again"),
      found.total > 0 && button(t("download", found.total), busyWith(() => download(state, found, signal)), "primary download"),
    ),
    trouble,
    found.stale && element("p", { className: "divider" }, t("staleGroups")),
    found.total > 0 ? found.groups.map((group, index) => section(group, index, state)) : !found.stale && notice(t("noDuplicates")),
    found.groups.length < found.total && moreButton(count + PAGE),
  ];
}

/** Returns the first so many groups, or null if there is no store yet. */
async function groups(state, count, refresh, signal) {
  const query = { keep: state.keep ?? "largest", similar: Boolean(state.similar), limit: Math.min(count, MOST_A_REQUEST) };
  let all = [];
  let search;
  for (let again = refresh; ; ) {
    const page = await get("duplicates", { ...query, offset: all.length, refresh: again }, signal).catch((error) => {
      if (error.code === "store_not_found") return null;
      if (error.code === "busy") return { busy: true };
      throw error;
    });
    if (!page) return null;
    again &&= Boolean(page.busy);
    // Another visitor may have started a new search between two pages.
    const mixed = all.length > 0 && page.groups && page.search !== search;
    all = mixed ? [] : [...all, ...(page.groups ?? [])];
    search = page.groups ? page.search : search;
    if (page.groups && all.length >= Math.min(count, page.total)) return { ...page, groups: all };
    if (!page.groups) await pause(1000);
  }
}

/** Checks the files again, and saves the list only if the groups are still those that were reviewed. */
async function download(state, shown, signal) {
  const reviewed = await groups(state, Infinity, false, signal);
  const fresh = await groups(state, Infinity, true, signal);
  const prints = (found, count) => found.groups.slice(0, count).map(fingerprint).join();
  if (fresh.total !== shown.total || prints(fresh, shown.groups.length) !== prints(shown) || prints(fresh) !== prints(reviewed)) {
    return announce("groupsChanged");
  }
  const files = new Map(fresh.groups.flatMap((group) => spare(group, current().chosen)).map((file) => [file.path, file]));
  // A name with a line break would read as two others.
  const listed = [...files.values()].filter(({ path }) => !/[\r\n]/.test(path));
  if (listed.length === 0) return announce("nothingSpare");
  const address = URL.createObjectURL(new Blob(listed.map(({ path }) => `${path}\n`), { type: "text/plain" }));
  element("a", { href: address, download: "duplicates.txt" }).click();
  const bytes = listed.reduce((sum, file) => sum + (file.same_file_as ? 0 : file.file_size), 0);
  return announce(listed.length < files.size ? "listedButSome" : "listed", listed.length, size(bytes));
}

function section(group, index, { chosen }) {
  const kept = keeper(group, chosen);
  const isOneFile = new Set(group.files.map(identity)).size === 1;
  const radio = (file, label) => {
    const onchange = () => amend({ chosen: choosing(chosen, group, file) });
    const id = `keep-${file?.key ?? index}`;
    const input = element("input", { type: "radio", name: `group-${index}`, id, checked: file === kept, onchange, disabled: !group.confirmed });
    return !isOneFile && element("label", { className: "choice" }, input, label);
  };
  const card = (file) =>
    element(
      "li",
      { className: file === kept && !isOneFile ? "copy kept" : "copy" },
      element("button", { type: "button", className: "tile", ariaLabel: fileName(file.path), onclick: () => openRow(file.key) }, thumbnail(file.key, 400)),
      element(
        "span",
        { className: "caption" },
        element("span", { className: "whole-name" }, file.key === file.path ? fileName(file.path) : `${file.key} · ${fileName(file.path)}`),
        element("span", { className: "quiet" }, folderOf(file.path)),
        element("span", { className: "quiet" }, [size(file.file_size), pixels(file)].filter(Boolean).join(" · ")),
        element("span", { className: "quiet" }, dateTime(file.file_mtime_ms)),
        file.same_file_as && element("strong", {}, t(file.link ? "linkTo" : "sameFile", shownPath(file.same_file_as))),
        !file.link && radio(file, t(file.key === group.keep ? "keepSuggested" : "keepThis")),
      ),
    );
  return element(
    "section",
    {},
    bar(element("h2", {}, t(isOneFile ? "oneFile" : `group.${group.kind}`, group.size)), radio(undefined, t("keepAll"))),
    !group.confirmed && element("p", { className: "failed" }, t("unconfirmed")),
    element("ul", { className: "grid" }, group.files.map(card)),
  );
}
