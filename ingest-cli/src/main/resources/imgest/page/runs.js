import { get, post } from "./api.js";
import { bar, button, element, facts, failure, moreButton, pause, shownCount, state } from "./dom.js";
import { dateTime } from "./formats.js";
import { t } from "./texts.js";

const PAGE = 30;
const MOST = 500;
const COUNTS = ["embedded", "reused", "unchanged", "failed", "known_failed", "missing", "deleted"];

/** Jobs that count no files. */
const UNCOUNTED = ["sync", "flink"];

export async function runsView(address, signal) {
  const list = element("div");
  const empty = state(t("noRuns"));
  const trouble = element("div");
  const shown = new Map();
  const limit = Math.min(MOST, shownCount(address, PAGE));

  // Rows are changed in place, so that an open one stays open and keeps the focus.
  async function update() {
    const { runs, read_only } = await get("runs", { limit }, signal);
    for (const [id, row] of shown) {
      if (!runs.some((run) => run.run_id === id)) {
        row.node.remove();
        shown.delete(id);
      }
    }
    runs.forEach((run, position) => {
      if (!shown.has(run.run_id)) {
        shown.set(run.run_id, runRow(run.run_id, signal));
        list.insertBefore(shown.get(run.run_id).node, list.children[position]);
      }
      shown.get(run.run_id).show(run);
    });
    empty.hidden = runs.length > 0;
    more.hidden = runs.length < limit || limit === MOST;
    return { read_only };
  }

  async function attempt(action) {
    try {
      await action();
      trouble.replaceChildren();
    } catch (error) {
      trouble.replaceChildren(failure(error));
    }
  }

  async function follow() {
    for (await pause(1000); !signal.aborted; await pause(1000)) {
      // The header says so when the server is away.
      if (!document.hidden) await update().catch(() => {});
    }
  }

  const more = moreButton(limit + PAGE);
  const start = (options) => () => attempt(() => post("runs", options).then(update));
  const { read_only } = await update();
  follow();
  return [
    bar(
      element("h1", {}, t("runs")),
      !read_only && bar(button(t("scanNow"), start({})), button(t("retryFailed"), start({ retry_failed: true }))),
    ),
    trouble,
    empty,
    list,
    more,
  ];
}

function runRow(id, signal) {
  const summary = element("summary");
  const body = element("div");
  const node = element("details", { className: "run", ontoggle: load }, summary, body);
  let version = "";

  async function load() {
    if (!node.open) return;
    try {
      body.replaceChildren(...details(await get(`runs/${id}`, {}, signal)));
    } catch (error) {
      body.replaceChildren(failure(error, load));
    }
  }

  function show(run) {
    if (version === run.updated_at + run.state) return;
    version = run.updated_at + run.state;
    summary.replaceChildren(...headline(run));
    load();
  }

  return { node, show };
}

function headline(run) {
  const counts = COUNTS.filter((name) => (name === "embedded" && !UNCOUNTED.includes(run.origin)) || run[name] > 0).map((name) =>
    element("span", { className: name === "failed" ? "failed" : "" }, t(`count.${name}`, run[name].toLocaleString())),
  );
  const parts = [
    element("span", { className: `outcome ${run.state}` }, t(`state.${run.state}`) ?? run.state),
    element("span", {}, dateTime(run.started_at)),
    element("span", { className: "quiet" }, t(`origin.${run.parameters.trigger ?? run.origin}`) ?? run.origin),
    ...counts,
    element("span", { className: "quiet" }, t("seconds", run.seconds.toFixed(1))),
  ];
  if (run.state === "running" && !UNCOUNTED.includes(run.origin)) {
    const label = t("progress", run.done.toLocaleString(), run.total.toLocaleString());
    const amount = run.total > 0 ? { max: run.total, value: run.done } : {};
    parts.push(element("span", {}, label), element("progress", { ariaLabel: label, ...amount }));
  }
  return parts.flatMap((part) => [part, " "]);
}

function details(run) {
  const parts = [
    element("p", { className: "quiet" }, t("record")),
    ...run.problems.map((problem) => element("p", { className: "failed", lang: "en" }, problem)),
    // Records of release 0.1.0 have no warnings.
    ...(run.warnings ?? []).map((warning) => element("p", { lang: "en" }, warning)),
    facts([["run_id", run.run_id], ...Object.entries(run.parameters)]),
  ];
  const failures = [...run.failures, ...run.known_failures];
  if (failures.length > 0) {
    const line = ({ path, reason }) =>
      element("li", {}, path, element("div", { className: "quiet", lang: "en" }, reason));
    parts.push(
      element("h2", {}, t("failedFiles", failures.length, run.failed + run.known_failed)),
      element("ul", {}, failures.map(line)),
    );
  }
  return parts;
}
