/** The head of a result, which tells winning from losing across a room: warm, bright and large, or cool and still. */

import { el } from "../../common/dom.js";
import { faceOf, moodAt } from "../face.js";

/** @typedef {import("../types.js").Person} Person */

const MOST_COMPANIONS = 4;

/**
 * Puts a large face and a ribbon over a sheet, and colours the screen behind it.
 * @param {import("../../common/sheet.js").Sheet} sheet
 * @param {object} hero
 * @param {number} hero.score above 0 it is a celebration
 * @param {string} hero.words on the ribbon
 * @param {Person | null} hero.person
 * @param {Person[]} hero.companions who share in it
 */
export function crown({ element }, { score, words, person, companions }) {
  const mood = moodAt(score);
  const beside = companions.slice(0, MOST_COMPANIONS).map((companion) => faceOf(companion, mood));
  const half = Math.ceil(beside.length / 2);
  const faces = [
    el("span", { class: "hero-side" }, beside.slice(0, half)),
    el("span", { class: "hero-face" }, person && faceOf(person, mood)),
    el("span", { class: "hero-side" }, beside.slice(half)),
  ];
  const backdrop = /** @type {HTMLElement} */ (element.parentElement);
  backdrop.classList.add("is-crowned", score > 0 ? "is-won" : score < 0 ? "is-lost" : "is-even");
  element.before(el("div", { class: "hero" }, el("div", { class: "hero-faces" }, faces), el("p", { class: "hero-ribbon" }, words)));
}
