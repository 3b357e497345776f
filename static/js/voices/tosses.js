/** A flower, a cup of tea or an egg, tossed at a seat. */

import { post } from "../common/api.js";
import { el } from "../common/dom.js";
import { toast } from "../common/toast.js";
import { nameAt } from "../table/seating.js";

const STAYS_MS = 2200;

/** @type {Record<string, string>} */
const LABELS = { flower: "送花", tea: "敬茶", egg: "扔鸡蛋" };

/** @typedef {{ seat: number, to: number, thing: string }} TossFrame */

/** @type {(table: import("../table/types.js").Table, to: number, chosen: () => void) => HTMLElement} */
export function tossButtons(table, to, chosen) {
  /** @param {string} thing */
  function toss(thing) {
    chosen();
    post(`rooms/${table.data.code}/toss`, { thing, to }).catch((refusal) => toast(refusal.message));
  }
  const buttons = Object.entries(LABELS).map(([thing, label]) =>
    el("button", { onclick: () => toss(thing) }, el("span", { "data-thing": thing }), label),
  );
  return el("div", { class: "tosses" }, buttons);
}

/** @type {(table: import("../table/types.js").Table, page: import("./index.js").Page, frame: TossFrame) => void} */
export function showToss(table, page, { seat, to, thing }) {
  const state = table.latest();
  const tossed = el("span", { class: "tossed", "data-thing": thing });
  table.stage.seatAt(to).face.append(tossed);
  page.lob(tossed, table.stage.seatAt(seat).face, () => tossed.classList.add("has-landed"));
  page.narrate(`${nameAt(state, seat)}给${nameAt(state, to)}${LABELS[thing]}`);
  setTimeout(() => tossed.remove(), STAYS_MS);
}
