import * as modules from "./by-name.js";
import { trainAndShow } from "./show.js";

trainAndShow(modules);
