import { findAll } from "../common/dom.js";

/** Lets each 显示 button show the password beside it: easier on a phone than typing it twice. */
export function offerToShowPasswords() {
  for (const button of findAll("[data-reveals]")) {
    const input = /** @type {HTMLInputElement} */ (document.getElementById(button.dataset.reveals || ""));
    button.addEventListener("click", () => {
      const hidden = input.type === "password";
      input.type = hidden ? "text" : "password";
      button.textContent = hidden ? "隐藏" : "显示";
    });
  }
}
