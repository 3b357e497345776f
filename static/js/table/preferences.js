import { preference } from "../cards/preference.js";

export const sounds = preference("sounds", true);
export const voice = preference("voice", true);
export const chatter = preference("chatter", true);
export const tips = preference("tips", true);
export const forcedMoves = preference("forced-moves", true);
export const tapToPlay = preference("tap-to-play", false);
