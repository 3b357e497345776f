/** Movement. None of it carries information, so it is left out where it is unwanted or unknown. */

import { cardBack } from "../cards/card.js";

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
 * The translation that puts the middle of an element on the middle of a box.
 * @param {Element} element
 * @param {DOMRect} box
 */
function onto(element, box) {
  const own = element.getBoundingClientRect();
  const x = box.left + box.width / 2 - own.left - own.width / 2;
  const y = box.top + box.height / 2 - own.top - own.height / 2;
  return `translate(${x}px, ${y}px)`;
}

/**
 * @param {Element} element
 * @param {DOMRect} origin
 * @param {number} [delay]
 */
export function flyIn(element, origin, delay = 0) {
  const start = { transform: `${onto(element, origin)} scale(0.6)`, opacity: 0 };
  animate(element, [start, { opacity: 1, offset: 0.25 }, { transform: "none", opacity: 1 }], { duration: 260, delay });
}

/**
 * Sends an element to a box, and removes it.
 * @param {Element} element
 * @param {DOMRect} target
 * @param {number} [delay]
 */
export function flyOut(element, target, delay = 0) {
  const end = { transform: `${onto(element, target)} scale(0.4)`, opacity: 0 };
  const timing = { duration: 320, delay, easing: "ease-in" };
  animate(element, [{ transform: "none", opacity: 1 }, end], timing, () => element.remove());
}

/**
 * @param {HTMLElement} felt
 * @param {Element[]} mine my cards, already in place
 * @param {Element[]} faces where the others' go
 */
export function deal(felt, mine, faces) {
  const middle = felt.getBoundingClientRect();
  mine.forEach((card, place) => flyIn(card, middle, (DEAL_MS * place) / mine.length));
  const targets = faces.map((face) => face.getBoundingClientRect());
  [...targets, ...targets, ...targets].forEach((target, place, all) => {
    const back = cardBack();
    back.classList.add("dealt-card");
    felt.append(back);
    flyOut(back, target, (DEAL_MS * place) / all.length);
  });
}

/** @param {Element} element */
export function shake(element) {
  const frames = [0, -5, 5, -3, 2, 0].map((x) => ({ transform: `translateX(${x}px)` }));
  animate(element, frames, { duration: 320, easing: "linear" });
}
