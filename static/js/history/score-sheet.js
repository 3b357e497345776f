import { find, pageData } from "../common/dom.js";
import { openScorePicture } from "./picture.js";

find("#make-picture").addEventListener("click", () => openScorePicture(pageData("picture")));
