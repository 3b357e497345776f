// What this browser saw of its latest deals. It is kept here because the server cannot change it afterwards.

/**
 * @typedef {object} Sighting One deal.
 * @property {number} seat Mine.
 * @property {number[]} bots Their seats.
 * @property {string[]} hand My cards when I first saw them.
 * @property {unknown} board As it stood then.
 * @property {string[][]} cards For each seat, the cards that it was seen to hold.
 *
 * @typedef {object} Notes All that happened under one commitment.
 * @property {string} commitment
 * @property {string} room
 * @property {string} entropy This browser's contribution, or "".
 * @property {boolean} early Whether the commitment was seen before any deal from it.
 * @property {number | null} played The room's count of hands when it was announced.
 * @property {boolean} replacing Whether it took the place of a commitment that had dealt nothing.
 * @property {string} revealedBy The hand whose result gave the seed away, or "".
 * @property {Record<string, Sighting>} deals By hand id, the earliest first.
 */

const KEY = "paizhuo.deals";
const KEPT = 40;

/** Holds the notes for this page's life where storage is refused or full. @type {Notes[] | null} */
let unsaved = null;

/** The oldest first. @returns {Notes[]} */
export function recall() {
  if (unsaved) return unsaved;
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) || "[]");
    return stored.filter((/** @type {any} */ notes) => notes && notes.commitment && notes.deals);
  } catch {
    return [];
  }
}

/**
 * Changes the notes as they are stored now, since another tab may have written since.
 * @template T
 * @param {(all: Notes[]) => T} change
 */
export function revise(change) {
  const all = recall();
  const before = JSON.stringify(all);
  const answer = change(all);
  const kept = all.slice(-KEPT);
  const after = JSON.stringify(kept);
  try {
    if (after !== before) localStorage.setItem(KEY, after);
    if (unsaved) unsaved = kept;
  } catch {
    unsaved = kept;
  }
  return answer;
}
