/** What several sheets are made of. */

import { el } from "../../common/dom.js";
import { signed } from "../seating.js";

/** @typedef {import("../types.js").Child} Child */

/** @type {(label: Child | Child[], onclick: (event: Event) => unknown, look?: string) => HTMLElement} */
export const button = (label, onclick, look = "") => el("button", { class: `button ${look}`, onclick }, label);

/** @param {Child[]} buttons */
export const actions = (...buttons) => el("div", { class: "actions" }, buttons);

/** @param {number} points */
export const score = (points) => el("b", { class: `score ${points > 0 ? "gain" : points < 0 ? "loss" : ""}` }, signed(points));
