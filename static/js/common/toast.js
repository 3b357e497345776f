import { el, fill, find } from "./dom.js";

/**
 * Shows a sentence for long enough to read it, in place of the one before. Screen readers speak it.
 * @param {string} message
 */
export function toast(message) {
  const note = el("p", { class: "toast" }, message);
  fill(find("#toasts"), note);
  setTimeout(() => note.remove(), 2000 + 120 * message.length);
}
