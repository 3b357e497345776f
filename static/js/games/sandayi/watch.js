import { start } from "../../table/main.js";
import * as watcher from "../../table/watching.js";
import * as game from "./index.js";

start(game, watcher);
