/** A gentle word after two hours of play, and after each hour more. This browser keeps the count, from table to table. */

import { el } from "../common/dom.js";
import { recall, remember } from "../common/storage.js";

const HOUR_MS = 3600 * 1000;
const BREAK_MS = HOUR_MS / 2; // this long without a hand beginning or ending is a rest
const FIRST_AFTER_HOURS = 2;

let stretch = { since: 0, last: 0, hoursMentioned: 0 };

/** Call it when a hand of mine begins or ends. */
export function notePlay() {
  const [known, now] = [recall("stretch") || stretch, Date.now()];
  stretch = Math.abs(now - known.last) < BREAK_MS ? { ...known, last: now } : { since: now, last: now, hoursMentioned: 0 };
  remember("stretch", stretch);
}

/** A line for a hand's result, if one is due. */
export function restReminder() {
  const hours = Math.floor((stretch.last - stretch.since) / HOUR_MS);
  if (hours < FIRST_AFTER_HOURS || hours <= stretch.hoursMentioned) return false;
  stretch.hoursMentioned = hours;
  remember("stretch", stretch);
  return el("p", { class: "rest well", role: "status" }, `已经连着打了 ${hours} 小时，起来走走，歇歇眼睛吧。`);
}
