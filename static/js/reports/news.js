/** A verdict on the player's report stays in the lobby until they have read it. */

import { act } from "../common/acting.js";
import { post } from "../common/api.js";
import { find, findAll } from "../common/dom.js";

for (const news of findAll("[data-report]")) {
  const button = find("button", news);
  button.addEventListener("click", () =>
    act(button, async () => {
      await post("reports/acknowledge", { ids: [Number(news.dataset.report)] });
      news.remove();
    }),
  );
}
