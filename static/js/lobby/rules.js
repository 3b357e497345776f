import { drawCards } from "../cards/card.js";

drawCards(document);
