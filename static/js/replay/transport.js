/** The keys and the slider that move through a hand. */

import { el, fill, find } from "../common/dom.js";

/**
 * @param {number} end the last step
 * @param {(step: number) => void} draw
 * @param {(step: number) => number | null} lingerAt milliseconds before playing on; null stops there
 */
export function createTransport(end, draw, lingerAt) {
  const slider = /** @type {HTMLInputElement} */ (find("#slider"));
  const playKey = find("#play");
  let step = 0;
  let timer = 0;

  /** Goes to a step and stays there. @param {number} wanted */
  function go(wanted) {
    playOnAfter(null);
    step = Math.max(0, Math.min(end, wanted));
    slider.value = String(step);
    slider.setAttribute("aria-valuetext", `第 ${step} 步，共 ${end} 步`);
    slider.style.setProperty("--done", `${end ? (100 * step) / end : 0}%`);
    draw(step);
  }

  function play() {
    go(step === end ? 0 : step + 1);
    if (step < end) playOnAfter(step ? lingerAt(step) : 1000);
  }

  /** @param {number | null} delay */
  function playOnAfter(delay) {
    clearTimeout(timer);
    timer = delay === null ? 0 : setTimeout(play, delay);
    playKey.classList.toggle("is-playing", Boolean(timer));
    playKey.setAttribute("aria-label", timer ? "暂停" : "播放");
  }

  const toggle = () => (timer ? playOnAfter(null) : play());
  const back = () => go(step - 1);
  const forward = () => go(step + 1);
  /** @type {Record<string, () => void>} */
  const keys = { ArrowLeft: back, ArrowRight: forward, Home: () => go(0), End: () => go(end), " ": toggle };

  slider.max = String(end);
  slider.addEventListener("input", () => go(Number(slider.value)));
  playKey.addEventListener("click", toggle);
  find("#back").addEventListener("click", back);
  find("#forward").addEventListener("click", forward);
  document.addEventListener("keydown", (event) => {
    const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
    if (!keys[event.key] || pressesButton || event.altKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });

  return {
    go,
    step: () => step,

    /** Puts a sign over the slider at these steps. @param {number[]} steps */
    flag(steps) {
      const flags = steps.map((at) => {
        const flag = el("i");
        flag.style.left = `${(100 * at) / end}%`;
        return flag;
      });
      fill(find("#flags"), flags);
    },
  };
}
