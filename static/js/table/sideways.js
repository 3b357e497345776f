/** Turns the page on its side, for WeChat and for phones that stay upright. css/sideways.css does the turning. */

import { preference } from "../cards/preference.js";

export const sideways = preference("sideways", false);

const page = document.documentElement;

/** Once the screen itself has turned, there is nothing left to do. */
export function orient() {
  const turned = sideways.on && window.innerHeight > window.innerWidth;
  const [across, down] = turned ? [window.innerHeight, window.innerWidth] : [window.innerWidth, window.innerHeight];
  page.classList.toggle("is-sideways", turned);
  // In place of media queries and vh, which know only the screen.
  page.classList.toggle("is-low", across >= 560 && down <= 520);
  page.style.setProperty("--page-width", `${across}px`);
  page.style.setProperty("--page-height", `${down}px`);
}

/**
 * A movement across the screen, as the page sees it.
 * @param {number} x
 * @param {number} y
 */
export const onPage = (x, y) => (page.classList.contains("is-sideways") ? { x: y, y: -x } : { x, y });
