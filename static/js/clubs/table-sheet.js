/** A closer look at one table, and running it from outside. */

import { get, post } from "../common/api.js";
import { el, fill } from "../common/dom.js";
import { openSheet } from "../common/sheet.js";
import { confirmDissolve, manageSeat } from "../lobby/managing.js";
import { manages, workButton } from "./parts.js";

/** @typedef {import("../lobby/managing.js").ManagedSeat & { offline: boolean }} ManagedSeat */

/** @param {{ hands: number, variations: string[] }} rules */
const terms = ({ hands, variations }) => el("p", { class: "well" }, [`${hands} 局`, ...(variations.length ? variations : ["常规玩法"])].join(" · "));

/** @param {import("./types.js").Preset} preset */
export function openRules(preset) {
  const { seat_price: each, table_price: all } = preset;
  const cost = each ? `每人出 ${each} 张房卡。` : all ? `圈主请客，一桌 ${all} 张房卡。` : "不用房卡。";
  openSheet({ title: preset.name, content: [terms(preset), el("p", {}, cost)] });
}

/**
 * @param {import("./types.js").Club} club
 * @param {import("./types.js").ClubTable} table
 */
export function openTable(club, table) {
  const { code } = table;
  const people = table.seats.map((seat) => seat && el("li", { class: "row" }, el("bdi", { class: "grow" }, seat.nickname), el("span", { class: "muted" }, seat.bot ? "机器人" : `ID ${seat.id}`)));
  const body = el("div", { class: "stack" }, el("ul", { class: "list" }, people));
  const watch = table.watchers && el("a", { class: "button green", href: `/r/${code}/watch` }, "观战");
  const dissolve = manages(club) && workButton("解散这一桌", "", () => confirmDissolve(code, sheet.close));
  const sheet = openSheet({ title: `${table.name} · 房号 ${code}`, content: [terms(table), body, el("div", { class: "actions" }, dissolve, watch)] });

  /** @type {(seat: ManagedSeat, botPrice: number) => HTMLElement} */
  function seatRow(seat, botPrice) {
    const { person, held, offline } = seat;
    const onclick = () => manageSeat({ ...seat, code, botPrice, bar: false }, refresh);
    const state = held ? "留座" : offline && "离线";
    const does = person ? (held ? "让出座位" : "请离座") : "加机器人";
    return el("button", { class: "row", onclick }, el("span", { class: "grow" }, el("bdi", {}, person ? person.nickname : "空位"), state && el("b", { class: "error" }, ` ${state}`)), el("span", { class: "accent" }, does));
  }

  /** @param {{ id: number, nickname: string }} person */
  const barredRow = ({ id, nickname }) =>
    el("div", { class: "row" }, el("p", { class: "grow" }, el("bdi", {}, nickname), "被请出过"), workButton("允许再进", "small", () => post(`rooms/${code}/readmit`, { id }).then(refresh)));

  function refresh() {
    get(`clubs/${club.code}/tables/${code}`).then(
      ({ seats, removed, bot_price: botPrice }) => fill(body, el("div", { class: "list" }, seats.map((/** @type {ManagedSeat} */ seat) => seatRow(seat, botPrice)), removed.map(barredRow))),
      (refusal) => (refusal.code === "room_closed" ? sheet.close() : fill(body, el("p", { class: "error" }, refusal.message))),
    );
  }

  if (manages(club)) refresh();
}
