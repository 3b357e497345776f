/** What GET daily sends. */

/**
 * @typedef {{ score: number, players: number }} Bar
 * @typedef {{ number: number, hand_id: string, score: number, percent: number | null, par: number, spread: Bar[] }} DealResult
 *
 * @typedef {object} Progress
 * @property {string} day
 * @property {string} game
 * @property {number} deals
 * @property {string} commitment
 * @property {{ secret: string, candidates: number[] } | null} disclosure
 * @property {DealResult[]} results
 * @property {number | null} percent
 * @property {number | null} place
 * @property {number} players
 * @property {number} streak
 */

export {};
