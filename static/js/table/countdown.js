/** Running times. They count on `performance.now()`, so the phone's date never matters. */

import { svg } from "../cards/card.js";
import { el, findAll } from "../common/dom.js";

const URGENT_SECONDS = 5;
const RING = 2 * Math.PI * 17;

/** @param {number} until */
const secondsTo = (until) => Math.max(0, Math.ceil((until - performance.now()) / 1000));

/** @param {number} seconds */
export const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** @param {HTMLElement} element */
function update(element) {
  const seconds = secondsTo(Number(element.dataset.until));
  const text = element.dataset.format === "minutes" ? minutes(seconds) : String(seconds);
  if (element.textContent !== text) element.textContent = text;
  return element;
}

/**
 * A time that counts down by itself.
 * @param {import("./types.js").State} state
 * @param {number} ms one of that state's times
 * @param {"minutes" | "seconds"} [format]
 */
export const countdown = (state, ms, format = "seconds") =>
  update(el("span", { class: "countdown", "data-until": state.received + ms, "data-format": format }));

/**
 * The turn's clock: a ring that empties.
 * @param {() => void} onUrgent called for each of the last seconds
 */
export function createClock(onUrgent) {
  const arc = svg("circle", { cx: "20", cy: "20", r: "17", "stroke-dasharray": String(RING) });
  const figure = el("span");
  const ring = svg("svg", { viewBox: "0 0 40 40", "aria-hidden": "true" }, arc);
  const element = el("span", { class: "clock", role: "timer", "aria-label": "剩余秒数" }, ring, figure);
  let [until, length] = [0, 1];

  function tick() {
    const seconds = secondsTo(until);
    if (figure.textContent === String(seconds)) return;
    const urgent = seconds <= URGENT_SECONDS;
    figure.textContent = String(seconds);
    arc.setAttribute("stroke-dashoffset", String(RING * Math.max(0, 1 - (seconds * 1000) / length)));
    element.classList.toggle("is-urgent", urgent);
    if (urgent && seconds && element.isConnected) onUrgent();
  }

  setInterval(() => {
    tick();
    findAll(".countdown").forEach(update);
  }, 250);

  return {
    element,
    /** @param {import("./types.js").State} state */
    set(state) {
      until = state.received + (state.remaining_ms || 0);
      length = state.clock_ms || 1;
      tick();
    },
  };
}
