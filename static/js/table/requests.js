/** Everything that a player can ask of the table: its frame, how to tell that it is done, and how it will look. */

import { inHand, playerAt } from "./seating.js";

/** @typedef {import("./types.js").State} State */
/** @typedef {import("./types.js").Action} Action */
/** @typedef {import("./outbox.js").Request} Request */

/** @type {(state: State, changes: Partial<import("./types.js").Player>) => State} */
const withMe = (state, changes) => ({
  ...state,
  seats: state.seats.map((sitter, seat) => (sitter && seat === state.seat ? { ...sitter, ...changes } : sitter)),
});

/** @param {Action} action */
const spelling = ({ type, value, suit, cards = [] }) => [type, value, suit, ...[...cards].sort()].join();

/** @type {(state: State, action: Action) => boolean} */
export const isLegal = (state, action) =>
  state.legal.some((legal) =>
    legal.count ? legal.type === action.type && legal.count === (action.cards || []).length : spelling(legal) === spelling(action),
  );

/**
 * An action that is not among the legal ones is sent too, since the server's refusal says why.
 * @type {(state: State, action: Action, automatic?: boolean) => Request}
 */
export const act = (state, action, automatic = false) => ({
  frame: { type: "act", hand_id: state.hand_id, step: state.step, action, ...(automatic && { automatic }) },
  done: (later) => later.hand_id !== state.hand_id || later.step !== state.step,
  foresee(now) {
    if (!isLegal(state, action)) return now;
    const gone = action.type === "play" || action.type === "bury" ? action.cards || [] : [];
    return { ...now, sent: action, turn: null, legal: [], hand: (now.hand || []).filter((card) => !gone.includes(card)) };
  },
});

/** @param {State} state */
export function isReady(state) {
  const me = playerAt(state, state.seat);
  return Boolean(me && me.ready) && state.waiting_for !== "wake";
}

/** @type {(state: State, entropy: string) => Request} */
export const ready = (state, entropy) => ({
  frame: { type: "ready", entropy },
  done: (later) => later.phase !== "waiting" || later.commitment !== state.commitment || isReady(later),
  foresee: (now) => withMe(now, { ready: true }),
});

/** @type {(on: boolean) => Request} */
export const auto = (on) => ({
  frame: { type: "auto", on },
  done: (later) => (playerAt(later, later.seat) || { auto: on }).auto === on,
  foresee: (now) => withMe(now, { auto: on }),
});

/** @type {(state: State, points: number) => Request} */
export const flee = (state, points) => ({
  frame: { type: "flee", hand_id: state.hand_id, points },
  done: (later) => later.hand_id !== state.hand_id,
});

/** @type {() => Request} */
export const leave = () => ({ frame: { type: "leave" }, done: (later) => later.phase === "closed" });

/** @type {(seat: number, level: string, cards?: number) => Request} */
export const addBot = (seat, level, cards = 0) => ({
  frame: { type: "add_bot", seat, level, cards },
  done: (later) => playerAt(later, seat) !== null,
  foresee(now) {
    const bot = { id: -1, nickname: "机器人", avatar: "", bot: level, points: 0, total: 0, ready: true, online: true, auto: false };
    return { ...now, seats: now.seats.map((sitter, place) => (place === seat ? bot : sitter)) };
  },
});

/** @type {(state: State, seat: number) => Request} */
export function remove(state, seat) {
  const idAt = (/** @type {State} */ at) => (playerAt(at, seat) || { id: null }).id;
  return { frame: { type: "remove", seat, id: idAt(state) }, done: (later) => !later.seats[seat] || idAt(later) !== idAt(state) };
}

/** @type {(id: number) => Request} */
export const readmit = (id) => ({
  frame: { type: "readmit", id },
  done: ({ lounge }) => !lounge || lounge.removed.every((person) => person.id !== id),
});

/** @type {(cards: number) => Request} */
export const pay = (cards) => ({ frame: { type: "pay", cards }, done: ({ lounge }) => !lounge || !lounge.unpaid });

/** @type {(state: State, motion: string) => Request} */
export const propose = (state, motion) => ({
  frame: { type: "propose", motion },
  done: (later) => later.seq > state.seq && (Boolean(later.vote || later.paused_ms) || !inHand(later)),
});

/** @type {(agree: boolean) => Request} */
export const vote = (agree) => ({
  frame: { type: "vote", agree },
  done: (later) => !later.vote || later.vote.agreed.includes(later.seat),
  foresee: (now) => ({ ...now, vote: agree && now.vote ? { ...now.vote, agreed: [...now.vote.agreed, now.seat] } : null }),
});

/** @type {() => Request} */
export const resume = () => ({ frame: { type: "resume" }, done: (later) => later.paused_ms === null });

/** @type {(state: State, phrase: string) => Request} */
export const say = (state, phrase) => ({ frame: { type: "say", phrase }, done: (later) => later.seq > state.seq });
