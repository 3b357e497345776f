/** 举报: who, why, and a few words. The server attaches the room and the hand. */

import { onSubmit } from "../common/acting.js";
import { Refusal, post } from "../common/api.js";
import { el } from "../common/dom.js";
import { openSheet } from "../common/sheet.js";
import { toast } from "../common/toast.js";

/**
 * @typedef {object} Subject
 * @property {{ id: number, nickname: string }[]} people whom the player may choose from
 * @property {string} [room] its code
 * @property {string} [hand] its id
 * @property {string} [club] its code
 */

const STYLES = new URL("../../css/report.css", import.meta.url).href;
const REASONS = { cheating: "作弊、串通", abuse: "辱骂、骚扰", gambling: "赌博、买卖金币", nickname: "昵称或头像不当" };
const NOTE_LENGTH = 200;

/** @type {(legend: string, name: string, choices: [string | number, string][]) => HTMLElement} */
function question(legend, name, choices) {
  const options = choices.map(([value, words]) =>
    el("label", {}, el("input", { class: "visually-hidden", type: "radio", name, value }), el("bdi", { class: "choice" }, words)),
  );
  return el("fieldset", {}, el("legend", {}, legend), el("div", { class: "report-choices" }, options));
}

/** @param {Subject} subject */
export function openReport({ people, ...where }) {
  const only = people.length === 1 && people[0];
  const form = el(
    "form",
    { class: "report stack" },
    !only && question("举报谁", "player", people.map(({ id, nickname }) => [id, nickname])),
    question("什么问题", "reason", Object.entries(REASONS)),
    el("label", { class: "field" }, "说说经过（可以不写）", el("input", { name: "note", maxlength: NOTE_LENGTH, autocomplete: "off" })),
    el("p", { class: "muted small" }, "你们同桌的房间和牌局会自动附上。对方不会知道是谁举报的。"),
    el("p", { class: "error", role: "alert" }),
    el("button", { class: "button primary wide", type: "submit" }, "提交举报"),
  );
  onSubmit(form, async ({ player, reason, note }) => {
    if (!only && !player) throw new Refusal("invalid", "请选一下举报谁。", 400);
    if (!reason) throw new Refusal("invalid", "请选一下是什么问题。", 400);
    await post("reports", { player: only ? only.id : Number(player), reason, note, ...where });
    sheet.close();
    toast("收到了。核查以后，会在大厅告诉你结果。");
  });
  const title = only ? `举报 ${only.nickname}` : "举报";
  const sheet = openSheet({ title, content: [form, el("link", { rel: "stylesheet", href: STYLES })] });
  return sheet;
}
