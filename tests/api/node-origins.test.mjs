import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { test } from "node:test";
import * as lg from "lazygrad";
import { fails, fresh } from "./helpers.mjs";

const RECORDING = { recordStacks: true };
const FEEDS = { a: [1, 2], b: [1, 2, 3] };

const thisLine = () => /test\.mjs:\d+:/.exec(new Error().stack.split("\n")[2])[0];
const inputs = () => ["a", "b"].map((name) => lg.placeholder([null], { name }));
const framesOf = (error) => error.message.split("\n").slice(2);

fresh(
  "a shape error in a run names the line that made the node, and then its caller",
  () => {
    const [a, b] = inputs();
    const layer = () => [a.exp().add(b), thisLine()];
    const [[sum, inner], outer] = [layer(), thisLine()];
    for (const optimize of [true, false]) {
      const frames = framesOf(fails(() => new lg.Session({ optimize }).run(sum.mean(), FEEDS), "shape"));
      assert.ok(frames[0].includes(inner) && frames[1].includes(outer), frames.join("\n"));
    }
  },
  RECORDING,
);

fresh(
  "a node inside a composite op, made after a call that failed, has its own line",
  () => {
    const [a, b] = inputs();
    fails(() => a.matmul(1), "shape");
    const [loss, line] = [lg.sigmoidCrossEntropy(a, b), thisLine()];
    const frames = framesOf(fails(() => new lg.Session().run(loss, FEEDS), "shape"));
    assert.ok(frames[0].includes(line), frames.join("\n"));
    assert.equal(Error.stackTraceLimit, 10);
  },
  RECORDING,
);

fresh("without the option, the error's stack names the option", () => {
  const [a, b] = inputs();
  const error = fails(() => new lg.Session().run(a.add(b), FEEDS), "shape");
  assert.doesNotMatch(error.message, /\n/);
  assert.match(error.stack, /recordStacks: true/);
  fails(() => new lg.Graph({ recordStacks: "yes" }), "argument", /true or false/);
});

test("with source maps or without, a stack names the package's functions, and an origin none of them", () => {
  const program = `
    import * as lg from "lazygrad";
    lg.resetDefaultGraph({ recordStacks: true });
    const build = () => lg.placeholder([null], { name: "x" }).add([1, 2]);
    try { new lg.Session().run(build(), { x: [1, 2, 3] }); }
    catch ({ message, stack }) { console.log(JSON.stringify([message, stack.split(message)[1]])); }`;
  for (const [flags, file] of [
    [[], /core-.*\.js/],
    [["--enable-source-maps"], /engine.failure\.ts/],
  ]) {
    const options = { cwd: import.meta.dirname, encoding: "utf8" };
    const output = execFileSync(process.execPath, [...flags, "--input-type=module", "-e", program], options);
    const [message, stack] = JSON.parse(output);
    assert.match(framesOf({ message })[0], /at build /);
    assert.match(stack, /at engineError .*at Session\.run /s);
    assert.match(stack, file);
  }
});

test("an uncaught error does not bury its message under the package's code", () => {
  for (const program of [
    'import { add } from "lazygrad"; add([1, 2], [1, 2, 3]);',
    'import { parseCsv } from "lazygrad/data"; parseCsv("");',
  ]) {
    const options = { cwd: import.meta.dirname, encoding: "utf8" };
    const { stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", program], options);
    assert.match(stderr.slice(0, 1500), /LazygradError: /);
  }
});
