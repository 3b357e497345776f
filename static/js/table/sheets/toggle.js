import { el } from "../../common/dom.js";

/**
 * @param {string} label
 * @param {import("../../cards/preference.js").Preference} preference
 * @param {() => void} [changed]
 */
export function toggle(label, preference, changed) {
  const onclick = () => {
    preference.on = !preference.on;
    element.setAttribute("aria-checked", String(preference.on));
    if (changed) changed();
  };
  const element = el("button", { class: "toggle", role: "switch", "aria-checked": String(preference.on), onclick }, label);
  return element;
}
