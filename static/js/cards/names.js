/** A card is a suit and a rank, as in "ST" for ♠10; "BJ" and "RJ" are the small and the big joker. */

/** @type {Record<string, string>} */
export const SUIT_NAMES = { S: "黑桃", H: "红桃", C: "梅花", D: "方块" };

/** @param {string} card */
export const isJoker = (card) => card === "BJ" || card === "RJ";

/** @param {string} card */
export function cardName(card) {
  if (isJoker(card)) return card === "RJ" ? "大王" : "小王";
  return SUIT_NAMES[card[0]] + (card[1] === "T" ? "10" : card[1]);
}

/** @param {readonly string[]} cards */
export const cardNames = (cards) => cards.map(cardName).join("、");
