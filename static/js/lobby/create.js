import { leaveFor } from "../common/acting.js";
import { post } from "../common/api.js";
import { chosenPrices, chosenRoom, offerRoomForm, ticked } from "./room-form.js";
import { takeSeat } from "./seating.js";

function myPrice() {
  const { seat, table } = chosenPrices();
  return chosenRoom().payer === "owner" ? table : ticked("for-others") ? 0 : seat;
}

function priceInWords() {
  const [split, price] = [chosenRoom().payer === "split", myPrice()];
  if (split && ticked("for-others")) return "上桌的人各出各的";
  return price ? `${split ? "每人" : "共"} ${price} 张房卡` : "免费";
}

async function create() {
  const room = { ...chosenRoom(), watchers: ticked("watchers"), voice: ticked("voice"), cards: myPrice() };
  if (!ticked("for-others")) return takeSeat("rooms", room);
  const { code } = await post("rooms", { ...room, sit: false });
  return leaveFor(`/rooms#${code}`);
}

offerRoomForm(priceInWords, create);
