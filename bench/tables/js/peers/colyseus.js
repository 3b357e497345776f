// Colyseus with its defaults, sending each seat a JSON view: node colyseus.js PORT
import { createRequire } from "node:module";

import { newGame, play, viewOf } from "./toy.js";

/** @typedef {{userData: number, sendBytes: (type: string, bytes: Buffer) => void}} Client */

const load = createRequire(import.meta.url);
const { Room, Server } = load("@colyseus/core");
const { WebSocketTransport } = load("@colyseus/ws-transport");

class ToyRoom extends Room {
  game = newGame();

  onCreate() {
    this.onMessage("m", (/** @type {Client} */ client, /** @type {Buffer} */ card) => {
      if (play(this.game, client.userData, JSON.parse(card.toString())))
        this.clients.forEach(this.show, this);
    });
  }

  /** @param {Client} client @param {{seat: number}} options */
  onJoin(client, { seat }) {
    client.userData = seat;
    this.show(client);
  }

  /** @param {Client} client */
  show(client) {
    client.sendBytes("v", Buffer.from(JSON.stringify(viewOf(this.game, client.userData))));
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("toy", ToyRoom);
server.listen(Number(process.argv[2]), "127.0.0.1");
