/** The part of a daily deal's result that the table does not know. Only daily tables load it. */

import { get } from "../common/api.js";
import { el, fill } from "../common/dom.js";
import { reportOf } from "./report.js";

document.head.append(el("link", { rel: "stylesheet", href: new URL("../../css/daily-report.css", import.meta.url).href }));

/**
 * @param {HTMLElement} place
 * @param {string} page the address of the round's page, whose query names the round
 * @param {string} handId
 */
export async function showReport(place, page, handId) {
  /** @type {import("./types.js").Progress} */
  const { results } = await get(`daily${new URL(page, location.href).search}`);
  const result = results.find((made) => made.hand_id === handId);
  fill(place, result ? reportOf(result) : "这副牌你先前已经打过，以先打的为准。");
}
