import { el } from "../../common/dom.js";
import { openSheet } from "../../common/sheet.js";
import { toast } from "../../common/toast.js";
import { isEmoji } from "../announcer.js";
import { chatter } from "../preferences.js";
import { toggle } from "./toggle.js";

const PAUSE_MS = 3000;
let saidAt = -Infinity;

/** @param {import("../types.js").Table} table */
export function openChat(table) {
  /** @param {string} id */
  function say(id) {
    if (performance.now() - saidAt < PAUSE_MS) return toast("说得太快了，歇一下");
    saidAt = performance.now();
    sheet.close();
    table.say(id);
  }

  /** @type {(look: string, wanted: (text: string) => boolean) => HTMLElement} */
  const group = (look, wanted) =>
    el(
      "div",
      { class: look },
      table.data.phrases.filter(({ text }) => wanted(text)).map(({ id, text }) => el("button", { onclick: () => say(id) }, text)),
    );
  const content = [group("emoji", isEmoji), group("phrases", (text) => !isEmoji(text)), toggle("显示别人的话", chatter), ...(table.voices ? table.voices.switches() : [])];
  const sheet = openSheet({ title: "聊天", content });
  return sheet;
}
