/** Movement. None of it carries information, so it is left out where it is unwanted or unknown. */

import { cardBack } from "../cards/card.js";
import { onPage } from "./sideways.js";

const EASE_OUT = "cubic-bezier(0.2, 0.8, 0.3, 1)";
const DEAL_MS = 600;
const reduced = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {Element} element
 * @param {Keyframe[]} frames
 * @param {KeyframeAnimationOptions} timing
 * @param {() => void} [after]
 */
function animate(element, frames, timing, after) {
  if (reduced.matches || document.hidden || !element.animate) return after && after();
  const animation = element.animate(frames, { easing: EASE_OUT, fill: "backwards", ...timing });
  if (after) animation.onfinish = after;
}

/**
 * The translation that puts the middle of one box on the middle of another.
 * @param {DOMRect} own
 * @param {DOMRect} box
 */
function onto(own, box) {
  const { x, y } = onPage((box.left + box.right - own.left - own.right) / 2, (box.top + box.bottom - own.top - own.bottom) / 2);
  return `translate(${x}px, ${y}px)`;
}

/** @param {Element} element */
const boxOf = (element) => element.getBoundingClientRect();

/** @type {(element: Element, from: string, delay: number) => void} */
function arrive(element, from, delay) {
  const start = { transform: `${from} rotate(-20deg) scale(0.6)`, opacity: 0 };
  animate(element, [start, { opacity: 1, offset: 0.25 }, { transform: "none", opacity: 1 }], { duration: 260, delay });
}

/** @type {(element: Element, to: string, delay: number) => void} */
function depart(element, to, delay) {
  const frames = [{ transform: "none", opacity: 1 }, { opacity: 1, offset: 0.8 }, { transform: `${to} rotate(40deg) scale(0.4)`, opacity: 0 }];
  animate(element, frames, { duration: 320, delay, easing: "ease-in" }, () => element.remove());
}

/**
 * @param {Element} element
 * @param {DOMRect} origin
 */
export const flyIn = (element, origin) => arrive(element, onto(boxOf(element), origin), 0);

/**
 * Sends an element to a box, and removes it.
 * @param {Element} element
 * @param {DOMRect} target
 */
export const flyOut = (element, target) => depart(element, onto(boxOf(element), target), 0);

/** Spinning. @type {(element: Element, from: Element, landed: () => void) => void} */
export function lob(element, from, landed) {
  const frames = [{ transform: `${onto(boxOf(element), boxOf(from))} rotate(-540deg) scale(0.6)` }, { transform: "none" }];
  animate(element, frames, { duration: 600, easing: "ease-in-out" }, landed);
}

/**
 * Everything is measured before anything moves, so that the page is laid out once.
 * @param {HTMLElement} felt
 * @param {Element[]} mine my cards, already in place
 * @param {Element[]} faces where the others' go
 */
export function deal(felt, mine, faces) {
  const middle = boxOf(felt);
  const starts = mine.map((card) => onto(boxOf(card), middle));
  const ends = faces.map((face) => onto(middle, boxOf(face)));
  mine.forEach((card, place) => arrive(card, starts[place], (DEAL_MS * place) / mine.length));
  [...ends, ...ends, ...ends].forEach((end, place, all) => {
    const back = cardBack();
    back.classList.add("dealt-card");
    felt.append(back);
    depart(back, end, (DEAL_MS * place) / all.length);
  });
}

/** @param {Element} element */
export function shake(element) {
  const frames = [0, -5, 5, -3, 2, 0].map((x) => ({ transform: `translateX(${x}px)` }));
  animate(element, frames, { duration: 320, easing: "linear" });
}
