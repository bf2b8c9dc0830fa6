/** The filters of the address: their form, and what they ask of the server. */
import { current, go, href } from "./address.js";
import { get } from "./api.js";
import { button, element, labelled, options } from "./dom.js";
import { t } from "./texts.js";

const OPERATORS = { "=": "=", "<>": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥" };
/** Up to this width, the open form would push the results out of sight. */
const PHONE_WIDTH = 600;
const INPUTS = { long: "number", int: "number", double: "number", decimal: "number", date: "date", datetime: "datetime-local" };

export function filtersOf(state) {
  return { folder: state.folder, since: state.since, until: state.until, kind: state.kind, if: state.if };
}

function isFiltered(state) {
  return Object.values(filtersOf(state)).some((value) => value?.length > 0);
}

/** A condition of the address is an operator, a column and a value, parted by line breaks. */
function parts(condition) {
  const [operator, column = "", ...lines] = condition.split("\n");
  return { operator: Object.hasOwn(OPERATORS, operator) ? operator : "=", column, value: lines.join("\n") };
}

function sql(condition, columns) {
  const { operator, column, value } = parts(condition);
  const type = columns.find(({ name }) => name === column)?.type;
  const bare = (INPUTS[type] === "number" && /^[-+\d.e]+$/i.test(value)) || (type === "boolean" && /^(true|false)$/.test(value));
  return `"${column.replaceAll('"', '""')}" ${operator} ${bare ? value : `'${value.replaceAll("'", "''")}'`}`;
}

function kindSql(kind, columns) {
  const paged = columns.some(({ name }) => name === "item_pages");
  return new Map([
    ["video", "image_format = 'video'"],
    ["document", `(image_format IN ('pdf', 'office')${paged ? " OR item_pages > 1" : ""})`],
    ["picture", `image_format NOT IN ('video', 'pdf', 'office')${paged ? " AND (item_pages IS NULL OR item_pages = 1)" : ""}`],
  ]).get(kind);
}

/** Returns the fields that narrow a request as the address says. */
export function narrowing(state, columns) {
  const where = [kindSql(state.kind, columns), ...state.if.map((each) => sql(each, columns))].filter(Boolean).join(" AND ");
  return { folder: state.folder ?? "", since: state.since ?? "", until: state.until ?? "", where };
}

function change(changes) {
  go({ ...current(), n: null, ...changes });
}

function inWords(condition) {
  const { operator, column, value } = parts(condition);
  return `${column} ${OPERATORS[operator]} ${value}`;
}

/** Returns each filter of the address in words. */
function active(state) {
  return [
    ...["folder", "since", "until"].map((name) => state[name] && `${t(name)} ${state[name]}`),
    state.kind && t(`kind.${state.kind}`),
    ...state.if.map(inWords),
  ].filter(Boolean);
}

export function filterForm(state, columns, signal) {
  const has = (wanted) => columns.some(({ name }) => name === wanted);
  const control = (tag, name, properties, ...children) => {
    const made = element(tag, { id: `filter-${name}`, ...properties }, ...children);
    // A date field reports a change at each digit, so a typed date counts only once it is left or entered.
    let typing = false;
    const commit = () => made.value !== (state[name] ?? "") && made.isConnected && change({ [name]: made.value });
    made.value = state[name] ?? "";
    made.onkeydown = ({ key }) => (key === "Enter" ? void commit() : void (typing = tag === "input"));
    made.onchange = () => void (typing || commit());
    made.onblur = () => void (typing && setTimeout(commit));
    return labelled(t(name), made);
  };
  const folder = control("select", "folder", {}, options({ "": t("any"), ...(state.folder && { [state.folder]: state.folder }) }));
  const listFolders = async () => {
    const { folders } = await get("folders", {}, signal).catch(() => ({ folders: [] }));
    const names = new Set([state.folder, ...folders].filter(Boolean).sort());
    folder.lastChild.replaceChildren(...options({ "": t("any") }), ...[...names].map((name) => element("option", { value: name }, name)));
    folder.lastChild.value = state.folder ?? "";
  };
  const kinds = { "": t("any"), picture: t("kind.picture"), video: t("kind.video"), document: t("kind.document") };
  return element(
    "details",
    { id: "filters", className: "lasting", open: isFiltered(state) && innerWidth > PHONE_WIDTH, ontoggle: ({ target }) => target.open && listFolders() },
    element("summary", {}, [t("filters"), ...active(state)].join(" · ")),
    element(
      "div",
      { className: "controls" },
      folder,
      has("captured_at") && ["since", "until"].map((name) => control("input", name, { type: "date" })),
      has("image_format") && control("select", "kind", {}, options(kinds)),
    ),
    conditionForm(state, columns.filter((column) => !column.built_in)),
    element(
      "div",
      { className: "controls" },
      state.if.map((each) => button(`${inWords(each)} ×`, () => change({ if: state.if.filter((other) => other !== each) }), "chip")),
    ),
  );
}

function conditionForm(state, columns) {
  if (columns.length === 0) return null;
  const column = element("select", { id: "if-column", className: "lasting" }, columns.map(({ name }) => element("option", { value: name }, name)));
  const operator = element("select", { id: "if-operator", className: "lasting", ariaLabel: t("comparison") }, options(OPERATORS));
  const value = element("input", { id: "if-value", className: "lasting", required: true, step: "any" });
  column.onchange = () => {
    const { type } = columns[column.selectedIndex];
    Object.assign(value, { type: INPUTS[type] ?? "text", pattern: type === "boolean" ? "true|false" : ".*", placeholder: type === "boolean" ? "true / false" : "" });
  };
  column.onchange();
  const onsubmit = (event) => {
    event.preventDefault();
    const added = [operator.value, column.value, value.value.trim()].join("\n");
    value.value = "";
    change({ if: [...state.if, added] });
  };
  return element(
    "form",
    { className: "controls", onsubmit },
    labelled(t("column"), column),
    operator,
    labelled(t("value"), value),
    element("button", {}, t("addFilter")),
  );
}

/** Says why there is no row to show: these filters, or else the other reason. */
export function nothingLeft(state, otherwise) {
  const unfiltered = href({ view: state.view, text: state.text, path: state.path, upload: state.upload });
  return element(
    "div",
    { className: "state quiet", role: "status" },
    element("p", {}, isFiltered(state) ? t("nothingPasses", active(state).join(" · ")) : otherwise),
    isFiltered(state) && element("a", { className: "button", href: unfiltered }, t("clearFilters")),
  );
}

export function undatedNote({ undated }) {
  return undated > 0 && element("p", { className: "quiet" }, t("undated", undated.toLocaleString()));
}
