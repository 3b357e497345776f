/** What differs for a watcher: no cards, no say, and a seat to take when one comes free. */

import { act, leaveFor } from "../common/acting.js";
import { el, find } from "../common/dom.js";
import { openSheet } from "../common/sheet.js";
import { takeSeat } from "../lobby/seating.js";
import { priced, showRefusal } from "../lobby/shop.js";
import { MOTIONS } from "./bar.js";
import { countdown } from "./countdown.js";
import { awaitedInLounge } from "./lounge.js";
import { inHand, playerAt } from "./seating.js";
import { wayOut } from "./sheets/ending.js";
import { actions } from "./sheets/parts.js";
import { crownMatch } from "./sheets/podium.js";
import { standingsList } from "./sheets/standings.js";

/** @typedef {import("./types.js").Table} Table */

/** @param {Table} table */
function sitDown({ data: { code, watching } }) {
  const sitting = () => takeSeat(`rooms/${code}/join`, { cards: watching && watching.price });
  act(find("#controls"), sitting, (refusal) => (refusal.code === "price_higher" ? location.reload() : showRefusal(refusal)));
}

/**
 * @param {Table} table
 * @returns {import("./types.js").Offer}
 */
export function offer(table) {
  const state = table.state();
  const { code, me, watching } = table.data;
  if (state.closed || !watching) return { layout: "", prompt: state.closed ? [state.closed.message] : [], controls: [] };
  if (state.seats.some((_, seat) => (playerAt(state, seat) || {}).id === me)) leaveFor(`/r/${code}`); // from another tab
  if (state.paused_ms !== null) {
    return { layout: "", prompt: [`${MOTIONS.pause}中，最多再等 `, countdown(state, state.paused_ms, "minutes")], controls: [] };
  }
  if (inHand(state)) return { layout: "", prompt: state.turn === null ? [] : table.game.awaited(state, false), controls: [] };
  const free = state.seats.some((sitter, seat) => !sitter || (seat === watching.held && "held_for" in sitter));
  if (!free) return { layout: "", prompt: [state.waiting_for === "wake" ? "等他们接着玩" : awaitedInLounge(state)], controls: [] };
  const sit = { label: priced("坐下", watching.price), primary: true, press: () => sitDown(table) };
  return { layout: "paying", prompt: ["有空位了"], controls: [sit] };
}

/** @param {Table} table */
function openEnding(table) {
  const { closed, room } = table.state();
  if (!closed) return null;
  const content = [room.played > 0 && standingsList(table), actions(wayOut(table, "primary"))];
  const sheet = openSheet({ title: closed.message, dismissible: false, content });
  sheet.element.classList.add("ending-sheet");
  if (room.played) crownMatch(sheet, table);
  return sheet;
}

/** @param {Table} table */
function leave({ data }) {
  leaveFor(data.home);
  return null;
}

/** In place of a player's. */
export const sheets = { ending: openEnding, leave, vote: () => null };

/** Where a player has cards. */
export const note = () => el("p", { class: "lounge-rules" }, "观战中，看不到任何人的手牌");
