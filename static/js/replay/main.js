/** The replay of a finished hand. */

import { el, find, findAll, pageData } from "../common/dom.js";
import { openSheet } from "../common/sheet.js";
import { loadGame } from "../games/load.js";
import { offerProof } from "./proof.js";
import { openResult } from "./result.js";
import { offerReview } from "./review.js";
import { offerSharing } from "./share.js";
import { createViewer } from "./viewer.js";

/** @type {import("./types.js").Replay} */
const replay = pageData("replay");

/** @param {import("./viewer.js").Viewer} viewer */
function chooseViewpoint(viewer) {
  const { seat, open } = viewer.viewpoint();
  /** @type {(label: string, chosen: boolean, change: { seat?: number, open?: boolean }) => HTMLElement} */
  const choice = (label, chosen, change) => {
    const onclick = () => {
      viewer.look(change);
      sheet.close();
    };
    return el("button", { "aria-pressed": String(chosen), onclick }, el("bdi", {}, label));
  };
  const sheet = openSheet({
    title: "怎么看",
    content: [
      el(
        "div",
        { class: "tabs" },
        choice("全部明牌", open, { open: true }),
        choice("只看一家", !open, { open: false }),
      ),
      el("h3", {}, "坐在谁的位置"),
      el(
        "div",
        { class: "viewpoints" },
        replay.seats.map((who, at) => choice(who.nickname, at === seat, { seat: at })),
      ),
    ],
  });
}

/** @param {import("../table/types.js").GameModule} game */
function start(game) {
  const viewer = createViewer(replay, game);
  find("#viewpoint").addEventListener("click", () => chooseViewpoint(viewer));
  find("#result").addEventListener("click", () => openResult(replay, find("#stage").dataset.support));
  offerProof(find("#proof"), replay, find("#stage").dataset.download);
  if (document.querySelector("#review")) {
    offerReview(find("#review"), replay, viewer);
    offerSharing(find("#share"), replay);
  }
  // The template disables them, so that a tap on a slow connection is not silently lost.
  for (const control of findAll("main :disabled")) control.removeAttribute("disabled");
}

loadGame(replay.room.family).then(start, () => (find("#caption").textContent = "没能载入牌桌，请刷新页面。"));
