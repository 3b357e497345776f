import { avatar } from "../common/avatar.js";

/**
 * @param {import("./types.js").Person} person
 * @param {import("../common/avatar.js").Mood} [mood]
 */
export const faceOf = (person, mood) => avatar({ ...person, avatar_url: person.avatar }, mood);

/**
 * @param {number} score
 * @returns {import("../common/avatar.js").Mood}
 */
export const moodAt = (score) => (score > 0 ? "glad" : score < 0 ? "glum" : "");
