import { DECK, dealRound } from "../../fair/shuffle.js";

const KITTY_SIZE = 6;

/** @type {import("../../fair/shuffle.js").Dealer["deal"]} */
export function deal(draws, seats, options, opener) {
  const deck = draws.shuffled(DECK);
  return {
    first: opener === null ? draws.below(seats) : opener,
    hands: dealRound(deck.slice(0, -KITTY_SIZE), seats, 0),
    kitty: deck.slice(-KITTY_SIZE),
  };
}

/** @type {import("../../fair/shuffle.js").Dealer["mayHold"]} */
export function mayHold({ hands, kitty }, seat, board) {
  return board && board.declarer === seat ? [...hands[seat], ...kitty] : hands[seat];
}
