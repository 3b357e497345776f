import { copy } from "../common/clipboard.js";

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => copy(button.getAttribute("data-copy") || "", "已复制"));
}
