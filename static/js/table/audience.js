/** Who is watching: their number in the bar, and their names on a tap. */

import { el, fill, find } from "../common/dom.js";
import { openSheet } from "../common/sheet.js";
import { faceOf } from "./face.js";

/** @typedef {{ id: number, nickname: string, avatar: string }} Watcher */

/** @param {number} me */
export function createAudience(me) {
  const list = el("ul", { class: "list" });
  const note = el("p", { class: "muted small" }, "观战的人看不到任何人的手牌。");
  const count = el("span");
  const open = () => openSheet({ title: "谁在观战", content: [list, note] });
  const button = el("button", { class: "audience", hidden: true, onclick: open }, count);
  find(".bar").append(button);

  /** @param {Watcher} watcher */
  const row = (watcher) =>
    el("li", { class: "row" }, faceOf({ ...watcher, bot: null }), el("bdi", { class: "grow ellipsis" }, watcher.nickname), watcher.id === me && "我");

  /** @param {Watcher[]} watchers */
  return function show(watchers) {
    button.hidden = !watchers.length;
    fill(count, `观战 ${watchers.length}`);
    fill(list, watchers.length ? watchers.map(row) : el("li", { class: "empty" }, "现在没有人观战"));
  };
}
