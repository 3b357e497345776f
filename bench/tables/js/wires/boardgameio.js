// Socket.IO's framing, spoken directly so that the generator stays light.
import { anyOf, socketTo } from "../net.js";
import { SEATS } from "../table.js";

const EVENT = "42/toy,";

/** @type {import("../table.js").Wire} */
export async function seat(table) {
  const match = `match-${table.id}`;
  return () =>
    SEATS.forEach((number) => {
      const playerID = String(number);
      const socket = socketTo("/socket.io/?EIO=4&transport=websocket");
      const emit = (/** @type {unknown[]} */ ...event) => socket.send(EVENT + JSON.stringify(event));
      socket.on("message", (data) => {
        const text = data.toString();
        if (text === "2") return socket.send("3");
        if (text.startsWith("0")) return socket.send("40/toy,");
        if (text.startsWith("40")) return emit("sync", match, playerID, null, SEATS.length);
        const [name, , body] = JSON.parse(text.slice(EVENT.length));
        if (name !== "sync" && name !== "update") return undefined;
        const { G, _stateID } = name === "sync" ? body.state : body;
        const move = () => ({
          type: "MAKE_MOVE",
          payload: { type: "play", args: [anyOf(G.legal)], playerID },
        });
        const play = G.legal.length ? () => emit("update", move(), _stateID, match, playerID) : undefined;
        return table.see(number, { version: G.moves, bytes: text.length, play });
      });
    });
}
