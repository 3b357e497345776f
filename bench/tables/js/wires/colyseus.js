import { anyOf, post, socketTo } from "../net.js";
import { SEATS } from "../table.js";

const [JOINED, BYTES] = [10, 17];
const MOVE = Buffer.from([BYTES, 0xa1, ...Buffer.from("m")]); // the message's type, in MessagePack

/** @type {import("../table.js").Wire} */
export async function seat(table) {
  let roomId = "";
  for (const number of SEATS) {
    // A reservation soon lapses, so these clients connect at once.
    const { room, sessionId } = await post(`/matchmake/${roomId ? `joinById/${roomId}` : "create/toy"}`, {
      seat: number,
    });
    roomId = room.roomId;
    const socket = socketTo(`/${room.processId}/${roomId}?sessionId=${sessionId}`);
    socket.on("message", (/** @type {Buffer} */ data) => {
      if (data[0] === JOINED) socket.send(Buffer.from([JOINED]));
      if (data[0] !== BYTES) return;
      const view = JSON.parse(data.toString("utf8", MOVE.length));
      const send = () => socket.send(Buffer.concat([MOVE, Buffer.from(JSON.stringify(anyOf(view.legal)))]));
      table.see(number, {
        version: view.moves,
        bytes: data.length,
        play: view.legal.length ? send : undefined,
      });
    });
  }
  return () => {};
}
