/**
 * The court of a Shanxi opera, and the jester. The origin is the middle of the face.
 * A layer is a paint (a class in cards.css), a path, and whether the path is repeated in mirror image.
 * @typedef {[paint: string, path: string, mirrored?: boolean]} Layer
 */

/** @type {(x: number, y: number, radius: number) => string} */
const dot = (x, y, radius) => `M${x} ${y - radius}a${radius} ${radius} 0 1 0 .01 0z`;

/** @type {Layer[]} */
const ROBE = [
  ["suit", "M-31 64V46q1-17 21-23h20q20 6 21 23v13q0 5-5 5z"],
  ["skin", "M-7 10H7v14L0 34l-7-10z"],
];

/** @type {Layer[]} */
const FACE = [
  ["skin", "M-15-14h30V0C15 11 8 19 0 19S-15 11-15 0z"],
  ["blush", dot(9, 6, 3.6), true],
  ["ink", dot(6.5, 0, 1.7), true],
  ["line", "M0 2v4"],
];

/** @type {Layer[]} */
const JACK = [
  ...ROBE,
  ["paper", "M-7 20 0 32l7-12 5 3L0 42l-12-19z"],
  ["gold", "M-12 46h24v18h-24z"],
  ["jade", dot(0, 55, 5)],
  ["gold-line", "M22 32q-4 14-2 30", true],
  ...FACE,
  ["line", "M3-5.5 11-7", true],
  ["line", "M-4 11q4 3 8 0"],
  ["ink", "M-11-24v-9q0-9 11-9t11 9v9z"],
  ["ink", "M13-25q5-1 9-5 6-1 6 4.5t-6 4.5q-4-2-9-1z", true],
  ["ink", "M-16-3v-14q0-12 16-12t16 12v14l-3-8h-26z"],
  ["gold", "M-16-16h32v4h-32z"],
  ["jade", dot(0, -18, 4.5)],
];

/** @type {Layer[]} */
const QUEEN = [
  ["ink", "M-19-12q0-14 19-14t19 14l2 40h-42z"],
  ...ROBE,
  ["gold", "M0 32 9 22q13 3 19 12-1 9-10 7 0 10-10 8-2 7-8 9z", true],
  ["jade", dot(0, 44, 4.5)],
  ["suit", dot(14, 33, 2.5), true],
  ...FACE,
  ["line", "M3.5-4.5q4-3 7.5 0", true],
  ["red", "M-4 11.5q2-3 4-1 2-2 4 1-4 5-8 0z"],
  ["ink", "M0-19q-2 10 13 12l3 9 1-21z", true],
  ["gold", "M-.2-46q7 6 6 15l10-8q3 7-1 13l11-3q-1 10-9 15-7-5-17-5z", true],
  ["red", dot(0, -27, 4)],
  ["jade", dot(11, -23, 2.5), true],
  ["gold-line", "M23-20V8", true],
  ["red", dot(23, 10, 3), true],
];

/** @type {Layer[]} */
const KING = [
  ...ROBE,
  ["gold", "M9 22l8 3L7 64H0z", true],
  ["gold", dot(22, 45, 5.5), true],
  ["suit", dot(22, 45, 2.2), true],
  ...FACE,
  ["ink", "M2.5-4 12-9l.5 3.5z", true],
  ["ink", "M-.2 7Q9 6 13 13l2-9q3 28-15.2 45z", true],
  ["red", "M-4 13h8q-4 5-8 0z"],
  ["gold", "M-16-10-11-38h22l5 28q-16-4-32 0z"],
  ["suit", "M-15-18q15-4 30 0l.8 4q-16-4-31.6 0z"],
  ["jade", dot(0, -27, 4)],
  ["ink", "M-23-44h46l3 7h-52z"],
  ["beads", "M18.5-34v20M24-34v26", true],
];

/** @type {Layer[]} */
const JESTER = [
  ...ROBE,
  ["motley", "M0 23h10q20 6 21 23v13q0 5-5 5H0z"],
  ["gold", "M-.2 18H10l17 13-12 2 2 14-11-6-6.2 12z", true],
  ["suit", dot(0, 57, 3)],
  ...FACE,
  ["line", "M3-5q3.5-3.5 7.5 0", true],
  ["ink", "M-8 9q8 3 16 0-2 7-8 7t-8-7z"],
  ["suit", dot(0, 5, 3.2)],
  ["motley", "M-9-16Q-10-42 6-53 3-36 9-16z"],
  ["suit", "M-.2-14Q4-38 19-37q9 2 10 17-6-8-11-4-3 4-2 12z", true],
  ["gold", "M-17-16q17-6 34 0v7q-17-6-34 0z"],
  ["gold", dot(28, -17, 3.8), true],
  ["gold", dot(7, -54, 3.8)],
];

/** @type {Record<string, Layer[]>} */
export const FIGURES = { J: JACK, Q: QUEEN, K: KING, BJ: JESTER, RJ: JESTER };
