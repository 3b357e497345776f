/** A match's standings, drawn for the group chat: at the table, or later from the history. */

import { POSTER_WIDTH as WIDTH, createPoster } from "../common/poster.js";
import { openSheet } from "../common/sheet.js";
import { SITE_NAME } from "../common/site.js";

/**
 * @typedef {object} Scores
 * @property {string} game
 * @property {string | null} code null for a room that nobody joins by its code
 * @property {number} played
 * @property {string | number} at
 * @property {string | null} venue
 * @property {string | null} path of the score sheet
 * @property {{ id: number, nickname: string, total: number, hands?: number, wins?: number }[]} lines the best first
 */

const [MARGIN, ROW, LOGO, QR] = [40, 104, 96, 240];
const BEIJING_MS = 8 * 3600 * 1000;

/** @param {string | number} at */
const beijingTime = (at) => new Date(new Date(at).getTime() + BEIJING_MS).toISOString().slice(0, 16).replace("T", " ");

/** @param {Scores} scores */
export function openScorePicture({ game, code, played, at, venue, path, lines }) {
  const head = venue ? 260 : 210;
  const foot = head + lines.length * ROW;
  const { theme, write, box, logo, qrCode, shown } = createPoster(foot + (path ? QR + 2 * MARGIN : 110));
  const [sans, serif, gold, ink] = ["sans", "serif", "gold", "ink"].map(theme);
  const facts = [code && `房号 ${code}`, `打了 ${played} 局`, beijingTime(at)].filter(Boolean).join(" · ");

  logo(MARGIN, MARGIN, LOGO);
  if (venue) write(venue, WIDTH / 2, 62, `700 ${venue.length > 12 ? 28 : 36}px ${serif}`, "#fff", "center", WIDTH - 2 * (MARGIN + LOGO));
  write(game, WIDTH / 2, head - 125, `700 68px ${serif}`, gold, "center");
  write(facts, WIDTH / 2, head - 50, `28px ${sans}`, "#fff", "center");
  box(theme("paper"), MARGIN, head, WIDTH - 2 * MARGIN, lines.length * ROW);
  lines.forEach(({ id, nickname, total, hands, wins }, index) => {
    const [top, middle] = [head + index * ROW, head + (index + 0.5) * ROW];
    const place = lines.findIndex((line) => line.total === total) + 1;
    const winner = place === 1 && total > 0;
    const record = [id > 0 ? `ID ${id}` : "机器人", hands && `${hands} 局 ${wins} 胜`, winner && "大赢家"];
    if (winner) box(gold, MARGIN, top, WIDTH - 2 * MARGIN, ROW);
    if (index) box("rgba(0, 0, 0, 0.1)", MARGIN, top, WIDTH - 2 * MARGIN, 2);
    write(String(place), 90, middle, `700 42px ${serif}`, ink, "center");
    write(nickname, 140, middle - 16, `700 36px ${sans}`, ink, "left", 380);
    write(record.filter(Boolean).join(" · "), 140, middle + 26, `24px ${sans}`, "#574f40");
    const colour = total ? theme(total > 0 ? "red" : "green") : ink;
    write(total > 0 ? `+${total}` : `${total}`.replace("-", "−"), WIDTH - 70, middle, `700 50px ${sans}`, colour, "right");
  });
  const site = `${SITE_NAME} · ${location.host}`;
  if (path) {
    const [middle, room] = [foot + MARGIN + QR / 2, WIDTH - QR - 3 * MARGIN];
    write("长按识别，看每一局的得分", MARGIN, middle - 26, `700 32px ${sans}`, gold, "left", room);
    write(site, MARGIN, middle + 26, `26px ${sans}`, "#cfe3d8", "left", room);
    qrCode(path, WIDTH - MARGIN - QR, foot + MARGIN, QR);
  } else write(site, WIDTH / 2, foot + 55, `26px ${sans}`, "#cfe3d8", "center");

  const alt = [venue, facts, ...lines.map(({ nickname, total }) => `${nickname} ${total} 分`)].filter(Boolean).join("，");
  return openSheet({ title: "总成绩", content: shown(alt, `战绩-${code || game}`) });
}
