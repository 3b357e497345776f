/** What a position of 三打一 puts on the table. */

import { cardBack, cardRow, suitIcon } from "../../cards/card.js";
import { SUIT_NAMES } from "../../cards/names.js";
import { el } from "../../common/dom.js";
import { nameAt } from "../../table/seating.js";

/** @typedef {import("../../table/types.js").GameModule} Game */
/** @typedef {import("../../table/types.js").Position} Position */
/** @typedef {{ seat: number, card: string }} Play */

const POINTS_A_STEP = 5;
const KITTY_SIZE = 6;
const TAKEN_SHOWN = 4;

/** @param {number} value */
const callOf = (value) => ({ word: value ? `叫 ${value}` : "不叫" });

/** @type {Game["facts"]} */
export function facts({ board }) {
  if (board.declarer === null) return [board.bid ? ["最高叫到", el("b", {}, board.bid)] : ["还没人叫分"]];
  const lacking = board.target - board.points;
  return [["闲家", el("b", {}, board.points), `/ ${board.target}`], lacking > 0 ? ["还差", el("b", {}, lacking), "分"] : ["够了"]];
}

/** @type {Game["track"]} */
export const track = ({ board }) =>
  board.declarer === null ? null : { steps: board.target / POINTS_A_STEP, reached: board.points / POINTS_A_STEP };

/** @type {Game["props"]} */
export function props({ board, phase }) {
  const { trump, taken } = board;
  const plaque = trump && el("p", { class: "trump" }, suitIcon(trump), el("span", {}, `${SUIT_NAMES[trump]}主`));
  if (taken.length) {
    return [plaque, el("p", { class: "pile large-print" }, cardRow(taken.slice(-TAKEN_SHOWN)), el("span", {}, "闲家的分"))];
  }
  const backs = el("span", { class: "card-row" }, Array.from({ length: KITTY_SIZE }, cardBack));
  return [plaque, phase !== "bury" && el("p", { class: "pile" }, backs, el("span", {}, "底牌"))];
}

/** @type {Game["marks"]} */
export const marks = ({ board }, seat) => (seat === board.declarer ? [{ tone: "red", text: [`庄家 ${board.bid}`] }] : []);

/** A trick with points in it pleases the side that took it. @type {Game["mood"]} */
export function mood(position, seat) {
  const { declarer, last_trick: trick } = position.board;
  const winner = collector(position);
  if (winner === null || !trick.plays.some((/** @type {Play} */ { card }) => "5TK".includes(card[1]))) return "";
  return (seat === declarer) === (winner === declarer) ? "glad" : "glum";
}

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
    return play ? { cards: [play.card], best: seat === (winner === null ? board.winning : winner) } : null;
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
  const { kitty: picked, buried } = position.private || { buried: [] };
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
