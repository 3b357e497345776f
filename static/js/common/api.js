const TIMEOUT_MS = 15000;

/** A request that was not carried out. `message` is a Chinese sentence for the player. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {number} status 0 when no answer came
   * @param {number} [missing] with `not_enough_cards`, how many
   */
  constructor(code, message, status, missing) {
    super(message);
    this.code = code;
    this.status = status;
    this.missing = missing;
  }
}

/**
 * Calls a route under /api/v1/. Rejects with a Refusal, whatever went wrong.
 * @param {string} method
 * @param {string} route such as "rooms/123456/join"
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function request(method, route, body) {
  const isBytes = body instanceof Uint8Array;
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
  let response, reply;
  try {
    response = await fetch(`/api/v1/${route}`, {
      method,
      headers: { "Content-Type": isBytes ? "application/octet-stream" : "application/json", "X-CSRFToken": csrfToken() },
      body: isBytes ? /** @type {BodyInit} */ (body) : body && JSON.stringify(body),
      credentials: "same-origin",
      signal: abort.signal,
    });
    reply = response.status === 204 ? null : await response.json();
  } catch {
    throw response
      ? new Refusal("try_again", "服务器正忙，请稍后再试。", response.status)
      : new Refusal("offline", "网络不通，请检查网络后再试。", 0);
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new Refusal(reply.code, reply.message, response.status, reply.missing);
  return reply;
}

/** @param {string} route */
export const get = (route) => request("GET", route);

/**
 * @param {string} route
 * @param {object} [body]
 */
export const post = (route, body = {}) => request("POST", route, body);

// Read each time: signing in changes it.
export function csrfToken() {
  const found = /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie);
  return found ? found[1] : "";
}
