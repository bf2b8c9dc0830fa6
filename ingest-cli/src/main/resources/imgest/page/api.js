export const MAX_UPLOAD_BYTES = 32 * 2 ** 20;

export class Refusal extends Error {
  constructor(code, detail) {
    super(code);
    this.code = code;
    this.detail = detail;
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
    const body = await response.json().catch(() => ({ message: `HTTP ${response.status}` }));
    throw new Refusal(body.code, body.message);
  }
  return response;
}

export async function get(route, query, signal) {
  return (await request(route, query, { signal })).json();
}

export async function post(route, query, body, signal) {
  return (await request(route, query, { method: "POST", body, signal })).json();
}

/** A store that does not exist yet has no rows, which is no error. */
export async function rows(query, signal) {
  try {
    return await get("rows", query, signal);
  } catch (error) {
    if (error.code === "store_not_found") return { rows: [], next: null };
    throw error;
  }
}
