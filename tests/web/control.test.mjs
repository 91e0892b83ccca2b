// cond, scan and while_loop on the page, and nodes with several outputs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

async function load(ui, program, fetches, more = {}) {
  if (ui.page.url() === "about:blank") await ui.open();
  await ui.drop(
    "a.json",
    JSON.stringify({ version: 1, program, fetches, settings: { tab: "inspect" }, ...more }),
  );
  await ui.editor.getByText(program.trim().split("\n").at(-1).trim()).waitFor();
  await ui.settled();
}

/** Each body's title and tag. */
const bodies = (ui) =>
  ui.page.locator(".graph .owned").evaluateAll((boxes) =>
    boxes
      .map((box) => {
        const tag =
          box.querySelector(".tag") ?? document.querySelector(`[data-of="${CSS.escape(box.dataset.key)}"]`);
        return `${box.querySelector(".title").textContent}: ${tag?.textContent ?? ""}`;
      })
      .sort(),
  );

const BRANCHES = `x = Variable(4.0)
def up():
    root = sqrt(x)
    return root
y = cond(x > 0, up, lambda: negative(x, name="down"))
`;

const COLLATZ = `def step(n):
    half = cond(n % 2 == 0, lambda: n / 2, lambda: 3 * n + 1)
    return half
start = Variable(6.0)
end = while_loop(lambda n: n > 1, step, start)
`;

const RNN = `xs = Constant([[[1.0]], [[0.5]], [[-1.0]], [[0.2]], [[0.7]]])
W = Variable(random_normal([3, 3], std=0.3))
U = Variable(random_normal([1, 3]))
def step(h, x):
    new = tanh(h @ W + x @ U)
    return new, None
last, _ = scan(step, zeros([1, 3]), xs)
loss = mean(square(last - 0.5))
train = GradientDescentOptimizer(0.2).minimize(loss)
`;

scenario("only the branch taken is lit, and the count follows the values", async (ui) => {
  const quiz = [{ prompt: "How many?", fetches: ["y"] }];
  await load(ui, BRANCHES.replace("root = sqrt(x)", "root = sqrt(x * 4)"), ["y"], { quiz });
  assert.deepEqual(await bodies(ui), ["else: ", "then: "]);
  await ui.press("Show me");
  // x, 0, greater, cond and y, then 4, multiply and root.
  assert.match(await ui.text(".verdict"), /evaluates 8 nodes/);
  assert.deepEqual(await ui.evaluated(), [8, 9]);
  assert.deepEqual(await bodies(ui), ["else: not taken", "then: taken"]);
  assert.deepEqual(await ui.nodesThatAre("idle"), ["down"]);
  await ui.select("down");
  assert.match(await ui.text(".panel"), /line 5It is in else of cond_\d+\..*only when that body runs it/);

  await ui.select("x");
  await ui.page.locator(".panel input").fill("-3");
  await ui.page.keyboard.press("Enter");
  await ui.settled();
  assert.deepEqual(await ui.evaluated(), [6, 9]);
  assert.match(await ui.text(".run"), /y 6/);
  assert.deepEqual(await bodies(ui), ["else: taken", "then: not taken"]);
  assert.equal(await ui.valueOn("y"), "3");

  await ui.page.locator(".graph .owned", { hasText: "then" }).locator(".handle").click();
  await ui.settled();
  assert.equal(await ui.node("root").count(), 0);
  assert.match(await ui.text(".graph .closed.idle"), /^then, 3 nodes, not taken/);
});

scenario("a loop says how often each of its nested bodies ran", async (ui) => {
  await load(ui, COLLATZ, ["end"]);
  // 6, 3, 10, 5, 16, 8, 4, 2, 1.
  assert.deepEqual(await bodies(ui), [
    "else: taken 2 times",
    "step: ran 8 times",
    "test: ran 9 times",
    "then: taken 6 times",
  ]);
  assert.deepEqual(await ui.evaluated(), [3 + 9 * 3 + 8 * 7 + 6 * 2 + 2 * 4, 18, 18]);
  await ui.select("n_t");
  assert.match(
    await ui.text(".body-facts"),
    /stands for start, then half\. It is in test and step .* 17 times/,
  );

  // The state ends as 1, which the last step did not read.
  await ui.tab("Walk");
  while (!(await ui.text(".node-name")).startsWith("divide")) await ui.press("Next");
  assert.match(await ui.text(".facts"), /^Inputn_t (?!=).*Inputconstant_\d+ = 2$/);
});

scenario("a recurrent network trains, and its gradient and export are the loop's", async (ui) => {
  await load(ui, RNN, ["train"]);
  const start = await ui.readout("loss");
  await ui.playTo(60);
  assert.ok((await ui.readout("loss")) < start / 10);
  assert.deepEqual(await bodies(ui), ["step: ran 5 times"]);
  const [count] = await ui.evaluated();
  const printed = execFileSync(process.execPath, ["--input-type=module"], {
    cwd: new URL("../..", import.meta.url),
    input: await ui.download(/JavaScript/),
    encoding: "utf8",
  });
  assert.match(printed, new RegExp(`evaluated ${count} nodes\n$`));

  await ui.tab("Optimize");
  assert.match(await ui.text(".costs tbody tr:first-child"), new RegExp(`^Nodes${count}${count}`));
  await ui.tab("Gradients");
  await ui.field("Rule").fill("9");
  assert.match(await ui.text(".rule"), /a scan the other way/);
  await ui.press("Check against finite differences");
  assert.match(await ui.text(".ruled"), /They agree/);
});

scenario("passes rewrite a body's nodes", async (ui) => {
  const program =
    "last, _ = scan(lambda s, x: (s + exp(Constant(0.0), name='one') * x, None), 0, [1, 2, 3])\n";
  await load(ui, program, ["last"], { settings: { tab: "optimize", passes: ["fold"] } });
  assert.deepEqual(await ui.evaluated(), [4 + 3 * 5, 9, 10]);
  assert.match(await ui.node("one").textContent(), /now constant/);
  assert.equal(await ui.valueOn("last"), "6");
});

scenario("a failure in a body names its node, line and step", async (ui) => {
  const program = `table = Constant([1.0, 2.0])
def step(total, i):
    picked = gather(table, i)
    return total + picked, None
last, _ = scan(step, 0, Constant([0, 1, 7], "int32"))
`;
  await load(ui, program, ["last"]);
  assert.deepEqual(await ui.nodesThatAre("faulty"), ["picked"]);
  assert.match(await ui.text(".alert"), /Line 3.*at step 2: picked: index 7/);

  await load(
    ui,
    "w = Variable(1e30)\nloss, _ = scan(lambda s, x: (s * w, None), 1, [1, 2, 3, 4])\ntrain = GradientDescentOptimizer(1).minimize(loss)\n",
    ["train"],
  );
  await ui.step();
  assert.match(await ui.text("main"), /became infinite\. That happened in an earlier step of its loop/);
});

scenario("each output of top_k is a node, and recomputed nodes are not called a rule", async (ui) => {
  const program = `v = Variable([1.0, 3.0, 2.0])
best, places = top_k(v, 2)
loss = sum(recompute(lambda b: exp(tanh(b)), [best]))
gradients(loss, [v])
`;
  await load(ui, program, ["places"]);
  assert.equal(await ui.valueOn("places"), "[1, 2]");
  assert.match(await ui.node("places").textContent(), /indices/);
  await ui.select("top_k_2");
  assert.match(
    await ui.text(".panel"),
    /^top_k_2top_k · line 2It has no value of its own.*Used bybestplaces/,
  );
  await ui.tab("Gradients");
  await ui.press("Next");
  assert.match(await ui.text(".panel"), /∇ tanh_\d+.*computed again.*It adds 2 nodes/);
});

scenario("a loop is typed, and its outputs can be picked like any node", async (ui) => {
  const program = "xs = Placeholder([None])\nlast, each = scan(lambda s, x: (s + x, s), 0.0, xs)\n";
  await load(ui, program, ["last"]);
  assert.match(await ui.text(".alert"), /placeholder xs \(float32 \[None\]\)/);
  await ui.press("Add node");
  await ui.field("Find an op").fill("tf.while_loop");
  await ui.page.getByText("take functions, so type them in the program").waitFor();
  await ui.field("Find an op").fill("exp");
  await ui.press("exp");
  await ui.select("each");
  await ui.press("Add");
  assert.match(await ui.program(), /= exp\(each\)\n$/);
});
