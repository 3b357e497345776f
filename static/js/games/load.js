/**
 * The browser's part of a family of games.
 * @param {string} family
 * @returns {Promise<import("../table/types.js").GameModule>}
 */
export const loadGame = (family) => import(`./${family}/index.js`);
