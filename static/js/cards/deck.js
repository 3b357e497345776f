/** The deck that this player chose. It holds on every page that shows cards. */

import { preference } from "./preference.js";
import { textZoom } from "./text-zoom.js";

export const largePrint = preference("large-print", textZoom() > 1.15);
export const fourColours = preference("four-colours", false);

export function applyDeck() {
  document.documentElement.classList.toggle("deck-large", largePrint.on);
  document.documentElement.classList.toggle("deck-four-colours", fourColours.on);
}
