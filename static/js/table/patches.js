/** Adding a patch to the state before it (docs/socket.md). */

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * RFC 7386 on a copy, except that a null stays, as it does in a whole state.
 * @param {any} before
 * @param {any} patch
 */
function merged(before, patch) {
  if (!isObject(patch) || !isObject(before)) return patch;
  const after = { ...before };
  for (const name of Object.keys(patch)) after[name] = merged(before[name], patch[name]);
  return after;
}

/**
 * With `avatars_once`, a patch leaves out the avatars of those who were seated before it.
 * @param {any[]} people
 * @param {any[]} seated
 */
function withAvatars(people, seated) {
  return people.map((person) => {
    const known = person && person.id && seated.find((other) => other && other.id === person.id);
    return known ? { avatar: known.avatar, ...person } : person;
  });
}

/**
 * @param {any} state
 * @param {any} patch
 * @param {number} elapsed milliseconds between the two, for which a countdown that it does not mention has run
 */
export function patched(state, patch, elapsed) {
  const runOn = (/** @type {number | null} */ ms) => ms && Math.max(0, ms - elapsed);
  const countdowns = {
    remaining_ms: runOn(state.remaining_ms),
    closes_in_ms: runOn(state.closes_in_ms),
    paused_ms: runOn(state.paused_ms),
    absent_ms: state.absent_ms && state.absent_ms.map(runOn),
    vote: state.vote && { ...state.vote, remaining_ms: runOn(state.vote.remaining_ms) },
  };
  const after = merged({ ...state, ...countdowns }, patch);
  for (const name of ["seats", "standings"]) {
    if (patch[name]) after[name] = withAvatars(patch[name], state.seats);
  }
  return after;
}
