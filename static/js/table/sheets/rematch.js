/** 再来一场. The room's sockets are closed by now, so the page asks what the others have done. */

import { act } from "../../common/acting.js";
import { get, post } from "../../common/api.js";
import { el, fill } from "../../common/dom.js";
import { takeSeat } from "../../lobby/seating.js";
import { priced, showRefusal } from "../../lobby/shop.js";
import { button } from "./parts.js";

/** @typedef {{ id: number, nickname: string }} Somebody */
/** @typedef {{ cards: number, opened: boolean, treat: boolean, owner: Somebody | null, eager: Somebody[] }} Offer */

const ASK_EVERY_MS = 2000;
const ASKINGS = 300;

/**
 * @param {import("../types.js").TableData} data
 * @param {HTMLElement} leave the way out, which shares the row
 */
export function rematchControls({ code, me, format }, leave) {
  const news = el("p", { class: "muted rematch-news", role: "status" });
  const row = el("div", { class: "actions" }, leave);
  let [shown, asked, followed] = ["", 0, false];

  /** @param {number} cards */
  const sit = (cards) => takeSeat(`rooms/${code}/again`, { cards });
  const want = async () => show(await post(`rooms/${code}/want-again`));

  /** @type {(label: import("../types.js").Child, work: () => Promise<unknown>, look?: string) => HTMLElement} */
  function control(label, work, look) {
    const made = button(label, () => act(made, work, showRefusal), look);
    return made;
  }

  /** @param {Offer} offer */
  function show(offer) {
    if (shown === JSON.stringify(offer)) return;
    shown = JSON.stringify(offer);
    const { cards, opened, treat, owner, eager } = offer;
    const waiting = eager.some(({ id }) => id === me);
    const others = eager.filter(({ id }) => id !== me).map(({ nickname }) => nickname);
    const awaited = owner ? owner.nickname : "别人";
    const status = opened ? "新的一桌开好了" : waiting && `等${awaited}开房，开好就带你进去`;
    fill(news, [others.length > 0 && `${others.join("、")}想再来一场`, status].filter(Boolean).join("；"));

    const again = control(priced("再来一场", cards), () => sit(cards), "primary");
    if (treat && !(owner && owner.id === me)) {
      const wait = waiting ? el("button", { class: "button", disabled: true }, "等开房") : control("再来一场", want, "primary");
      fill(row, leave, control(priced("我来请客", cards), () => sit(cards)), wait);
    } else {
      fill(row, leave, again);
    }
    if (opened && waiting && !cards && !followed) {
      followed = true;
      again.click();
    }
  }

  async function ask() {
    if (!document.hidden) await get(`rooms/${code}/again`).then(show, () => {});
    if (++asked < ASKINGS || !shown) setTimeout(ask, ASK_EVERY_MS);
  }

  if (format.by_invitation) ask();
  else show({ cards: 0, opened: false, treat: false, owner: null, eager: [] });
  return [news, row];
}
