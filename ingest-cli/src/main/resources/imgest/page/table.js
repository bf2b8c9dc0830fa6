/** The table's rows, with every column. */
import { columns, rows } from "./api.js";
import { element, moreButton, shownCount } from "./dom.js";
import { filterForm, narrowing, nothingLeft, undatedNote } from "./filters.js";
import { shownPath, vectorStart } from "./formats.js";
import { t } from "./texts.js";

const PAGE = 50;

export async function tableView(state, signal) {
  // The user's own columns come first.
  const schema = (await columns(signal)).columns.sort((one, other) => one.built_in - other.built_in);
  const count = shownCount(state, PAGE);
  const page = await rows({ ...narrowing(state, schema), values: 4 }, count, signal);
  const line = (row) => {
    const builtIn = new Map(Object.entries({ ...row, ...row.item_columns, item_path: row.item_columns?.item_path && shownPath(row.item_columns.item_path) }));
    const users = new Map(Object.entries(row.columns ?? {}));
    const cells = [shownPath(row.key ?? row.path), vectorStart(row.embedding_start), ...schema.map((column) => (column.built_in ? builtIn : users).get(column.name))];
    return element("tr", {}, cells.map((cell) => element("td", {}, element("div", { className: cell == null ? "null" : "" }, String(cell ?? "NULL")))));
  };
  const head = ["images", "embedding", ...schema.map(({ name }) => name)].map((name) => element("th", { scope: "col" }, name));
  return [
    element("h1", {}, t("preview")),
    filterForm(state, schema, signal),
    undatedNote(page),
    page.rows.length === 0
      ? nothingLeft(state, t("noRows"))
      : element(
          "div",
          { className: "scroll", tabIndex: 0, role: "region", ariaLabel: t("preview") },
          element("table", {}, element("thead", {}, element("tr", {}, head)), element("tbody", {}, page.rows.map(line))),
        ),
    page.next != null && moreButton(count + PAGE),
  ];
}
