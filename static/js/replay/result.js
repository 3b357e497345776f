import { cardRow } from "../cards/card.js";
import { el } from "../common/dom.js";
import { openSheet } from "../common/sheet.js";
import { reportLink } from "../reports/link.js";
import { signed } from "../table/seating.js";
import { score } from "../table/sheets/parts.js";
import { cutsAt } from "../table/stakes.js";

/**
 * @param {import("./types.js").Replay} replay
 * @param {string | undefined} support where a participant can complain of this hand
 */
export function openResult(replay, support) {
  const { result } = replay;
  const people = replay.seats.flatMap(({ id, nickname }, seat) => (id && seat !== replay.seat ? [{ id, nickname }] : []));
  const seats = result.names.map((name, seat) => {
    const coins = result.coins.length > 0 && `金币 ${signed(result.coins[seat])}`;
    const about = [result.roles[seat], result.notes[seat], coins, cutsAt(result, seat)].filter(Boolean).join(" · ");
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
      support !== undefined &&
        el(
          "p",
          { class: "row" },
          el("span", { class: "grow" }, el("a", { class: "link", href: support }, "这一局有问题？联系客服")),
          reportLink({ people, hand: result.hand_id }),
        ),
    ],
  });
}
