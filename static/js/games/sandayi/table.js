import { start } from "../../table/main.js";
import * as game from "./index.js";

start(game);
