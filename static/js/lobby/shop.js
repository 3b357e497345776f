import { el } from "../common/dom.js";
import { ask } from "../common/sheet.js";
import { toast } from "../common/toast.js";

/**
 * Shows a refusal, from the API or the socket. One for lack of my own room cards offers the shop, with its shortfall.
 * @param {{ code: string, message: string, missing?: number }} refusal
 * @param {string} [back] a path of this site, to return to after paying; by default this page
 */
export function showRefusal({ code, message, missing = 0 }, back) {
  if (code === "not_enough_cards" && missing) offerShop(message, missing, back);
  else toast(message);
}

/**
 * Says that there are too few room cards, and offers the way to the shop and back.
 * @param {string} message
 * @param {number} missing
 * @param {string} [back] the shop drops one that leads off this site
 */
export async function offerShop(message, missing, back = location.pathname + location.search) {
  if (await ask({ title: "要去买房卡吗？", message, yes: "去买房卡", no: "先不买" })) {
    location.assign(`/shop?next=${back.split("/").map(encodeURIComponent).join("/")}&need=${missing}`);
  }
}

/**
 * The label of a button that spends room cards.
 * @param {string} label
 * @param {number} cards
 */
export const priced = (label, cards) => (cards ? el("span", {}, label, el("small", { class: "price" }, `${cards} 张房卡`)) : label);
