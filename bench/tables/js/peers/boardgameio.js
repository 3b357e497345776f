// boardgame.io with a player view, no undo, and its storage in memory: node boardgameio.js PORT
import { createRequire } from "node:module";

import { newGame, play, viewOf } from "./toy.js";

/** @typedef {{G: import("./toy.js").Toy, playerID: string}} Seen */

const load = createRequire(import.meta.url);
const { INVALID_MOVE } = load("boardgame.io/core");

const onTurn = (/** @type {Seen} */ { G }) => G.turn;
const move = (/** @type {Seen} */ { G, playerID }, /** @type {string} */ card) =>
  play(G, Number(playerID), card) ? undefined : INVALID_MOVE;

const game = {
  name: "toy",
  setup: newGame,
  disableUndo: true,
  moves: { play: { move, client: false } },
  turn: { minMoves: 1, maxMoves: 1, order: { first: onTurn, next: onTurn } },
  playerView: (/** @type {Seen} */ { G, playerID }) => viewOf(G, Number(playerID)),
};

const server = load("boardgame.io/server").Server({ games: [game], origins: [] });
server.run({ port: { host: "127.0.0.1", port: Number(process.argv[2]) } });
