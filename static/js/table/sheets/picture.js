/** The standings, drawn for the group chat. */

import { signsOf } from "../../common/avatar.js";
import { SITE_LOGO, SITE_NAME } from "../../common/site.js";
import { signed } from "../seating.js";

const [WIDTH, MARGIN, HEAD, ROW, FOOT, LOGO] = [750, 40, 210, 104, 110, 96];

/**
 * @param {string} gameName
 * @param {import("../types.js").Room} room
 * @param {import("./standings.js").Line[]} lines
 * @returns {string} a PNG's data address
 */
export function standingsPicture(gameName, room, lines) {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEAD + lines.length * ROW + FOOT });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const theme = getComputedStyle(document.documentElement);
  const [sans, serif, gold, paper, ink, red, green, felt] = ["sans", "serif", "gold", "paper", "ink", "red", "green", "felt"].map(
    (name) => theme.getPropertyValue(`--${name}`),
  );

  /** @type {(text: string, x: number, y: number, font: string, colour: string, align?: CanvasTextAlign, room?: number) => void} */
  function write(text, x, y, font, colour, align = "left", room = WIDTH) {
    Object.assign(pen, { font, fillStyle: colour, textAlign: align, textBaseline: "middle" });
    const signs = signsOf(text);
    while (pen.measureText(signs.join("")).width > room) signs.splice(-2, 2, "…");
    pen.fillText(signs.join(""), x, y);
  }

  /** @type {(colour: string, x: number, y: number, width: number, height: number) => void} */
  function box(colour, x, y, width, height) {
    pen.fillStyle = colour;
    pen.fillRect(x, y, width, height);
  }

  box(felt, 0, 0, WIDTH, canvas.height);
  if (SITE_LOGO && SITE_LOGO.complete && SITE_LOGO.naturalWidth) pen.drawImage(SITE_LOGO, MARGIN, MARGIN, LOGO, LOGO);
  write(gameName, WIDTH / 2, 85, `700 68px ${serif}`, gold, "center");
  const where = room.kind === "practice" ? "练习" : `房号 ${room.code}`;
  write(`${where} · 打了 ${room.played} 局`, WIDTH / 2, 160, `30px ${sans}`, "#fff", "center");
  box(paper, MARGIN, HEAD, WIDTH - 2 * MARGIN, lines.length * ROW);
  lines.forEach(({ place, nickname, record, total }, index) => {
    const [top, middle] = [HEAD + index * ROW, HEAD + (index + 0.5) * ROW];
    const winner = place === 1 && total > 0;
    if (winner) box(gold, MARGIN, top, WIDTH - 2 * MARGIN, ROW);
    if (index) box("rgba(0, 0, 0, 0.1)", MARGIN, top, WIDTH - 2 * MARGIN, 2);
    write(String(place), 90, middle, `700 42px ${serif}`, ink, "center");
    write(nickname, 140, middle - (record ? 16 : 0), `700 36px ${sans}`, ink, "left", 380);
    write(winner && record ? `大赢家 · ${record}` : record, 140, middle + 26, `24px ${sans}`, "#574f40");
    write(signed(total), WIDTH - 70, middle, `700 50px ${sans}`, total > 0 ? red : total < 0 ? green : ink, "right");
  });
  write(`${SITE_NAME} · ${location.host}`, WIDTH / 2, canvas.height - FOOT / 2, `26px ${sans}`, "#cfe3d8", "center", WIDTH - MARGIN);
  return canvas.toDataURL("image/png");
}
