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
    ["cond(x[0] > 0, lambda: x, lambda: None)", 3, /branch of cond must return a node/],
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

const START =
  "x = Placeholder([])\nw = Variable(0.5)\nrun = lambda nodes, at=4: print(Session().run(nodes, {x: at}))\n";
const printed = (source: string) => output(START + source);

test("cond runs one branch, and gives its form", () => {
  assert.equal(
    printed("y = cond(x > 0, lambda: (sqrt(x), 1), lambda: (0, x))\nrun(y); run(y, -4)"),
    "(2.0, 1.0)\n(0.0, -4.0)",
  );
  assert.match(
    problemOf(`${START}cond(x > 0, lambda: (x, x), lambda: x)`).message,
    /two branches must have the same/,
  );
});

test("scan carries a state, and can be differentiated", () => {
  // The last state is 4w² + 2w + 1, whose slope is 8w + 2.
  const source =
    "last, ys = scan(lambda s, v: (s * w + v, s), 0, [4, 2, 1])\nrun([last, gradients(last, [w])[0], ys[2]])";
  assert.equal(printed(source), "[3.0, 6.0, 4.0]");
  assert.equal(
    printed("run(scan(lambda s, v: (s + v[0] * v[1], s), 0, (np.ones(3), np.arange(3.)), reverse=True)[1])"),
    "[3. 2. 0.]",
  );
  assert.match(problemOf(`${START}scan(lambda s, v: s + v, 0, [1, 2])`).message, /must return \(state, y\)/);
});

test("while_loop keeps a dict's keys, in whatever order the body gives them", () => {
  const loop =
    'while_loop(lambda s: s["p"] < 100, lambda s: {"n": s["n"] + 1, "p": s["p"] * x}, {"p": 1, "n": 0}';
  assert.equal(printed(`run(${loop}))`), "{'p': 256.0, 'n': 4.0}");
  assert.equal(printed(`run(gradients(${loop}, max_iterations=9)["p"], [x]))`), "[256.0]");
  assert.match(problemOf(`${START}gradients(${loop})["p"], [x])`).message, /max_iterations/);
});

test("an error in a body names its own line, and can be caught", () => {
  assert.equal(problemOf(`${START}def bad():\n    return 1 / 0\ncond(x > 0, bad, bad)`).line, 5);
  assert.equal(printed("try: cond(x > 0, lambda: [][0], lambda: x)\nexcept IndexError: run(x + 1)"), "5.0");
});

test("the transforms give the derivatives of x²w", () => {
  assert.equal(printed("run(jvp(x * x * w, [x, w], [1, 2]))"), "36.0");
  assert.equal(
    printed("run([jacobian(stack([x * x * w, x]), x), hessian(x * x * w, x)])"),
    "[array([4., 1.], dtype=float32), 1.0]",
  );
  assert.equal(printed("run(vmap(lambda v: gradients(v * v * w, [w])[0])([1, 2, 3]))"), "[1. 4. 9.]");
  assert.equal(
    printed("run(gradients(recompute(lambda a, b: a * a * b, [x, w]), [x, w], upstream=2))"),
    "[8.0, 32.0]",
  );
});

test("a function of Python that shares its name with an op stays Python's", () => {
  assert.equal(
    printed("print(round(2.567, 1), round(2.5), any([0]), all([]))\nrun(round(x), 2.6)"),
    "2.6 2 False True\n3.0",
  );
});
