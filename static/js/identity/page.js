import { leaveFor, onSubmit } from "../common/acting.js";
import { get } from "../common/api.js";
import { find } from "../common/dom.js";
import { offerRealName } from "./fields.js";

const ASK_EVERY_MS = 3000;

// The server knows what comes next: another standing's page, or where the player was going.
const goOn = () => leaveFor(location.pathname + location.search);

async function awaitTheAnswer() {
  const me = document.hidden ? null : await get("me").catch(() => null);
  if (me && me.identity !== "pending") await goOn();
  setTimeout(awaitTheAnswer, ASK_EVERY_MS);
}

const verify = offerRealName();
if (verify) onSubmit(find("#verify"), () => verify().then(goOn));
if (document.getElementById("pending")) setTimeout(awaitTheAnswer, ASK_EVERY_MS);
