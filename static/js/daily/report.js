/** One deal's result among the others': a chart of their scores, and what the strong bot made. */

import { el } from "../common/dom.js";
import { signed } from "../table/seating.js";

/** @typedef {import("./types.js").Bar} Bar */

const MOST_BARS = 7;

/**
 * Where there are too many scores, the rare ones at either end share a bar. Mine always has its own.
 * @param {Bar[]} spread lowest first
 * @param {number} mine
 */
function barsOf(spread, mine) {
  const bars = spread.map(({ score, players }) => ({ label: signed(score), score, players }));
  while (bars.length > MOST_BARS) {
    const last = bars.length - 1;
    const costOf = (/** @type {number} */ at) => (bars[at].score === mine || bars[at + 1].score === mine ? Infinity : bars[at].players + bars[at + 1].players);
    const at = costOf(0) <= costOf(last - 1) ? 0 : last - 1;
    const { score } = bars[at || 1];
    bars.splice(at, 2, { label: `${at ? "≥" : "≤"}${signed(score)}`, score, players: bars[at].players + bars[at + 1].players });
  }
  return bars;
}

/** @type {(result: import("./types.js").DealResult, face: Node | undefined) => HTMLElement} */
function chart({ spread, score: mine }, face) {
  const bars = barsOf(spread, mine);
  const most = Math.max(...bars.map(({ players }) => players));
  const items = bars.map(({ label, score, players }) => {
    const column = el("i");
    column.style.setProperty("--share", String(players / most));
    const me = score === mine && el("span", { class: "report-me" }, el("span", { class: "tag" }, "我在这"), face);
    return el("li", { class: me && "is-mine" }, me, `${players} 人`, column, el("b", {}, label));
  });
  return el("ol", { class: "report-bars", "aria-label": "各个得分的人数" }, items);
}

/**
 * @param {import("./types.js").DealResult} result
 * @param {Node} [face]
 */
export function reportOf(result, face) {
  const { number, score, percent, par, spread } = result;
  const players = spread.reduce((sum, bar) => sum + bar.players, 0);
  const verdict = score > par ? "你比它打得好" : score === par ? "你和它一样" : `你得 ${signed(score)}`;
  return el(
    "div",
    { class: "report" },
    percent === null
      ? el("h3", {}, `第 ${number} 副 `, el("small", { class: "muted" }, "你是第一个打的，等别人来比"))
      : [
          el("h3", {}, `第 ${number} 副超过 `, el("span", { class: "gain" }, `${Math.round(percent)}%`), " 的牌友 ", el("small", { class: "muted" }, `共 ${players} 人`)),
          chart(result, face),
        ],
    el("p", {}, "高手机器人得 ", el("b", {}, signed(par)), `，${verdict}。`),
  );
}
