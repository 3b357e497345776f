/** What this browser remembers. Where storage is forbidden or full, it simply forgets. */

/**
 * @param {string} name
 * @returns {any} null if nothing was kept
 */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`paizhuo.${name}`) || "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`paizhuo.${name}`, JSON.stringify(value));
  } catch {
    // Nothing depends on it.
  }
}
