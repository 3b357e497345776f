import { cardRow } from "../../cards/card.js";
import { el } from "../../common/dom.js";
import { openSheet } from "../../common/sheet.js";

/**
 * The last trick, the kitty, or whatever else the game lets me look at again.
 * @param {import("../types.js").Table} table
 * @param {number} which
 */
export function openPeek(table, which) {
  const { label: title, rows } = table.game.peeks(table.state())[which];
  const exhibits = rows.map(({ label, cards, word, best }) =>
    el(
      "figure",
      { class: best ? "exhibit is-best" : "exhibit" },
      cards ? cardRow(cards) : el("span", { class: "exhibit-word" }, word),
      el("figcaption", {}, label, best && " · 最大"),
    ),
  );
  return openSheet({ title, content: el("div", { class: "exhibits" }, exhibits) });
}
