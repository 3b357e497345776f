/** Choosing cards from my hand: tap, swipe across, double-tap, drag up, swipe and then up, or the keyboard. */

import { shake } from "./motion.js";
import { onPage } from "./sideways.js";

const DOUBLE_TAP_MS = 320;
const DRAG_UP_CARD_WIDTHS = 0.8;

/**
 * @typedef {object} Picker
 * @property {() => boolean} picksOne
 * @property {() => string[][] | null} answers the plays that a tap picks whole, the most modest first
 * @property {() => boolean} playsAtOnce whether a tap plays what it picks
 * @property {() => void} changed
 * @property {() => boolean} play plays what is selected, if this is a moment for that
 * @property {(card: string) => void} explain says why a dimmed card cannot be played
 */

/** @type {(plays: string[][], cards: string[]) => string[] | undefined} */
const firstHolding = (plays, cards) => plays.find((play) => cards.every((card) => play.includes(card)));

/**
 * @param {import("./fan.js").Fan} fan
 * @param {Picker} picker
 */
export function createPicking(fan, picker) {
  /** @type {string[]} */
  let selected = [];
  /** @type {string[] | null} null while nothing is dimmed */
  let playable = null;
  /** @type {{ card: string, x: number, y: number, before: string[], swiped: boolean } | null} */
  let touch = null;
  let lastTap = { card: "", at: -Infinity };
  let releasedAt = -Infinity;
  let focused = "";

  const cards = () => Array.from(fan.slots().keys());
  const isDimmed = (/** @type {string} */ card) => playable !== null && !playable.includes(card);
  const liftOf = (/** @type {PointerEvent} */ event) => (touch ? -onPage(event.clientX - touch.x, event.clientY - touch.y).y : 0);
  const isDrag = (/** @type {PointerEvent} */ event) =>
    liftOf(event) > /** @type {HTMLElement} */ (fan.element.children[0]).offsetWidth * DRAG_UP_CARD_WIDTHS;

  /** @param {EventTarget | null} target */
  function cardAt(target) {
    const slot = target instanceof Element && target.closest(".fan-slot");
    return (slot && slot.getAttribute("data-card")) || "";
  }

  /** A swipe may climb to the upper row, so it plays only what it takes clear of the hand. @param {PointerEvent} event */
  function leavesWithSwiped(event) {
    const { top, right } = fan.element.getBoundingClientRect();
    return selected.length > 1 && isDrag(event) && onPage(event.clientX - right, event.clientY - top).y < 0;
  }

  /** @param {string[]} next */
  function select(next) {
    selected = next;
    picker.changed();
  }

  /** @type {(some: string[], card: string) => string[]} */
  function adding(some, card) {
    if (picker.picksOne()) return [card];
    const all = some.includes(card) ? some : [...some, card];
    const answers = picker.answers();
    return (answers && (firstHolding(answers, all) || firstHolding(answers, [card]))) || all;
  }

  /** What one tap picked, one tap puts back. @type {(some: string[], card: string) => string[]} */
  function dropping(some, card) {
    const rest = some.filter((other) => other !== card);
    const answers = picker.answers();
    const whole = answers && firstHolding(answers, rest);
    return whole && whole.length > rest.length ? [] : rest;
  }

  /** @param {string} card */
  function toggle(card) {
    if (selected.includes(card)) return select(dropping(selected, card));
    if (!isDimmed(card)) return select(adding(selected, card));
    shake(/** @type {HTMLElement} */ (fan.slots().get(card)).children[0]);
    picker.explain(card);
  }

  /**
   * Plays a card with whatever else is selected. Where nothing can be played now, that is one more tap.
   * @param {string} card
   */
  function playWith(card) {
    const before = selected;
    select(adding(before, card));
    if (picker.play()) return;
    selected = before;
    toggle(card);
  }

  /** @type {(from: string, to: string, before: string[]) => void} */
  function swipe(from, to, before) {
    if (picker.picksOne()) return select(isDimmed(to) ? selected : [to]);
    const [start, end] = [cards().indexOf(from), cards().indexOf(to)].sort((a, b) => a - b);
    const crossed = cards().slice(start, end + 1);
    const others = before.filter((card) => !crossed.includes(card));
    select(before.includes(from) ? others : [...others, ...crossed.filter((card) => !isDimmed(card))]);
  }

  /** @param {number} lift how far the finger has carried the cards up */
  function carry(lift) {
    const carried = !touch || !lift ? [] : touch.swiped ? selected : adding(touch.before, touch.card);
    for (const [card, slot] of fan.slots()) {
      /** @type {HTMLElement} */ (slot.children[0]).style.transform = carried.includes(card) ? `translateY(${-lift}px)` : "";
    }
  }

  fan.element.addEventListener("pointerdown", (event) => {
    const card = cardAt(event.target);
    if (card && event.isPrimary && !event.button) touch = { card, x: event.clientX, y: event.clientY, before: selected, swiped: false };
  });

  document.addEventListener("pointermove", (event) => {
    if (!touch || !event.isPrimary || !cards().includes(touch.card)) return;
    const over = cardAt(document.elementFromPoint(event.clientX, event.clientY));
    const rising = touch.swiped ? leavesWithSwiped(event) : liftOf(event) > 12;
    carry(rising ? liftOf(event) : 0);
    if (rising || !over || (over === touch.card && !touch.swiped)) return;
    touch.swiped = true;
    swipe(touch.card, over, touch.before);
  });

  // Else the browser takes a quick swipe for a fling, and the next tap for stopping it.
  fan.element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });

  document.addEventListener("pointerup", (event) => {
    if (!touch || !event.isPrimary) return;
    const { card, swiped } = touch;
    const held = cards().includes(card);
    const twice = lastTap.card === card && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
    const dragged = held && isDrag(event);
    // The second half of a double tap lands on the next card, when a trick that I took brings my turn straight back.
    const atOnce = picker.playsAtOnce() && !isDimmed(card) && event.timeStamp - releasedAt > DOUBLE_TAP_MS;
    carry(0);
    if (held && !swiped) (twice || dragged || atOnce ? playWith : toggle)(card);
    else if (held && leavesWithSwiped(event)) picker.play();
    lastTap = { card: swiped || twice ? "" : card, at: event.timeStamp };
    releasedAt = event.timeStamp;
    touch = null;
  });

  document.addEventListener("pointercancel", () => {
    touch = null;
    carry(0);
  });

  // Keys and screen readers click without a pointer.
  fan.element.addEventListener("click", (event) => {
    const card = cardAt(event.target);
    if (card && event.timeStamp - releasedAt > DOUBLE_TAP_MS) toggle(card);
  });

  fan.element.addEventListener("keydown", (event) => {
    releasedAt = -Infinity;
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (event.repeat) return;
    if (!selected.length) playWith(cardAt(event.target));
    else if (!picker.play()) toggle(cardAt(event.target));
  });

  fan.element.addEventListener("focusin", (event) => (focused = cardAt(event.target)));

  return {
    select,
    selected: () => selected,

    /**
     * Forgets cards that have left my hand.
     * @param {string[]} held
     */
    keep(held) {
      selected = selected.filter((card) => held.includes(card));
    },

    /**
     * As my turn comes, what I picked before it grows to a whole answer, or goes back if it cannot be played.
     * Through a turn with nothing to play, it waits.
     * @param {import("./types.js").Choice} choice
     */
    adapt({ playable: sets = [], answers }) {
      if (!selected.length || !sets.length) return;
      const whole = firstHolding(sets, selected);
      selected = !whole ? [] : answers ? whole : selected;
    },

    /** @param {string[][] | undefined} sets the cards that can be played together */
    draw(sets) {
      playable = sets ? sets.flat() : null;
      const stop = fan.slots().has(focused) ? focused : cards()[0];
      for (const [card, slot] of fan.slots()) {
        slot.setAttribute("aria-pressed", String(selected.includes(card)));
        slot.classList.toggle("is-dimmed", isDimmed(card));
        if (isDimmed(card)) slot.setAttribute("aria-label", `${slot.getAttribute("aria-label")}，不能出`);
        slot.tabIndex = card === stop ? 0 : -1;
      }
    },

    /** @param {number} step how many cards to the right */
    moveFocus(step) {
      const all = cards();
      const inside = fan.element.contains(document.activeElement);
      const place = Math.max(0, all.indexOf(focused)) + (inside ? step : 0);
      const slot = fan.slots().get(all[(place + all.length) % all.length]);
      if (slot) slot.focus();
    },
  };
}
