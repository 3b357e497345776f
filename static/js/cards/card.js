/** Cards as elements. A page that shows them links css/cards.css and sizes them with `--card-width`. */

import { applyDeck } from "./deck.js";
import { SUIT_NAMES, cardName, isJoker } from "./names.js";
import { RANKS, SUITS } from "./shapes.js";

// Each has a drawing in art/court/, worn over a robe in the colour of its suit.
const COURT = ["J", "Q", "K", "BJ", "RJ"];
const ROBE = "M10 106C10 87 24 81 40 77H60C76 81 90 87 90 106z";

applyDeck();

/** @type {Map<string, HTMLElement>} */
const drawn = new Map();

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {SVGElement[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @type {(paint: string, d: string, transform?: string) => SVGElement} */
const path = (paint, d, transform) => svg("path", { class: `paint-${paint}`, d, ...(transform && { transform }) });

/** @param {string} card */
function face(card) {
  const rank = isJoker(card) ? card : card[1];
  const suit = SUITS[card[0]];
  const index = svg("g", { class: "card-index" }, path(suit ? "rank" : "word", RANKS[rank], "translate(8 10)"));
  if (suit) index.append(path("suit", suit, "translate(6.5 52) scale(.29)"));

  const picture = svg("g", { class: "card-picture" });
  if (COURT.includes(rank)) {
    const { pathname: href } = new URL(`../../art/court/${rank}.svg`, import.meta.url);
    const figure = svg("image", { href, width: "100", height: "106" });
    picture.append(svg("g", { transform: "translate(24 59.4) scale(.76)" }, path("suit", ROBE), figure));
  } else {
    picture.append(path("suit", suit, "translate(38 76) scale(.55)"));
  }
  return svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, picture, index);
}

/**
 * One card, face up, with its name for a screen reader.
 * @param {string} card
 */
export function cardElement(card) {
  let original = drawn.get(card);
  if (!original) {
    original = document.createElement("span");
    original.className = `playing-card suit-${card[0]}`;
    original.dataset.card = card;
    original.setAttribute("role", "img");
    original.setAttribute("aria-label", cardName(card));
    original.append(face(card));
    drawn.set(card, original);
  }
  return /** @type {HTMLElement} */ (original.cloneNode(true));
}

export function cardBack() {
  const back = document.createElement("span");
  back.className = "playing-card card-back";
  return back;
}

/**
 * Cards side by side, each overlapping the one before by `--card-overlap` of its width.
 * @param {readonly string[]} cards
 */
export function cardRow(cards) {
  const row = document.createElement("span");
  row.className = "card-row";
  row.append(...cards.map(cardElement));
  return row;
}

/**
 * A suit's sign, as high as the text around it.
 * @param {string} suit
 */
export function suitIcon(suit) {
  const attributes = { class: `suit-icon suit-${suit}`, role: "img", "aria-label": SUIT_NAMES[suit] };
  return svg("svg", { ...attributes, viewBox: "0 0 100 100" }, path("suit", SUITS[suit]));
}

/**
 * Draws the cards that a template names, as in `<span data-cards="H3 D3"></span>`.
 * @param {ParentNode} root
 */
export function drawCards(root) {
  for (const holder of root.querySelectorAll("[data-cards]")) {
    holder.textContent = "";
    holder.append(cardRow((holder.getAttribute("data-cards") || "").split(" ").filter(Boolean)));
  }
}
