import * as modules from "./by-name.js";
import { train } from "./train.js";

const threads = process.argv[2];
train(modules, threads && { threads: Number(threads) }).then((result) => console.log(JSON.stringify(result)));
