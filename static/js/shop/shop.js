import { act, leaveFor } from "../common/acting.js";
import { post } from "../common/api.js";
import { copy } from "../common/clipboard.js";
import { find, findAll } from "../common/dom.js";

/** @param {HTMLElement} pack */
function buy(pack) {
  const packs = find(".packs");
  const { method, next = "" } = packs.dataset;
  // The whole list is busy, so that a second tap on another pack makes no second order.
  act(packs, async () => {
    const order = await post("orders", { product: Number(pack.dataset.product), method });
    const query = new URLSearchParams({ next });
    await leaveFor(`/orders/${order.out_trade_no}?${query}${method === "native" ? "" : "#pay"}`);
  });
}

for (const pack of findAll("[data-product]")) pack.addEventListener("click", () => buy(pack));
for (const button of findAll("[data-address]")) {
  button.addEventListener("click", () => copy(button.dataset.address || "", "链接已复制"));
}
