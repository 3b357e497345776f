import { DECK, dealRound } from "../../fair/shuffle.js";

/** @type {import("../../fair/shuffle.js").Dealer["deal"]} */
export function deal(draws, seats, options, opener) {
  const deck = draws.shuffled(options.remove_sixes ? DECK.filter((card) => card[1] !== "6") : DECK);
  const hands = dealRound(deck, seats, opener === null ? draws.below(seats) : opener + 1);
  return {
    first: opener === null ? hands.findIndex((cards) => cards.includes("HA")) : opener,
    hands,
    kitty: [],
    leader: options.winner_leads ? opener : null,
  };
}

/** @type {import("../../fair/shuffle.js").Dealer["mayHold"]} */
export const mayHold = ({ hands }, seat) => hands[seat];
