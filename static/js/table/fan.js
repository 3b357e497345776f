/** My cards, spread along the bottom of the stage. picking.js makes them answer to fingers and keys. */

import { cardElement } from "../cards/card.js";
import { largePrint } from "../cards/deck.js";
import { cardName } from "../cards/names.js";
import { el } from "../common/dom.js";
import { redraw } from "./redraw.js";

// The index's scale, as a rule and where there is room to spare. `drop` is how far a second row lies below
// the first, in card widths: even raised, it hides no index.
const NORMAL = { index: 1, largest: 1.12, drop: 1.28 };
const LARGE = { index: 1.42, largest: 1.42, drop: 1.37 };
// In card widths: the strip that an index of scale 1 needs, and the most that a card is given.
const INDEX_STRIP = 0.37;
const WIDEST_STRIP = 0.7;
const INDEX_SHARE = 0.94; // of a tight strip, so that neighbouring ranks do not read as one number
const PICTURE_STRIP = 0.66; // in less, a picture shows only as a sliver
// An index shrinks to fit its strip. Below this share of its size, an upright screen takes two rows instead.
const SMALLEST_INDEX = 0.92;
const MOST_TILT_DEGREES = 4;
const RISE_PER_DEGREE = 0.012;

/** @param {boolean} interactive whether the cards are buttons */
export function createFan(interactive) {
  const element = el("div", { class: "fan", role: "group", "aria-label": "手牌" });
  /** @type {Map<string, HTMLElement>} in the order shown */
  let slots = new Map();
  let most = 0;
  let period = "";

  /** @param {string} card */
  function newSlot(card) {
    const face = cardElement(card);
    face.setAttribute("aria-hidden", "true");
    face.append(el("span", { class: "card-tag" }));
    const attributes = { class: "fan-slot", "data-card": card };
    return interactive ? el("button", attributes, face) : el("span", { ...attributes, role: "img" }, face);
  }

  function spread() {
    const all = Array.from(slots.values());
    if (!all.length) return element.style.removeProperty("--drop");
    const width = all[0].offsetWidth;
    const room = element.clientWidth;
    const print = largePrint.on ? LARGE : NORMAL;
    const stripOf = (/** @type {number} */ count) => Math.min(width * WIDEST_STRIP, (room - width) / (count - 1 || 1));
    const indexFitting = (/** @type {number} */ count) => stripOf(count) / width / INDEX_STRIP;
    const crowded = (/** @type {number} */ count) => indexFitting(count) < print.index * SMALLEST_INDEX;
    const upright = Boolean(element.closest(".is-tall"));
    // Room for a second row is kept for the whole phase, so that the buttons above stay where they are.
    const drop = crowded(most) && upright ? width * print.drop : 0;
    const upper = drop && crowded(all.length) ? Math.ceil(all.length / 2) : 0;
    const fitting = indexFitting(upper || all.length);
    element.style.setProperty("--drop", `${drop}px`);
    element.style.setProperty("--index", String(Math.min(drop ? print.index : print.largest, fitting * INDEX_SHARE)));
    [all.slice(0, upper), all.slice(upper)].forEach((row, level) => {
      const strip = stripOf(row.length);
      const left = (room - width - strip * (row.length - 1)) / 2;
      // A hand fans out as far as it has room to.
      const slack = Math.min(1, (fitting - print.index) * 3, 0.5 + (left / width) * 4);
      const tilt = upper || !upright || slack < 0 ? 0 : Math.min(row.length - 1, MOST_TILT_DEGREES) * slack;
      row.forEach((slot, place) => {
        const side = (2 * place) / (row.length - 1 || 1) - 1;
        const y = (level ? 0 : -drop) - (1.8 - side * side) * tilt * width * RISE_PER_DEGREE;
        slot.classList.toggle("is-tucked", place < row.length - 1 && strip < width * PICTURE_STRIP);
        slot.style.transform = `translate(${Math.round(left + strip * place)}px, ${Math.round(y)}px) rotate(${side * tilt}deg)`;
      });
    });
  }

  /**
   * @param {string[]} cards
   * @param {(card: string) => import("./types.js").Tag | null} tagOf
   * @param {string} phase
   */
  function show(cards, tagOf, phase) {
    const moved = phase !== period || cards.join() !== Array.from(slots.keys()).join();
    most = phase === period ? Math.max(most, cards.length) : cards.length;
    period = phase;
    for (const [card, slot] of slots) if (!cards.includes(card)) slot.remove();
    slots = new Map(cards.map((card) => [card, slots.get(card) || newSlot(card)]));
    Array.from(slots).forEach(([card, slot], place) => {
      if (element.children[place] !== slot) element.insertBefore(slot, element.children[place] || null);
      const tag = tagOf(card);
      slot.dataset.tag = tag ? tag.tone : "";
      slot.setAttribute("aria-label", tag ? `${cardName(card)}，${tag.name}` : cardName(card));
      redraw(slot.getElementsByClassName("card-tag")[0], tag && tag.name[0]);
    });
    if (moved) spread();
  }

  return { element, show, spread, slots: () => slots };
}

/** @typedef {ReturnType<typeof createFan>} Fan */
