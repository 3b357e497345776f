import { offerSignIn } from "../accounts/sign-in.js";
import { onSubmit } from "../common/acting.js";
import { Refusal, get } from "../common/api.js";
import { find } from "../common/dom.js";
import { reloadOnReturn, takeSeat } from "./seating.js";
import { offerShop } from "./shop.js";

const { code, price } = find("#invitation").dataset;

async function sitDown() {
  try {
    await takeSeat(`rooms/${code}/join`);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "not_enough_cards")) throw error;
    offerShop(error.message, Number(price) - (await get("me")).cards);
  }
}

reloadOnReturn();
if (document.getElementById("sign-in")) offerSignIn(sitDown);
else onSubmit(find("#sit"), sitDown);
