// What the Gradients and Walk tabs say about nodes.
import assert from "node:assert/strict";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

/** What `read` gives at each place of the tab's stepper. */
async function atEachPlace(ui, read) {
  const seen = [await read()];
  while (await ui.button("Next").isEnabled()) {
    await ui.press("Next");
    seen.push(await read());
  }
  return seen;
}

const rules = (ui) =>
  atEachPlace(ui, async () => `${await ui.text(".node-name")}: ${await ui.text(".rule")}`);

async function check(ui) {
  await ui.press("Check against finite differences");
  return ui.text(".ruled");
}

scenario("the check of a large network samples it, and calls a kink a kink", async (ui) => {
  await ui.lesson("cnn");
  await ui.tab("Gradients");
  // 3 * 3 * 8 + 8 + 3 * 3 * 8 * 16 + 16 + 784 * 10 weights. The biases start at 0, and so does the background.
  assert.match(await check(ui), /They agree.*a sample: \d+ of the 9,088 numbers.*\d+ of them lie at a kink/);

  await ui.type("w = Variable([1.0, 2.0])\nloss = sum(w * stop_gradient(w))\ngradients(loss, [w])\n");
  assert.match(await check(ui), /They disagree at w.*stop_gradient.*every number in w \(2\)/);
  await ui.type("c = Constant(3.0)\nloss = c * c\ngradients(loss, [c])\n");
  assert.match(await check(ui), /They agree.*every number in c \(1\)/);
});

scenario("a second derivative's nodes are listed under the rules that made them", async (ui) => {
  await ui.lesson("gradients-are-nodes");
  const first = await atEachPlace(ui, () => ui.text(".equations"));
  await ui.type(`${await ui.program()}[curve] = gradients(dw, [w])\n`);
  await ui.field("Rule").fill(String(first.length));
  assert.equal(await ui.text(".equations"), first.at(-1));
  await ui.press("Next");
  assert.match(await ui.text(".panel"), /Second derivative∇ dw.*starts from a gradient of 1/);
  assert.deepEqual(
    (await rules(ui))
      .filter((rule) => rule.startsWith("∇ chance"))
      .map((rule) => /added up|1 − y/.exec(rule)[0]),
    ["added up", "added up", "1 − y"],
  );
  await ui.page.getByRole("treeitem", { name: /^2nd ∇ chance/ }).waitFor();
});

scenario("a rule is put down to the program only if the program wrote it", async (ui) => {
  await ui.lesson("gradient-rule");
  await ui.type((await ui.program()).replace('name="cube"', 'name="square"'));
  assert.match((await rules(ui))[1], /^∇ cubed: .*the program gave/);

  await ui.lesson("sharded-matmul");
  await ui.type(`${await ui.program()}gradients(sum(pieces), [a])\n`);
  await ui.tab("Gradients");
  const all = (await rules(ui)).join("\n");
  assert.match(all, /shard_\d+: dx = g in this shard's piece/);
  assert.doesNotMatch(all, /program|define_op/);
});

scenario("a walk lists the inputs that ran, with the values that were read", async (ui) => {
  await ui.lesson("constant-folding");
  for (const pass of await ui.page.getByRole("checkbox").all()) await pass.check();
  await ui.tab("Walk");
  const places = await atEachPlace(ui, async () => ({
    name: await ui.text(".node-name"),
    inputs: (await ui.page.locator(".facts dd").allTextContents()).map((text) => text.split(" ")[0]),
  }));
  assert.deepEqual(places[1], { name: "scale", inputs: [] });
  assert.deepEqual(places.at(-1).inputs, ["left", "left"]);

  await ui.lesson("control-dependencies");
  await ui.press("Show me");
  await ui.press("Show on the graph");
  const facts = await atEachPlace(ui, () => ui.page.locator(".facts dd").allTextContents());
  assert.deepEqual(facts.at(-1), ["counter = 4, as tick left it", "tick = 4"]);
  await ui.press("Run");
  assert.match(await ui.text(".notice"), /after = 4/);
  assert.match(await ui.text(".panel"), /This is the next run.*tick = 5/);
});

scenario("the check of a long loop samples it, and its verdict goes with the weights", async (ui) => {
  await ui.open();
  await ui.type(`w = Variable(random_normal([20, 20], std=0.1))
def step(s):
    return [s[0] + 1, tanh(s[1] @ w + 0.1)]
n, h = while_loop(lambda s: s[0] < 400, step, [0.0, ones([64, 20])], max_iterations=400)
loss = mean(square(h))
train = GradientDescentOptimizer(0.1).minimize(loss)
`);
  await ui.tab("Gradients");
  assert.match(await check(ui), /They agree.*a sample: \d\d? of the 400 numbers/);
  await ui.step();
  assert.doesNotMatch(await ui.text(".ruled"), /They agree/);
});
