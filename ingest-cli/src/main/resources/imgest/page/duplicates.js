import { get } from "./api.js";
import { bar, button, element, moreButton, pause, state } from "./dom.js";
import { t } from "./texts.js";
import { grid } from "./tiles.js";

let refresh = false;

export async function duplicatesView(query, signal, reload) {
  const heading = element("h1", {}, t("duplicates"));
  let page;
  try {
    page = await groupsFrom(0, signal);
  } catch (error) {
    if (error.code === "store_not_found") return [heading, state(t("noRows"))];
    throw error;
  }
  const groups = element("div", {}, page.groups.map(group));
  const hasMore = () => groups.childElementCount < page.total;
  const next = async () => {
    page = await groupsFrom(groups.childElementCount, signal);
    groups.append(...page.groups.map(group));
    return hasMore();
  };
  const again = () => {
    refresh = true;
    reload();
  };
  const found = t("groupsFound", page.total, new Date(page.started_at).toLocaleString(t("locale")));
  return [
    bar(heading, bar(element("span", { className: "quiet" }, found), button(t("lookAgain"), again))),
    page.total > 0 ? groups : state(t("noDuplicates")),
    hasMore() && moreButton(next),
  ];
}

async function groupsFrom(offset, signal) {
  for (;;) {
    const query = { offset, refresh };
    refresh = false;
    const page = await get("duplicates", query, signal);
    if (page.groups) return page;
    await pause(1000);
  }
}

function group({ identical, score, size, paths }) {
  return element(
    "section",
    {},
    element("h2", {}, identical ? t("identical", size) : t("nearIdentical", size, score.toFixed(3))),
    grid(paths.map((path) => ({ path }))),
  );
}
