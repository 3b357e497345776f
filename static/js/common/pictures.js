/** For the avatars that a template drew: a picture that does not load gives way to the face beneath it. */

import { findAll } from "./dom.js";

for (const picture of /** @type {HTMLImageElement[]} */ (findAll(".avatar-picture"))) {
  if (picture.complete && !picture.naturalWidth) picture.remove();
  else picture.addEventListener("error", () => picture.remove());
}
