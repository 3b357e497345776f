import { ask } from "../common/sheet.js";

/**
 * Says that there are too few room cards, and offers the way to the shop and back.
 * @param {string} message
 * @param {number} missing
 */
export async function offerShop(message, missing) {
  if (await ask({ title: "要去买房卡吗？", message, yes: "去买房卡", no: "先不买" })) {
    location.assign(`/shop?next=${location.pathname}&need=${Math.max(1, missing)}`);
  }
}
