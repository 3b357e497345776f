import { avatar } from "../common/avatar.js";

/**
 * Bots' names all begin alike, so a bot's picture is the last sign of its name.
 * @param {import("./types.js").Person} person
 */
export const faceOf = ({ id, nickname, avatar: url, bot }) =>
  avatar({ id: Math.abs(id), nickname: bot ? nickname.slice(-1) : nickname, avatar_url: url });
