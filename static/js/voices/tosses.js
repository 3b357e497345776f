/** A flower, a cup of tea or an egg, tossed at a seat. */

import { post } from "../common/api.js";
import { el } from "../common/dom.js";
import { toast } from "../common/toast.js";
import { nameAt } from "../table/seating.js";

const STAYS_MS = 2200;

/** @type {Record<string, { label: string, flies: string, lands: string }>} */
const THINGS = {
  flower: { label: "送花", flies: "🌹", lands: "💐" },
  tea: { label: "敬茶", flies: "🍵", lands: "🍵" },
  egg: { label: "扔鸡蛋", flies: "🥚", lands: "🍳" },
};

/** @typedef {{ seat: number, to: number, thing: string }} TossFrame */

/** @type {(table: import("../table/types.js").Table, to: number, chosen: () => void) => HTMLElement} */
export function tossButtons(table, to, chosen) {
  /** @param {string} thing */
  function toss(thing) {
    chosen();
    post(`rooms/${table.data.code}/toss`, { thing, to }).catch((refusal) => toast(refusal.message));
  }
  const buttons = Object.entries(THINGS).map(([thing, { label, flies }]) =>
    el("button", { onclick: () => toss(thing) }, el("span", { "aria-hidden": "true" }, flies), label),
  );
  return el("div", { class: "tosses" }, buttons);
}

/** @type {(table: import("../table/types.js").Table, page: import("./index.js").Page, frame: TossFrame) => void} */
export function showToss(table, page, { seat, to, thing }) {
  const [{ label, flies, lands }, state] = [THINGS[thing], table.latest()];
  const tossed = el("span", { class: "tossed", "aria-hidden": "true" }, flies);
  table.stage.seatAt(to).face.append(tossed);
  page.lob(tossed, table.stage.seatAt(seat).face, () => (tossed.textContent = lands));
  page.narrate(`${nameAt(state, seat)}给${nameAt(state, to)}${label}`);
  setTimeout(() => tossed.remove(), STAYS_MS);
}
