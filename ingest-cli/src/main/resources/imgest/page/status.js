/** Follows the server's status, and says in the header what is in the way. */
import { get } from "./api.js";
import { pause } from "./dom.js";
import { t } from "./texts.js";

const EVERY_MS = 2000;
const PATIENCE_MS = 4000;

const [problem, store, words] = ["problem", "store", "words"].map((id) => document.getElementById(id));

let latest = {};

/** Asks once, shows the answer, and tells the listener of it and of the one before. An outage gives only its code. */
export async function showStatus(listener) {
  const patience = AbortSignal.timeout(PATIENCE_MS);
  const status = await get("status", {}, patience).catch(({ code }) => ({ problem_code: patience.aborted ? "store_slow" : code }));
  if (status.store) {
    const size = status.rows == null ? null : t("size", status.rows.toLocaleString(), status.dimension);
    const activity = status.run_id ? t("ingesting") : !status.ready && t("notReady");
    store.textContent = [size, status.model, activity].filter(Boolean).join(" · ");
  }
  words.placeholder = t(status.text_search === false ? "imageHint" : "searchHint");
  const code = ["unauthorized", "busy"].includes(status.problem_code) ? null : status.problem_code;
  const text = code ? (t(`error.${code}`, status.missing_roots?.join(", ")) ?? t("error.other")) : "";
  problem.hidden = !text;
  if (problem.textContent !== text) problem.textContent = text;
  const before = latest;
  latest = status;
  listener(status, before);
}

/** Asks for as long as the page is open. */
export async function followStatus(listener) {
  for (;;) {
    await pause(EVERY_MS);
    if (!document.hidden) await showStatus(listener);
  }
}
