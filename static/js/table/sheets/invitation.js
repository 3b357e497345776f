import { el } from "../../common/dom.js";
import { openSheet } from "../../common/sheet.js";
import { toast } from "../../common/toast.js";
import { spaced } from "../lounge.js";
import { button } from "./parts.js";

/** @param {import("../types.js").Table} table */
export function invitationOf(table) {
  const { game, code, house_rules: rules, invitation_url: link } = table.data;
  const { hands, payer } = table.state().room;
  const terms = [`${hands} 局`, payer === "split" ? "房卡 AA" : "房主付房卡", ...rules];
  return { title: `来玩${game.name}，房号 ${code}`, text: terms.join("，"), link };
}

/** @param {HTMLTextAreaElement} field */
async function copy(field) {
  field.focus();
  field.setSelectionRange(0, field.value.length);
  // The clipboard API is missing over plain http and refused by some WebViews; the old command is not.
  if (document.execCommand("copy")) return true;
  return Boolean(navigator.clipboard) && navigator.clipboard.writeText(field.value).then(() => true, () => false);
}

/** @param {import("../types.js").Table} table */
export function openInvitation(table) {
  const { code } = table.data;
  const { title, text, link } = invitationOf(table);
  const field = el("textarea", { class: "invitation-text", readonly: true, rows: 4, "aria-label": "邀请的话" }, `${title}\n${link}\n${text}`);
  const scan = el(
    "div",
    { class: "invitation" },
    el("img", { src: `/r/${code}/qr.png`, alt: "加入房间的二维码" }),
    el("div", {}, el("p", { class: "muted" }, "扫一扫，或输入房号"), el("p", { class: "invitation-code" }, spaced(code))),
  );
  const onclick = async () => toast((await copy(field)) ? "已复制，去微信里粘贴给好友吧" : "请长按下面的文字复制");
  return openSheet({ title: "邀请好友", content: [scan, button("复制邀请", onclick, "primary wide"), field] });
}
