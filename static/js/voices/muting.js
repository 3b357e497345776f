/** Whom and what this browser does not want to hear. */

import { preference } from "../cards/preference.js";
import { recall, remember } from "../common/storage.js";

const MOST_MUTED = 100;

export const hearsVoices = preference("voices", true);
export const seesTosses = preference("tosses", true);

/** @type {number[]} */
let mutedIds = [recall("muted") || []].flat();

/**
 * @param {number} id a player's
 * @returns {import("../cards/preference.js").Preference}
 */
export const muted = (id) => ({
  get on() {
    return mutedIds.includes(id);
  },
  set on(value) {
    mutedIds = [...mutedIds.filter((other) => other !== id), ...(value ? [id] : [])].slice(-MOST_MUTED);
    remember("muted", mutedIds);
  },
});
