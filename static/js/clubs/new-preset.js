import { leaveFor } from "../common/acting.js";
import { post } from "../common/api.js";
import { pageData } from "../common/dom.js";
import { chosenPrices, chosenRoom, offerRoomForm, ticked } from "../lobby/room-form.js";

/** @type {import("./types.js").Club} */
const club = pageData("club");

function priceInWords() {
  const { seat, table } = chosenPrices();
  if (!seat) return "免费";
  return chosenRoom().payer === "split" ? `每人 ${seat} 张房卡` : `每桌 ${table} 张房卡`;
}

offerRoomForm(priceInWords, async () => {
  await post(`clubs/${club.code}/presets`, { ...chosenRoom(), watchers: ticked("watchers"), voice: ticked("voice") });
  return leaveFor(club.path);
});
