import { el } from "./dom.js";
import { toast } from "./toast.js";

/**
 * Copies a text during a tap, and says how that went.
 * @param {string} text
 * @param {string} done
 */
export async function copy(text, done) {
  const focused = document.activeElement;
  const field = el("textarea", { class: "visually-hidden", readonly: true }, text);
  document.body.append(field);
  field.focus({ preventScroll: true });
  field.setSelectionRange(0, text.length);
  // The clipboard API is missing over plain http and refused by some WebViews; the old command is not.
  const copied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus();
  try {
    if (!copied) await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    toast("这个浏览器不让复制，请换一个浏览器再试。");
  }
}
