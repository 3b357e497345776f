import { leaveFor } from "../common/acting.js";
import { pageData } from "../common/dom.js";
import { drawCards } from "../cards/card.js";
import { offerSignIn } from "./sign-in.js";

drawCards(document);
offerSignIn(() => leaveFor(pageData("next")));
