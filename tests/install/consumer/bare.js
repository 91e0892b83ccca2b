import * as modules from "./by-path.js";
import { trainAndShow } from "./show.js";

trainAndShow(modules);
