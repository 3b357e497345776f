import { el } from "../../common/dom.js";
import { openScorePicture } from "../../history/picture.js";
import { faceOf } from "../face.js";
import { inHand, playerAt } from "../seating.js";
import { score } from "./parts.js";

/** @typedef {import("../types.js").State} State */
/** @typedef {import("../types.js").Person & { total: number, place: number, record: string }} Line */

/**
 * The best first; equal totals share a place. In a hand, the standings come only if somebody has left.
 * @param {State} state
 * @returns {Line[]}
 */
export function linesOf(state) {
  const seated = state.seats.flatMap((_, seat) => playerAt(state, seat) || []);
  const known = state.standings || [];
  const unlisted = inHand(state) ? seated.filter(({ id }) => known.every((line) => line.id !== id)) : [];
  const people = [...known, ...unlisted].sort((one, other) => other.total - one.total);
  return people.map((person) => ({
    ...person,
    place: people.findIndex(({ total }) => total === person.total) + 1,
    record: "wins" in person ? `${person.hands} 局 ${person.wins} 胜` : "",
  }));
}

/** @param {import("../types.js").Table} table */
export function standingsList(table) {
  const rows = linesOf(table.state()).map((line) =>
    el(
      "li",
      { class: line.id === table.data.me ? "row standing is-mine" : "row standing" },
      el("span", { class: "standing-place", "data-place": line.place }, line.place),
      faceOf(line),
      el("div", { class: "grow" }, el("p", { class: "ellipsis" }, el("bdi", {}, line.nickname)), el("p", { class: "muted small" }, line.record, line.place === 1 && line.total > 0 && el("b", { class: "tag" }, "大赢家"))),
      score(line.total),
    ),
  );
  return el("ol", { class: "list" }, rows);
}

/** @param {import("../types.js").Table} table */
export function openStandings(table) {
  const { game, venue, score_sheet: path } = table.data;
  const state = table.state();
  const { code, played } = state.room;
  return openScorePicture({ game: game.name, code: path && code, played, at: Date.now(), venue, path: played ? path : null, lines: linesOf(state) });
}
