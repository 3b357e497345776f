/** What my turn offers in 捉红三. All of it is read from the server's legal actions. */

import { cardRow } from "../../cards/card.js";
import { isJoker } from "../../cards/names.js";
import { el } from "../../common/dom.js";
import { nameAt } from "../../table/seating.js";
import { DECLARATIONS } from "./board.js";

/** @typedef {import("../../table/types.js").GameModule} Game */
/** @typedef {import("../../table/types.js").Action} Action */
/** @typedef {import("../../table/types.js").Button} Button */

/**
 * The button for 亮3 or 扎股. Which cards to show is asked afterwards, and only if there is a choice.
 * @param {Action[]} ways
 * @param {Record<string, unknown>} options
 * @returns {Button}
 */
function declaration(ways, options) {
  const [{ type }] = ways;
  const label = DECLARATIONS[type];
  if (ways.length === 1) return { label, action: ways[0], primary: true };
  const worth = options.black_threes_free ? "亮了不加分" : "每张多算 1 分";
  const text = type === "stake" ? `要不要亮黑3？${worth}` : "亮哪几张？";
  const answers = ways.map((action) => ({
    label: action.cards && action.cards.length ? cardRow(action.cards) : "不亮黑3",
    action,
  }));
  return { label, question: { text, answers }, primary: true };
}

/** @type {Game["choice"]} */
function declare({ legal, room }) {
  const ways = legal.filter(({ type }) => type === "show" || type === "stake");
  const concede = legal.find(({ type }) => type === "concede");
  const giveUp = { text: "认输要给每家 1 分", answers: [{ label: "确定认输", action: concede, primary: true }] };
  const forced = !legal.some(({ type }) => type === "pass");
  const question = ways[0].type === "show" ? "你有红3，是3家：要不要亮3？" : "你没有红3，是股家：要不要扎股？";
  return {
    prompt: [forced ? "你有方块3，这一桌必须亮" : question],
    buttons: [
      { label: DECLARATIONS.pass, role: "pass", action: { type: "pass" }, disabled: forced },
      ...(concede ? [{ label: "认输", question: giveUp }] : []),
      "clock",
      declaration(ways, room.options),
    ],
  };
}

/**
 * @param {import("../../table/types.js").State} state
 * @param {boolean} canBeat
 */
function promptOf(state, canBeat) {
  const { standing, heir } = state.board;
  if (!standing) return ["该你先出牌"];
  const play = el("b", {}, standing.name);
  if (heir === state.seat) return canBeat ? ["上家出完了：压过", play, "或者接风"] : ["上家出完了，你可以接风"];
  if (heir !== null) return canBeat ? ["有人要接风：让，还是压过", play] : ["管不上", play, "只能让风"];
  return canBeat ? ["该你了：压过", play] : ["管不上", play];
}

/**
 * Of plays that differ only in their suits, the first.
 * @param {string[][]} plays
 * @param {string[]} promoted
 */
function distinct(plays, promoted) {
  const ranks = plays.map((cards) => cards.map((card) => (isJoker(card) || promoted.includes(card) ? card : card[1])).join());
  return plays.filter((_, place) => ranks.indexOf(ranks[place]) === place);
}

/** @type {Game["choice"]} */
function play(state, cards) {
  const { legal, board, seat } = state;
  const plays = legal.flatMap((action) => (action.cards ? [action.cards] : []));
  const yielding = board.heir !== null && board.heir !== seat;
  return {
    prompt: promptOf(state, plays.length > 0),
    buttons: [
      {
        label: board.heir === seat ? "接风" : yielding ? "让" : "不要",
        role: "pass",
        action: { type: "pass" },
        primary: !plays.length,
        disabled: plays.length === legal.length,
      },
      { label: "提示", role: "hint", disabled: !plays.length },
      "clock",
      {
        label: yielding ? "不让" : "出牌",
        role: "play",
        action: { type: "play", cards },
        primary: true,
        disabled: !plays.length,
        lacking: cards.length ? undefined : "先点要出的牌",
      },
    ],
    playable: [...plays, ...state.private.leads],
    hints: distinct(plays, state.private.promoted),
  };
}

/** @type {Game["choice"]} */
export const choice = (state, selected) => (state.phase === "declare" ? declare : play)(state, selected);

/** @type {Game["picksOne"]} */
export const picksOne = () => false;

/** @type {Game["awaited"]} */
export function awaited(state) {
  const name = nameAt(state, state.turn);
  if (state.phase === "declare") return [`等${name}说话`];
  return [state.board.heir === state.seat ? `等${name}让风，你可以先选好牌` : `等${name}出牌`];
}
