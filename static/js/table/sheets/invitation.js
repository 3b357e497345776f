import { el } from "../../common/dom.js";
import { toast } from "../../common/toast.js";
import { openInviting } from "../../lobby/inviting.js";
import * as requests from "../requests.js";
import { button } from "./parts.js";

/** @typedef {import("../types.js").Table} Table */

/** @param {Table} table */
export function invitationOf(table) {
  const { game, code, house_rules: rules, invitation_url: link } = table.data;
  const { hands, payer } = table.state().room;
  const terms = [`${hands} 局`, payer === "split" ? "房卡 AA" : "房主付房卡", ...rules];
  return { title: `来玩${game.name}，房号 ${code}`, text: terms.join("，"), link };
}

/**
 * For the host: a row for each person who was removed, to let them in again.
 * @param {Table} table
 */
export function readmissions(table) {
  const { lounge, room, seat } = table.state();
  return (lounge && room.host === seat ? lounge.removed : []).map(({ id, nickname }) => {
    async function allow() {
      if (await table.send(requests.readmit(id))) return;
      row.remove();
      toast(`${nickname}可以再进来了`);
    }
    const row = el("div", { class: "row" }, el("p", { class: "grow" }, el("bdi", {}, nickname), "被请出过"), button("允许再进", allow, "small"));
    return row;
  });
}

/** @param {Table} table */
export const openInvitation = (table) => openInviting({ code: table.data.code, ...invitationOf(table) }, readmissions(table));
