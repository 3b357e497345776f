/** A match's result: who won it, and where I came. */

import { shortened } from "../seating.js";
import { crown } from "./hero.js";
import { linesOf } from "./standings.js";

/**
 * @param {import("../../common/sheet.js").Sheet} sheet the one with the standings
 * @param {import("../types.js").Table} table
 */
export function crownMatch(sheet, table) {
  const lines = linesOf(table.state());
  const winners = lines.filter(({ place, total }) => place === 1 && total > 0);
  const me = lines.find(({ id }) => id === table.data.me) || null;
  if (me && me.total < 0) return crown(sheet, { score: me.total, words: `这场第 ${me.place} 名`, person: me, companions: [] });
  const person = me && winners.includes(me) ? me : winners[0];
  if (!person) return crown(sheet, { score: 0, words: "不分胜负", person: me, companions: [] });
  const companions = winners.filter((winner) => winner !== person);
  const words = person === me ? "我是大赢家" : `大赢家 ${companions.length ? `${winners.length} 人` : shortened(person.nickname)}`;
  crown(sheet, { score: person.total, words, person, companions });
}
