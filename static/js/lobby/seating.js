import { leaveFor } from "../common/acting.js";
import { get, post } from "../common/api.js";

/**
 * Asks for a seat and goes to it.
 * @param {string} route one that answers with a room's code
 * @param {object} [body]
 */
export async function takeSeat(route, body) {
  const { code } = await post(route, body).catch(async (refusal) => {
    // The seat may have been given and only the answer lost.
    const me = refusal.code === "offline" && (await get("me"));
    if (me && me.room) return { code: me.room };
    throw refusal;
  });
  await leaveFor(`/r/${code}`);
}

/** A page that comes back from the browser's memory shows old balances and a busy button. */
export function reloadOnReturn() {
  window.addEventListener("pageshow", (event) => event.persisted && location.reload());
}
