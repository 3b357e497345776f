/** The day's result, drawn for the group chat. It has no card and no score, which would hint at the cards. */

import { POSTER_WIDTH as WIDTH, createPoster } from "../common/poster.js";
import { openSheet } from "../common/sheet.js";
import { SITE_NAME } from "../common/site.js";

const [MARGIN, HEAD, BODY, QR, TALLEST] = [40, 210, 560, 240, 130];

/** @param {{ progress: import("./types.js").Progress, name: string, nickname: string, query: string }} day */
export function openPicture({ progress, name, nickname, query }) {
  const foot = HEAD + BODY;
  const { theme, write, box, logo, qrCode, shown } = createPoster(foot + QR + 2 * MARGIN);
  const [sans, serif, gold, ink, red] = ["sans", "serif", "gold", "ink", "red"].map(theme);
  const { day, percent, place, players, streak, results } = progress;
  const headline = percent === null ? "第一个打完" : `超过 ${percent}% 的牌友`;
  const standing = [`${players} 人里第 ${place} 名`, streak > 1 && `连续 ${streak} 天`].filter(Boolean).join(" · ");

  logo(MARGIN, MARGIN, 96);
  write("每日复式", WIDTH / 2, 85, `700 68px ${serif}`, gold, "center");
  write(`${name} · ${day}`, WIDTH / 2, 160, `30px ${sans}`, "#fff", "center");
  box(theme("paper"), MARGIN, HEAD, WIDTH - 2 * MARGIN, BODY);
  write(nickname, WIDTH / 2, HEAD + 60, `700 40px ${sans}`, ink, "center", WIDTH - 4 * MARGIN);
  write(headline, WIDTH / 2, HEAD + 145, `700 64px ${sans}`, red, "center");
  write(standing, WIDTH / 2, HEAD + 225, `32px ${sans}`, ink, "center");
  results.forEach((result, index) => {
    const [middle, base] = [2 * MARGIN + ((WIDTH - 4 * MARGIN) * (index + 0.5)) / results.length, foot - 85];
    const height = 4 + (TALLEST * (result.percent || 0)) / 100;
    box(theme("green"), middle - 42, base - height, 84, height);
    write(result.percent === null ? "待比" : `${Math.round(result.percent)}%`, middle, base - height - 26, `700 32px ${sans}`, ink, "center");
    write(`第 ${result.number} 副`, middle, base + 38, `28px ${sans}`, ink, "center");
  });
  const [middle, room] = [foot + MARGIN + QR / 2, WIDTH - QR - 3 * MARGIN];
  write(`同样 ${results.length} 副牌，你来试试`, MARGIN, middle - 50, `700 36px ${sans}`, gold, "left", room);
  write("长按识别二维码", MARGIN, middle + 4, `28px ${sans}`, "#fff", "left", room);
  write(`${SITE_NAME} · ${location.host}`, MARGIN, middle + 52, `26px ${sans}`, "#cfe3d8", "left", room);
  qrCode(`/daily?${query}`, WIDTH - MARGIN - QR, foot + MARGIN, QR);

  openSheet({ title: "晒到群里", content: shown(`${nickname}，${day} ${name}，${headline}，${standing}`, `每日复式-${day}`) });
}
