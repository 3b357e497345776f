/** What is called out during 捉红三, and what a beginner is told. */

import { suitIcon } from "../../cards/card.js";
import { nameAt } from "../../table/seating.js";
import { DECLARATIONS, collector, isBomb, placeName } from "./board.js";

/** @typedef {import("../../table/types.js").GameModule} Game */

const ROUND_MS = 700;

/** @type {Game["moment"]} */
export function moment(before, state) {
  const { last, board } = state;
  if (!last) return {};
  const name = nameAt(state, last.seat);
  if (before.phase === "declare") {
    const call = DECLARATIONS[last.type];
    return last.type === "show" || last.type === "stake" ? { call, banner: [name + call], effect: "reveal" } : { call };
  }
  if (last.type === "pass") {
    const { heir } = before.board;
    const call = heir === null ? "不要" : heir === last.seat ? "接风" : "让";
    return collector(state) === null ? { call } : { call, hold: ROUND_MS };
  }
  const { name: call, cards } = board.standing;
  const { place } = board.marks[last.seat];
  if (isBomb(board.standing)) return { call, banner: [call], effect: "bomb" };
  const redThree = cards.find((/** @type {string} */ card) => card === "H3" || card === "D3");
  if (redThree && !before.board.marks[last.seat].side) {
    return { call, banner: [suitIcon(redThree[0]), "3 现身"], effect: "reveal" };
  }
  return place ? { call: `${call}，${placeName(place)}`, banner: [name + placeName(place)] } : { call };
}

/** @type {Game["tip"]} */
export function tip(state) {
  const { phase, board, seat, turn } = state;
  if (phase === "declare") {
    return state.private.side === "red"
      ? "拿红桃3、方块3的是一家。牌好就亮3，输赢更大。"
      : "没有红3的都是股家。牌好就扎股，输赢更大。";
  }
  if (board.heir === seat) return "上家出完了。你出什么都行，没人压他就算数。";
  if (turn !== seat) return "一方有人拿头游，又全部先出完，就赢了。";
  if (board.standing) return "单张压单张，对子压对子；三张是炸，能压单和对。";
  return "从小到大：5到K、A、2、3、4、王。先出小的。";
}
