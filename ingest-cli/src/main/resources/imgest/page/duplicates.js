/** The review of duplicates, in which a person chooses what to keep. Nothing is deleted. */
import { amend, current, go, openRow } from "./address.js";
import { get } from "./api.js";
import { bar, button, element, failure, labelled, moreButton, options, pause, shownCount, state as notice } from "./dom.js";
import { dateTime, fileName, folderOf, pixels, size } from "./formats.js";
import { t } from "./texts.js";
import { thumbnail } from "./thumbnails.js";
import { name } from "./tiles.js";

const PAGE = 20;
const MOST_A_REQUEST = 200;

/** Comes before a group's first key in the address, where all its files are to stay. */
const ALL = "*";

export async function duplicatesView(state, signal) {
  const heading = element("h1", {}, t("duplicates"));
  const count = shownCount(state, PAGE);
  const found = await groups(state, count, false, signal);
  if (!found) return [heading, notice(t("noRows"))];
  const trouble = element("div");
  const anew = (next) => async ({ target }) => {
    target.disabled = true;
    trouble.replaceChildren(notice(t("comparing")));
    try {
      next(await groups(current(), next === download ? Infinity : 1, true, signal));
      dispatchEvent(new Event("redraw"));
    } catch (error) {
      target.disabled = false;
      trouble.replaceChildren(failure(error));
    }
  };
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
      button(t("lookAgain"), anew(() => {}), "again"),
      found.total > 0 && button(t("download"), anew(download), "primary download"),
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
  const all = [];
  for (let again = refresh; ; ) {
    const page = await get("duplicates", { ...query, offset: all.length, refresh: again }, signal).catch((error) => {
      if (error.code === "store_not_found") return null;
      if (error.code === "busy") return { busy: true };
      throw error;
    });
    if (!page) return null;
    again &&= Boolean(page.busy);
    all.push(...(page.groups ?? []));
    if (page.groups && all.length >= Math.min(count, page.total)) return { ...page, groups: all };
    if (!page.groups) await pause(1000);
  }
}

/** Returns the file to keep, or nothing if all stay. They do where a person must decide, and has not. */
function keeper(group, chosen) {
  if (!group.confirmed || group.paths.some((key) => chosen.includes(ALL + key))) return undefined;
  const picked = group.files.find((file) => chosen.includes(file.key));
  return picked ?? group.files.find((file) => file.key === group.keep && group.kind !== "similar");
}

/** Another name of the kept file is no copy to delete, nor is an archive's member. */
function others(group, chosen) {
  const kept = keeper(group, chosen);
  const identity = (file) => file.same_file_as ?? file.key;
  return kept ? group.files.filter((file) => !file.stays && identity(file) !== identity(kept)) : [];
}

/** A name with a line break would read as two others. */
function download(found) {
  const paths = new Set(found.groups.flatMap((group) => others(group, current().chosen)).map((file) => file.path));
  const lines = [...paths].filter((path) => !/[\r\n]/.test(path)).map((path) => `${path}\n`);
  const address = URL.createObjectURL(new Blob(lines, { type: "text/plain" }));
  element("a", { href: address, download: "duplicates.txt" }).click();
}

function section(group, index, { chosen }) {
  const kept = keeper(group, chosen);
  const radio = (value, checked, label) => {
    const rest = chosen.filter((each) => !group.paths.includes(each) && !group.paths.includes(each.slice(ALL.length)));
    const onchange = () => amend({ chosen: [...rest, value] });
    const input = element("input", { type: "radio", name: `group-${index}`, id: `keep-${value}`, checked, onchange, disabled: !group.confirmed });
    return element("label", { className: "choice" }, input, label);
  };
  const card = (file) =>
    element(
      "li",
      { className: file === kept ? "copy kept" : "copy" },
      element("button", { type: "button", className: "tile", ariaLabel: fileName(file.path), onclick: () => openRow(file.key) }, thumbnail(file.key, 400)),
      element(
        "span",
        { className: "caption" },
        name(file.key === file.path ? fileName(file.path) : file.key),
        element("span", { className: "quiet" }, folderOf(file.path)),
        element("span", { className: "quiet" }, [size(file.file_size), pixels(file)].filter(Boolean).join(" · ")),
        element("span", { className: "quiet" }, dateTime(file.file_mtime_ms)),
        file.same_file_as && element("span", {}, t("sameFile", fileName(file.same_file_as))),
        radio(file.key, file === kept, t(file.key === group.keep ? "keepSuggested" : "keepThis")),
      ),
    );
  return element(
    "section",
    {},
    bar(element("h2", {}, t(`group.${group.kind}`, group.size)), radio(ALL + group.paths[0], !kept, t("keepAll"))),
    !group.confirmed && element("p", { className: "failed" }, t("unconfirmed")),
    element("ul", { className: "grid" }, group.files.map(card)),
  );
}
