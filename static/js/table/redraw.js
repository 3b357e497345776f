import { fill } from "../common/dom.js";

/** @typedef {import("./types.js").Child} Child */

/**
 * Like `fill`, but leaves an element alone when nothing in it would change, so that its animations,
 * a finger on it and a screen reader's place in it are not disturbed.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 * @returns {boolean} whether it changed
 */
export function redraw(element, ...children) {
  const draft = /** @type {Element} */ (element.cloneNode());
  fill(draft, ...children);
  if (draft.isEqualNode(element)) return false;
  fill(element, Array.from(draft.childNodes));
  return true;
}
