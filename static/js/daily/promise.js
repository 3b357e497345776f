/** Notes a round's commitment while it is secret, and holds the secret against it afterwards. */

import { recall, remember } from "../common/storage.js";
import { sha256 } from "../fair/sha256.js";

const ROUNDS_KEPT = 30;

/**
 * @param {import("./types.js").Progress} progress
 * @returns {string} the verdict, once there is one
 */
export function checkPromise({ day, game, commitment, disclosure }) {
  const round = `${day} ${game}`;
  /** @type {[string, string][]} */
  const notes = recall("daily.commitments") || [];
  const noted = new Map(notes).get(round);
  if (!disclosure) {
    if (!noted) remember("daily.commitments", [...notes, [round, commitment]].slice(-ROUNDS_KEPT));
    return "";
  }
  if (sha256(disclosure.secret) !== (noted || commitment)) return "种子和事先公布的指纹对不上，请联系客服。";
  return noted ? "✓ 种子和本机当天记下的指纹对得上。" : "种子和指纹对得上。本机没有当天的记录。";
}
