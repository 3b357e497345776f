// The peers' game: twelve tricks of follow-suit for four seats, dealt again when they run out.

/**
 * @typedef {{seat: number, card: string}} Played
 * @typedef {{moves: number, turn: number, hands: string[][], trick: Played[], last: Played[], won: number[]}} Toy
 */

const SEATS = [0, 1, 2, 3];
const DECK = [..."SHDC"].flatMap((suit) => [..."ABCDEFGHIJKL"].map((rank) => suit + rank));

function dealt() {
  const deck = DECK.map((card) => ({ card, place: Math.random() })).sort((a, b) => a.place - b.place);
  return SEATS.map((seat) => deck.slice(seat * 12, seat * 12 + 12).map(({ card }) => card));
}

/** @returns {Toy} */
export function newGame() {
  return { moves: 0, turn: 0, hands: dealt(), trick: [], last: [], won: [0, 0, 0, 0] };
}

/** @param {Toy} game @param {number} seat */
function playable(game, seat) {
  if (seat !== game.turn) return [];
  const following = game.hands[seat].filter((card) => card[0] === game.trick[0]?.card[0]);
  return following.length ? following : game.hands[seat];
}

/** Changes the game, and says whether the card was legal. @param {Toy} game @param {number} seat @param {string} card */
export function play(game, seat, card) {
  if (!playable(game, seat).includes(card)) return false;
  game.hands[seat].splice(game.hands[seat].indexOf(card), 1);
  game.trick.push({ seat, card });
  game.moves += 1;
  game.turn = (seat + 1) % 4;
  if (game.trick.length < 4) return true;
  game.turn = game.trick.reduce((best, next) =>
    next.card[0] === best.card[0] && next.card > best.card ? next : best,
  ).seat;
  game.won[game.turn] += 1;
  [game.last, game.trick] = [game.trick, []];
  if (!game.hands[0].length) game.hands = dealt();
  return true;
}

/** @param {Toy} game @param {number} seat */
export function viewOf(game, seat) {
  const { moves, turn, hands, trick, last, won } = game;
  const players = SEATS.map((n) => ({
    seat: n,
    name: `player-${n}`,
    cards: hands[n].length,
    tricks: won[n],
  }));
  return { moves, seat, turn, hand: hands[seat], legal: playable(game, seat), trick, last, players };
}
