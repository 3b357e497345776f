/** A hand's result, with the rules' own arithmetic. */

import { cardRow } from "../../cards/card.js";
import { el, fill } from "../../common/dom.js";
import { openSheet } from "../../common/sheet.js";
import { networkWarning, readyControl } from "../lounge.js";
import { redraw } from "../redraw.js";
import { signed } from "../seating.js";
import { actions, button, score } from "./parts.js";

/** @typedef {import("../types.js").Result} Result */

/** @type {(result: Result, seat: number, mine: boolean) => HTMLElement} */
function line(result, seat, mine) {
  const remarks = [mine && "我", result.roles[seat], result.notes[seat], seat === result.fled && "退出"];
  const tax = result.taxes[seat] ? `（已扣税 ${result.taxes[seat]}）` : "";
  const left = result.left[seat] || [];
  return el(
    "li",
    { class: mine ? "tally is-mine" : "tally" },
    el("bdi", { class: "tally-name ellipsis" }, result.names[seat]),
    el("span", { class: "tally-remarks muted" }, remarks.filter(Boolean).join(" · ")),
    score(result.scores[seat]),
    result.coins.length > 0 && el("span", { class: "tally-more muted" }, `金币 ${signed(result.coins[seat])}${tax}`),
    left.length > 0 && el("span", { class: "tally-more large-print" }, cardRow(left)),
  );
}

/** @param {import("../types.js").Table} table */
function proof(table) {
  const element = el("span", { class: "proof", role: "status" }, "正在验证发牌…");
  table.witness.check(table.state()).then(({ status, message }) => {
    element.dataset.status = status;
    fill(element, status === "verified" ? "✓ 发牌已验证" : message);
  });
  return element;
}

/** @param {import("../types.js").Table} table */
export function openResult(table) {
  const { result, seat, room } = table.state();
  if (!result) return null;

  function proceed() {
    sheet.close();
    if (!table.state().closed) table.ready();
  }

  const next = button("", proceed, "primary");
  const follow = () => void redraw(next, table.state().closed ? "继续" : readyControl(table, "再来一局").label);
  const other =
    room.kind === "public" ? button("离开", () => table.open("leave")) : button("分享战绩", () => table.open("standings"));
  const reasons = el(
    "div",
    { class: "result-reasons" },
    el("p", { class: "result-summary muted" }, result.summary),
    result.arithmetic.length > 0 && el("div", { class: "well" }, result.arithmetic.map((step) => el("p", {}, step))),
    result.exhibits.map(({ label, cards }) => el("p", { class: "result-exhibit" }, label, cardRow(cards))),
  );
  const figures = el(
    "div",
    {},
    el("ul", { class: "list" }, result.scores.map((_, other) => line(result, other, other === seat))),
    !room.counted && el("p", { class: "muted small" }, "这些分只在本房间算，不计入积分。"),
    el("p", { class: "result-links" }, proof(table), el("a", { href: `/hands/${result.hand_id}` }, "回放与复盘 ›")),
    networkWarning(table.state()),
  );
  const sheet = openSheet({
    title: result.headline,
    content: [el("div", { class: "result" }, reasons, figures), actions(!table.state().closed && other, next)],
  });
  sheet.element.classList.add("result-sheet");
  follow();
  return { ...sheet, follow };
}
