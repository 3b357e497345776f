// The only address that the load ever goes to.
import { setTimeout as sleep } from "node:timers/promises";

import WebSocket from "ws";

import { run } from "./table.js";

const SITE = `${process.argv[4] === "https" ? "https" : "http"}://127.0.0.1:${Number(process.argv[3])}`;

/** @param {string} path @param {Record<string, string>} [headers] */
export function socketTo(path, headers) {
  return new WebSocket(SITE.replace("http", "ws") + path, {
    headers,
    origin: SITE,
    perMessageDeflate: false,
    skipUTF8Validation: true,
  });
}

/** @param {string} path @param {object} body @param {Record<string, string>} [headers] @returns {Promise<any>} */
export async function post(path, body, headers) {
  return (await replyTo(path, body, headers)).json();
}

/** @param {string} path @param {object} body @param {Record<string, string>} [headers] */
export async function replyTo(path, body, headers) {
  const request = {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "content-type": "application/json", ...headers },
  };
  const send = () => fetch(SITE + path, request);
  let reply = await send();
  // Asked to try again, a player does, less and less often.
  for (let tries = 1; reply.status === 503 && tries < 10; tries++) {
    run.tally.refusals += 1;
    await sleep(tries * 2000 * Math.random());
    reply = await send();
  }
  if (!reply.ok) throw new Error(`${path}: ${reply.status} ${await reply.text()}`);
  return reply;
}

/** @template T @param {T[]} choices */
export const anyOf = (choices) => choices[Math.floor(Math.random() * choices.length)];
