/** A link to the replay for people who did not play it. */

import { act } from "../common/acting.js";
import { request } from "../common/api.js";
import { copy } from "../common/clipboard.js";
import { el, fill } from "../common/dom.js";
import { openSheet } from "../common/sheet.js";
import { toast } from "../common/toast.js";

/** @param {HTMLElement} button @param {import("./types.js").Replay} replay */
export function offerSharing(button, replay) {
  const body = el("div", { class: "stack", tabindex: -1 });

  /** @param {string} method */
  async function call(method) {
    const { url } = await request(method, `hands/${replay.hand_id}/share`);
    fill(body, url ? withLink(url) : withoutLink());
    body.focus();
    if (method === "DELETE") toast("链接已收回，别人打不开了");
  }

  /** @type {(label: string, look: string, method: string) => HTMLElement} */
  const key = (label, look, method) =>
    el(
      "button",
      { class: `button ${look}`, onclick: (event) => act(event.target, () => call(method)) },
      label,
    );

  const withoutLink = () => [
    el(
      "p",
      {},
      "现在只有打了这一局的人能看。生成链接以后，拿到链接的人都能看到各家的昵称、牌和得分，看不到房号、金币和你的复盘。",
    ),
    key("生成链接", "primary wide", "POST"),
  ];

  /** @param {string} url */
  const withLink = (url) => [
    el("p", {}, "把链接发给朋友，不用登录就能看。你随时可以收回。"),
    el("p", { class: "well share-link" }, url),
    el(
      "div",
      { class: "actions" },
      key("收回链接", "small", "DELETE"),
      el("button", { class: "button small primary", onclick: () => copy(url, "链接已复制") }, "复制链接"),
    ),
  ];

  button.addEventListener("click", () =>
    act(button, async () => {
      await call("GET");
      openSheet({ title: "分享回放", content: body });
    }),
  );
}
