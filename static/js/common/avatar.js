import { el } from "./dom.js";

const HUES = 6;
// A flag, or one character with the marks, skin tones and joined emoji that belong to it.
const SIGN = /(?:[\u{1F1E6}-\u{1F1FF}]{2}|.(?:\u200D.|\p{M}|[\u{1F3FB}-\u{1F3FF}]|[\u{E0020}-\u{E007F}])*)/gu;

/** @type {Set<string>} pictures that did not load, so that a redraw does not ask for them again */
const expired = new Set();

/**
 * A text's signs as a reader counts them.
 * @param {string} text
 * @returns {string[]}
 */
export const signsOf = (text) => text.match(SIGN) || [];

/**
 * A player's picture, or the first sign of their nickname. The `avatar` template tag draws the same.
 * @param {{ id?: number | null, nickname: string, avatar_url?: string }} player
 */
export function avatar({ id, nickname, avatar_url: url }) {
  const face = signsOf(nickname)[0];
  return el("span", { class: "avatar", "data-hue": (id || 0) % HUES, "aria-hidden": "true" }, face, picture(url));
}

/**
 * It lies over the face, and gives way to it: WeChat's address expires when its owner changes the picture.
 * @param {string} [url]
 */
function picture(url) {
  if (!url || expired.has(url)) return null;
  const image = el("img", { class: "avatar-picture", src: url, alt: "", referrerpolicy: "no-referrer" });
  image.addEventListener("error", () => {
    expired.add(url);
    image.remove();
  });
  return image;
}
