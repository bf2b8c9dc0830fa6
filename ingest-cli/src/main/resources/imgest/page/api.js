export const MAX_UPLOAD_BYTES = 32 * 2 ** 20;

const MOST_ROWS_A_REQUEST = 500;

/** An error, by the server's code for it. The server's own words are for programmers, and are not shown. */
export class Refusal extends Error {
  constructor(code, reason) {
    super(code);
    this.code = code;
    this.reason = reason;
  }
}

export function useToken(token) {
  // No token has other characters, and fetch would throw on them.
  sessionStorage.setItem("token", token.replace(/[^!-~]/g, ""));
}

/** Addresses are relative, so that a proxy may put the page under any path. */
export async function request(route, query = {}, options = {}) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/${route}?${new URLSearchParams(query)}`, {
    ...options,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  }).catch(() => {
    throw new Refusal("offline");
  });
  if (!response.ok) {
    const body = await response.json().catch(() => ({}));
    throw new Refusal(body.code ?? "offline", body.reason);
  }
  return response;
}

/** A whole number that JavaScript would round, such as a long id, keeps its digits as a text. */
async function json(response) {
  const text = await response.text().catch(() => {
    throw new Refusal("offline");
  });
  return JSON.parse(text, (key, value, context) => (Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value));
}

export async function get(route, query, signal) {
  return json(await request(route, query, { signal }));
}

export async function post(route, query, body, signal) {
  return json(await request(route, query, { method: "POST", body, signal }));
}

/** A store that does not exist yet is an empty one, and no error. */
function unlessAbsent(empty) {
  return (error) => {
    if (error.code === "store_not_found") return empty;
    throw error;
  };
}

export function columns(signal) {
  return get("columns", {}, signal).catch(unlessAbsent({ columns: [], has_text: false }));
}

/** Returns the first so many rows, and the key after which there are more. */
export async function rows(query, count, signal) {
  const all = { rows: [], next: "" };
  while (all.next != null && all.rows.length < count) {
    const limit = Math.min(MOST_ROWS_A_REQUEST, count - all.rows.length);
    const page = await get("rows", { ...query, limit, after: all.next }, signal).catch(unlessAbsent({ rows: [], next: null }));
    Object.assign(all, page, { rows: [...all.rows, ...page.rows] });
  }
  return all;
}
