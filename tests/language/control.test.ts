// cond, scan, while_loop and the transforms, as a program on the page calls them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { exportJavaScript } from "../../web/src/language/index.ts";
import { originOf, output, problemOf } from "./support.ts";

const PROGRAM = `x = Variable(3.0)
xs = Constant([1.0, 2.0, 3.0])
made = {}
def step(state, item):
    total, count = state
    made["w"] = Variable(2.0)
    signed = cond(item > 1, lambda: item * made["w"], lambda: -item)
    return (total + signed, count + 1), total
(last, steps), totals = scan(step, (np.zeros(()), 0), xs)
backwards, _ = scan(lambda digits, digit: (digits * 10 + digit, None), 0, [1, 2, 3], reverse=True)
power = while_loop(lambda p: p < 20, lambda p: p * x, 1, max_iterations=9)
[slope, share] = gradients(power + last, [x, made["w"]])
along = jvp(recompute(lambda v: v * v * v, [x]), x, 2)
results = Session().run([last, steps, totals, backwards, power, slope, share, along])
print([value.tolist() for value in results])
`;

test("bodies are Python functions", () => {
  // -1 + 2w + 3w; x³ and its slope 3x²; 2 + 3; twice that slope.
  assert.equal(output(PROGRAM), "[9.0, 3.0, [0.0, -1.0, 3.0], 321.0, 27.0, 27.0, 5.0, 54.0]");
});

test("the exported file builds the same bodies", () => {
  const printed = execFileSync(process.execPath, ["--input-type=module"], {
    cwd: new URL("../..", import.meta.url),
    input: exportJavaScript(PROGRAM),
    encoding: "utf8",
    env: { NO_COLOR: "1" },
  });
  assert.match(
    printed,
    /^last = 9\nsteps = 3\ntotals = \[ 0, -1, 3 \]\nbackwards = 321\npower = 27\nslope = 27\nshare = 5\nalong = 54\n/,
  );
});

test("a body's nodes come from its lines, and its parameters from the call", () => {
  const lines = ["signed", "item_t", "total", "last"].map((name) => originOf(PROGRAM, name).line);
  assert.deepEqual(lines, [7, 9, 9, 9]);
});

test("mistakes are told in the program's terms, at their line", () => {
  const start = 'x = Constant([1.0, 2.0])\ni = Constant([0, 5], "int32")\n';
  for (const [text, line, message] of [
    ["cond(x[0] > 0, x, -x)", 3, /A branch of cond must be a function/],
    ["cond(x[0] > 0, lambda: x, lambda: None)", 3, /result of else_fn must be a node/],
    ["def f(s, k):\n    return s + gather(x, k), None\nSession().run(scan(f, 0, i)[0])", 4, /at step 1/],
    [
      "gradients(while_loop(lambda s: s < 9, lambda s: s * 2, x[0]), [x])",
      3,
      /while_loop needs max_iterations/,
    ],
  ] as const) {
    const problem = problemOf(start + text);
    assert.match(problem.message, message);
    assert.equal(problem.line, line);
  }
});
