import { cardRow } from "../cards/card.js";
import { el } from "../common/dom.js";
import { openSheet } from "../common/sheet.js";
import { signed } from "../table/seating.js";
import { score } from "../table/sheets/parts.js";

/**
 * @param {import("./types.js").Replay} replay
 * @param {string | undefined} support where a participant can complain of this hand
 */
export function openResult({ result }, support) {
  const seats = result.names.map((name, seat) => {
    const coins = result.coins.length > 0 && `金币 ${signed(result.coins[seat])}`;
    const tax = result.taxes[seat] > 0 && `已扣税 ${result.taxes[seat]}`;
    const about = [result.roles[seat], result.notes[seat], coins, tax].filter(Boolean).join(" · ");
    return el(
      "li",
      { class: "row" },
      el("span", { class: "grow" }, el("bdi", {}, name), " ", el("small", { class: "muted" }, about)),
      score(result.scores[seat]),
    );
  });
  const exhibits = result.exhibits.map(({ label, cards }) =>
    el("li", { class: "row" }, el("span", { class: "grow" }, label), cardRow(cards)),
  );
  openSheet({
    title: result.headline,
    content: [
      el("p", { class: "muted" }, result.summary),
      result.arithmetic.length > 0 &&
        el(
          "div",
          { class: "well" },
          result.arithmetic.map((line) => el("p", {}, line)),
        ),
      el("ul", { class: "list replay-scores", tabindex: 0, "aria-label": "各家得分" }, seats, exhibits),
      support !== undefined && el("a", { class: "link", href: support }, "这一局有问题？联系客服"),
    ],
  });
}
