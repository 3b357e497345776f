import { el } from "../common/dom.js";
import { openSheet } from "../common/sheet.js";
import { recall, remember } from "../common/storage.js";

/**
 * Congratulates a player whose points have carried them into a higher level since this browser last looked.
 * @param {DOMStringMap} standing the player's id, points, level and its threshold
 * @returns {import("../common/sheet.js").Sheet | null}
 */
export function celebratePromotion({ player, points, level, threshold }) {
  const before = recall(`points.${player}`);
  remember(`points.${player}`, Number(points));
  if (before === null || Math.max(before, 0) >= Number(threshold)) return null;

  const medal = el("p", { class: "medal" }, level);
  const news = el("div", { class: "promotion" }, medal, el("p", {}, `你的积分到了 ${points} 分！`));
  const thanks = el("button", { class: "button primary wide", onclick: () => sheet.close() }, "好");
  const sheet = openSheet({ title: "恭喜升级", content: [news, thanks] });
  return sheet;
}
