/** What is called out during 三打一, and what a beginner is told. */

import { suitIcon } from "../../cards/card.js";
import { SUIT_NAMES, cardNames } from "../../cards/names.js";
import { nameAt } from "../../table/seating.js";
import { collector } from "./board.js";

/** @typedef {import("../../table/types.js").GameModule} Game */

const TRICK_MS = 1400;

/** @type {Game["moment"]} */
export function moment(before, state) {
  const { last, board, result } = state;
  if (!last) return {};
  if (last.type === "bury") return { call: "扣好了" };
  if (last.type === "redeal") return { call: "没有分牌，重发" };
  if (last.suit) return { call: `${SUIT_NAMES[last.suit]}为主`, banner: [suitIcon(last.suit), "为主"] };
  if (last.type !== "play") {
    const call = last.value ? `${last.value}分` : "不叫";
    return board.declarer === null ? { call } : { call, banner: [`${nameAt(state, board.declarer)}坐庄`] };
  }
  const call = cardNames(last.cards || []);
  if (result && result.notes.includes("抠底")) return { call: "抠底", banner: ["抠底"], effect: "bomb" };
  if (collector(state) === null) return { call };
  const gained = board.points - before.board.points;
  return { call: gained ? `${call}，得${gained}分` : call, hold: TRICK_MS };
}

/** @type {Game["tip"]} */
export function tip({ phase, board, seat, turn }) {
  if (phase === "bid") return "叫分最高的坐庄，一个打三个。王和2多再叫。";
  if (board.declarer !== seat && phase !== "play") return "你是闲家，和另外两家一起抢分。5、10、K是分。";
  if (phase === "bury") return "扣下6张没用的小牌，别扣想做主的花色。";
  if (phase === "trump") return "选张数最多的花色。王和2永远是主牌。";
  if (turn === seat && board.trick.length) return "有同花色就得跟；没有才能垫牌，或者用主牌毙。";
  if (turn === seat) return "把牌往上一推就出；点一下再按出牌也行。";
  return board.declarer === seat
    ? `别让闲家抢到 ${board.target} 分，也要守住最后一圈。`
    : `闲家一共抢到 ${board.target} 分就赢。同伴大，就给他贴分。`;
}
