/** A tap can remove its own control, and the second half of a double tap would land on whatever is there next. */

import { el } from "./dom.js";

const DOUBLE_TAP_MS = 450;

/** @type {MouseEvent | null} */
let lastTap = null;
addEventListener("click", (event) => (lastTap = event.detail ? event : null), true); // a key's click has no place

/** Covers the spot that was just tapped, for as long as another tap there would be the same gesture. */
export function absorbSecondTap() {
  const left = lastTap ? lastTap.timeStamp + DOUBLE_TAP_MS - performance.now() : 0;
  if (!lastTap || left <= 0) return;
  const cover = el("div", { class: "tap-cover", onmousedown: (event) => event.preventDefault() }); // the focus stays
  Object.assign(cover.style, { left: `${lastTap.clientX}px`, top: `${lastTap.clientY}px` });
  document.documentElement.append(cover); // the body may be turned sideways
  setTimeout(() => cover.remove(), left);
}
