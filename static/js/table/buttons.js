/** A row of buttons that stay the same elements, in the same places, for as long as their layout does. */

import { el, fill } from "../common/dom.js";
import { redraw } from "./redraw.js";

// A new layout takes no taps this soon after a press, so that a double tap does not answer two questions.
const DOUBLE_TAP_MS = 400;

/**
 * @typedef {object} Control
 * @property {import("./types.js").Child | import("./types.js").Child[]} label
 * @property {() => unknown} press
 * @property {boolean} [primary]
 * @property {boolean} [disabled]
 * @property {boolean} [pressed] for a switch
 */

/** @param {HTMLElement} row */
export function createButtons(row) {
  /** @type {(Control | HTMLElement)[]} */
  let controls = [];
  let [layout, pressedAt] = ["", -Infinity];

  /** @param {number} place */
  function press(place) {
    pressedAt = performance.now();
    /** @type {Control} */ (controls[place]).press();
  }

  function rebuild() {
    const build = (/** @type {Control | HTMLElement} */ control, /** @type {number} */ place) =>
      control instanceof HTMLElement ? control : el("button", { class: "key", onclick: () => press(place) });
    fill(row, controls.map(build));
    const guarded = pressedAt + DOUBLE_TAP_MS - performance.now();
    row.classList.toggle("is-guarded", guarded > 0);
    if (guarded > 0) setTimeout(() => row.classList.remove("is-guarded"), guarded);
  }

  /**
   * @param {string} name of the layout
   * @param {(Control | HTMLElement)[]} next
   */
  return function show(name, next) {
    controls = next;
    if (layout !== `${name} ${next.length}` || row.children.length !== next.length) rebuild();
    layout = `${name} ${next.length}`;
    row.dataset.layout = name;
    next.forEach((control, place) => {
      if (control instanceof HTMLElement) return;
      const button = row.children[place];
      redraw(button, control.label);
      button.classList.toggle("is-primary", Boolean(control.primary));
      button.toggleAttribute("disabled", Boolean(control.disabled));
      if (control.pressed !== undefined) button.setAttribute("aria-pressed", String(control.pressed));
    });
  };
}
