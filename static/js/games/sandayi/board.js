/** What a position of 三打一 puts on the table. */

import { suitIcon } from "../../cards/card.js";
import { el } from "../../common/dom.js";
import { nameAt } from "../../table/seating.js";

/** @typedef {import("../../table/types.js").GameModule} Game */
/** @typedef {import("../../table/types.js").Position} Position */
/** @typedef {{ seat: number, card: string }} Play */

/** @param {number} value */
const callOf = (value) => ({ word: value ? `叫 ${value}` : "不叫" });

/** @type {Game["facts"]} */
export function facts({ board }) {
  if (board.declarer === null) return [board.bid ? ["最高叫到", el("b", {}, board.bid)] : ["还没人叫分"]];
  const lacking = board.target - board.points;
  return [
    ["主", board.trump ? suitIcon(board.trump) : el("b", {}, "未定")],
    ["叫", el("b", {}, board.bid)],
    ["闲家得", el("b", {}, board.points), ...(lacking > 0 ? ["还差", el("b", {}, lacking)] : ["够了"])],
  ];
}

/** @type {Game["marks"]} */
export const marks = ({ board }, seat) => (seat === board.declarer ? [{ tone: "gold", text: ["庄家"] }] : []);

/** @type {Game["collector"]} */
export const collector = ({ board }) => (board.last_trick && !board.trick.length ? board.last_trick.winner : null);

/** @type {Game["spots"]} */
export function spots(position) {
  const { board } = position;
  if (board.declarer === null) return board.calls.map((/** @type {number} */ call) => (call === null ? null : callOf(call)));
  const winner = collector(position);
  /** @type {Play[]} */
  const plays = winner === null ? board.trick : board.last_trick.plays;
  return position.seats.map((_, seat) => {
    const play = plays.find((play) => play.seat === seat);
    return play ? { cards: [play.card], best: seat === winner } : null;
  });
}

/** @type {Game["spotOf"]} */
export function spotOf(action) {
  if (action.type === "play") return { cards: action.cards };
  return action.type === "bid" || action.type === "pass" ? callOf(action.value || 0) : null;
}

/** @type {Game["tag"]} */
export function tag(position, card) {
  if (position.phase === "bury" && (position.private.kitty || []).includes(card)) return { tone: "blue", name: "底牌" };
  return position.private.trumps.includes(card) ? { tone: "gold", name: "主牌" } : null;
}

/** @type {Game["centre"]} */
export const centre = ({ board }) => (board.kitty && !board.trump ? { label: "亮出的底牌", cards: board.kitty } : null);

/** @type {Game["peeks"]} */
export function peeks(position) {
  const { last_trick: trick, taken, points, kitty } = position.board;
  const { kitty: picked, buried } = position.private;
  const plays = (trick ? trick.plays : []).map((/** @type {Play} */ { seat, card }) => ({
    label: nameAt(position, seat),
    cards: [card],
    best: seat === trick.winner,
  }));
  const kitties = [
    { label: "原来的底牌", cards: picked || kitty || [] },
    { label: "我扣下的", cards: buried },
  ];
  return [
    { label: "上一圈", rows: taken.length ? [...plays, { label: `闲家已得 ${points} 分`, cards: taken }] : plays },
    { label: "底牌", rows: kitties.filter((row) => row.cards.length) },
  ];
}
