/** How many people are at the public tables. The server never counts bots. */

import { get } from "../common/api.js";
import { el, findAll } from "../common/dom.js";

/** @typedef {{ game: string, stake: number, playing: number, waiting: number }} Crowd */

/** Writes under each game's 积分场 and 金币场 who is there, if anybody is. */
export async function showCrowds() {
  /** @type {Crowd[]} */
  const crowds = await get("lobby").catch(() => []); // the lobby works without them
  for (const tile of findAll("[data-game]")) {
    for (const button of findAll('[data-way="points"], [data-way="coins"]', tile)) {
      const forCoins = button.dataset.way === "coins";
      const there = crowds.filter((crowd) => crowd.game === tile.dataset.game && crowd.stake > 0 === forCoins);
      const words = phrases(there);
      // One line, which the button has room for: nothing may move under a finger.
      const line = words.length > 1 ? words.join(" ").replace(/[\u00a0在]/g, "") : words[0];
      if (line) button.append(el("span", { class: "crowd" }, line));
    }
  }
}

/** @param {Crowd} crowd */
export const crowdAt = (crowd) => phrases([crowd]).join(" · ") || "现在没人";

/** @param {Crowd[]} crowds */
function phrases(crowds) {
  const playing = crowds.reduce((sum, crowd) => sum + crowd.playing, 0);
  const waiting = crowds.reduce((sum, crowd) => sum + crowd.waiting, 0);
  return [playing ? `${playing}\u00a0人在玩` : "", waiting ? `${waiting}\u00a0人在等` : ""].filter(Boolean);
}
