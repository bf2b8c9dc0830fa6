import { rows } from "./api.js";
import { element, moreButton, state } from "./dom.js";
import { t } from "./texts.js";
import { vectorStart } from "./tiles.js";

const PAGE = { limit: 50, values: 4 };

export async function tableView(query, signal) {
  let page = await rows(PAGE, signal);
  const heading = element("h1", {}, t("preview"));
  if (page.rows.length === 0) return [heading, state(t("noRows"))];
  // A table of two columns has no others to show.
  const valuesOf = ({ path, key, id, embedding_start, columns, ...standard }) => ({
    ...(id != null && { path }),
    ...columns,
    ...standard,
  });
  const first = page.rows.map(valuesOf);
  const others = [...new Set(first.flatMap(Object.keys))].filter((name) => first.some((row) => row[name] != null));
  const line = (row) =>
    element(
      "tr",
      {},
      [
        row.key ?? row.path,
        vectorStart(row.embedding_start),
        ...others.map((name) => valuesOf(row)[name] ?? "NULL"),
      ].map((value) => element("td", {}, String(value))),
    );
  const head = ["images", "embedding", ...others].map((name) => element("th", { scope: "col" }, name));
  const body = element("tbody", {}, page.rows.map(line));
  const next = async () => {
    page = await rows({ ...PAGE, after: page.next }, signal);
    body.append(...page.rows.map(line));
    return page.next != null;
  };
  return [
    heading,
    element(
      "div",
      { className: "scroll", tabIndex: 0, role: "region", ariaLabel: t("preview") },
      element("table", {}, element("thead", {}, element("tr", {}, head)), body),
    ),
    page.next != null && moreButton(next),
  ];
}
