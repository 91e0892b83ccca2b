import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

const PRODUCT = `a = Variable(2.0)
b = Variable(3.0)
unused = a + 1
loss = a * b
train = GradientDescentOptimizer(0.1).minimize(loss)
`;

/** PRODUCT, written against the library. */
function product() {
  const graph = lg.resetDefaultGraph();
  const [a, b] = [lg.variable(2), lg.variable(3)];
  const unused = a.add(1);
  const loss = a.mul(b);
  const train = new lg.GradientDescentOptimizer(0.1).minimize(loss);
  const count = (fetches) => {
    const session = new lg.Session();
    session.trace(fetches);
    return [session.evaluated, graph.nodes.length];
  };
  return { unused, loss, train, count };
}

scenario("the first visit is ready to step, and a step lowers the loss", async (ui) => {
  await ui.open();
  const [before, [forLoss, total]] = [await ui.readout("loss"), await ui.evaluated()];
  await ui.step();
  assert.equal(await ui.readout("steps"), 1);
  assert.ok((await ui.readout("loss")) < before);
  const [forStep, totalAfter] = await ui.evaluated();
  assert.ok(forLoss < forStep && forStep < total);
  assert.equal(totalAfter, total);
  await ui.press("Reset");
  assert.deepEqual([await ui.readout("steps"), await ui.readout("loss")], [0, before]);
});

scenario("fetching lights what is needed, and the counts are the library's", async (ui) => {
  const { unused, loss, train, count } = product();
  await ui.lesson("too-high-a-rate");
  await ui.type(PRODUCT);
  await ui.fetch("loss");
  assert.deepEqual(await ui.evaluated(), count(loss));
  assert.deepEqual(await ui.nodesThatAre("lit"), ["a", "b", "loss"]);
  assert.match(await ui.node("unused").locator("title").textContent(), /not evaluated/);

  await ui.select("unused");
  await ui.press("Fetch too");
  assert.deepEqual(await ui.evaluated(), count([loss, unused]));

  await ui.page.getByRole("radio", { name: /^train/ }).check();
  await ui.settled();
  assert.deepEqual(await ui.evaluated(), count(train));
  assert.equal(await ui.valueOn("a"), "2", "choosing a fetch moves no variable");
  const history = await ui.page.locator(".run b").allTextContents();
  assert.deepEqual(history.map(Number), [count(loss)[0], count(train)[0], count([loss, unused])[0]]);

  await ui.press("Choose…");
  await ui.press("Clear");
  await ui.field("unused").check();
  await ui.press("Fetch", ui.page.getByRole("dialog"));
  assert.deepEqual(await ui.evaluated(), count(unused));
});

scenario("the inspector shows value and gradient, edits a variable, and adds no node", async (ui) => {
  await ui.lesson("too-high-a-rate");
  await ui.type(PRODUCT);
  const before = await ui.evaluated();
  await ui.select("a");
  assert.equal(await ui.field("Gradient of loss as numbers").textContent(), "3");
  await ui.set("Row 0, column 0", "5");
  assert.equal(await ui.valueOn("loss"), "15");
  await ui.select("b");
  assert.equal(await ui.field("Gradient of loss as numbers").textContent(), "5");
  assert.deepEqual(await ui.evaluated(), before);
  await ui.step();
  assert.deepEqual([await ui.valueOn("a"), await ui.valueOn("b")], ["4.7", "2.5"]);
});

scenario("an unfed placeholder is named, and can be fed by hand and seen as a heat map", async (ui) => {
  await ui.lesson("too-high-a-rate");
  await ui.type("p = placeholder([2, 2])\nloss = reduce_sum(p * p)\n");
  assert.match(await ui.text(".alert"), /cannot run.*\bp\b/);
  await ui.press("Give it a value");
  await ui.set("Feed your own value", "[[1, 2], [3, oops]]");
  assert.match(await ui.text(".problem"), /lists of numbers/);
  await ui.set("Feed your own value", "[[1, 2], [3, -4.]]");
  assert.equal(await ui.valueOn("loss"), "30");
  await ui.button("Heat map").last().click();
  await ui.page.getByRole("img", { name: /Heat map.*from -8 to 6/ }).waitFor();
});

scenario("a run is walked forwards and back, with each value", async (ui) => {
  await ui.lesson("too-high-a-rate");
  await ui.type("a = Constant(2.0)\nb = Constant(5.0)\nc = a * b\nloss = c + a\n");
  await ui.tab("Walk");
  const visited = [];
  for (let place = 0; place < 4; place++) {
    if (place > 0) await ui.press("Next");
    visited.push(`${await ui.text(".node-name")}=${await ui.field("Value as numbers").textContent()}`);
  }
  assert.deepEqual(visited, ["a=2", "b=5", "c=10", "loss=12"]);
  await ui.press("Back");
  assert.deepEqual(await ui.nodesThatAre("current"), ["c"]);
  assert.deepEqual(await ui.nodesThatAre("ahead"), ["loss"]);
});

scenario("gradient nodes are revealed rule by rule, and link to their forward nodes", async (ui) => {
  await ui.lesson("too-high-a-rate");
  await ui.type("w = Variable(2.0)\ns = sigmoid(w)\nloss = log(s)\n[dw] = gradients(loss, [w])\n");
  await ui.tab("Gradients");
  assert.equal(await ui.text(".node-name"), "∇ loss");
  assert.equal(await ui.node("dw").count(), 0);
  await ui.press("Next");
  assert.equal(await ui.text(".node-name"), "∇ s");
  assert.match(await ui.text(".rule"), /\(1 [-−] y\)/);
  await ui.select("dw");
  assert.deepEqual(await ui.nodesThatAre("partner"), ["s"]);
});

scenario("a wrong gradient rule fails the check until it is mended", async (ui) => {
  await ui.lesson("gradient-rule");
  await ui.press("Check against finite differences");
  await ui.page.getByText("They disagree at w").waitFor();
  await ui.type((await ui.program()).replace("g * 2 * x", "3 * x * x"));
  await ui.press("Check against finite differences");
  await ui.page.getByText("They disagree at w").waitFor();
  await ui.type((await ui.program()).replace("3 * x * x", "g * 3 * x * x"));
  await ui.press("Check against finite differences");
  await ui.page.getByText("They agree").waitFor();
});

scenario("Run applies assignments, and control edges are dashed", async (ui) => {
  await ui.lesson("too-high-a-rate");
  await ui.type(
    "v = Variable(1.0)\ntick = assign_add(v, 3.0)\nwith control_dependencies([tick]):\n    loss = v * 2\n",
  );
  await ui.press("Run");
  await ui.press("Run");
  assert.deepEqual([await ui.valueOn("v"), await ui.valueOn("loss")], ["7", "14"]);
  const dashes = await ui.page
    .locator(".graph .control .line")
    .first()
    .evaluate((line) => getComputedStyle(line).strokeDasharray);
  assert.notEqual(dashes, "none");
});

scenario("controls edit the text where it states them", async (ui) => {
  await ui.open();
  await ui.set("Learning rate", "0.25");
  await ui.choose("Optimizer", "Adam");
  assert.match(await ui.program(), /AdamOptimizer\(0\.25\)/);
  await ui.set("Learning rate", "fast");
  assert.match(await ui.text(".problem"), /Type a number/);

  const first = await ui.readout("loss");
  await ui.set("Seed", "7");
  assert.notEqual(await ui.readout("loss"), first);
  await ui.set("Batch size", "16");
  await ui.choose("Precision", "float64");
  await ui.select("x");
  assert.match(await ui.text(".panel"), /float64.*Value \[16, 2\]/);
});

scenario("divergence stops training, points at the first non-finite node and says why", async (ui) => {
  await ui.lesson("too-high-a-rate");
  await ui.playUntil(ui.page.locator(".alert.fault"));
  // After k steps w is (-3)^k, and 9^41 is the first power of 9 beyond float32.
  assert.match(await ui.text(".alert"), /stopped at step 41\..*loss became infinite.*float32.*learning rate/);
  assert.equal(await ui.readout("steps"), 41);
  assert.deepEqual(await ui.nodesThatAre("faulty"), ["loss"]);
  assert.ok(await ui.button("Step").isDisabled());

  await ui.type(
    "w = Variable(1.0)\nroot = sqrt(w)\nloss = root * 8\ntrain = GradientDescentOptimizer(1.0).minimize(loss)\n",
  );
  await ui.step(2);
  assert.match(await ui.text(".alert"), /step 1\..*root became NaN.*negative/);
  assert.equal(await ui.valueOn("w"), "-3", "the failed step is undone");
});

scenario("passes remove nodes, and the count falls as the library's does", async (ui) => {
  lg.resetDefaultGraph();
  const v = lg.variable([1, 2]);
  const k = lg.constant(2).mul(3);
  const loss = v.mul(k).exp().add(v.mul(k).exp()).neg().neg();
  const session = new lg.Session();

  await ui.lesson("too-high-a-rate");
  await ui.type(
    "v = Variable([1.0, 2.0])\nk = Constant(2.0) * 3\none = exp(v * k)\ntwo = exp(v * k)\nloss = -(-(one + two))\n",
  );
  await ui.tab("Optimize");
  let [previous, total] = await ui.evaluated();
  const passes = [];
  for (const [pass, label] of [
    ["fold", /folding/],
    ["cse", /CSE/],
    ["simplify", /Simplification/],
  ]) {
    passes.push(pass);
    await ui.page.getByRole("checkbox", { name: label }).check();
    await ui.settled();
    session.run(lg.optimize([loss], { passes }).fetches);
    assert.deepEqual(await ui.evaluated(), [session.evaluated, total]);
    assert.ok(session.evaluated < previous);
    assert.equal((await ui.nodesThatAre("removed")).length, total - session.evaluated);
    previous = session.evaluated;
  }
  assert.match(await ui.node("two").locator("title").textContent(), /same as one/);
  const compiled = await ui.page
    .getByRole("row", { name: /Kernels/ })
    .getByRole("cell")
    .last()
    .textContent();
  assert.equal(Number(compiled), session.lastRun.kernels);
  assert.ok((await ui.page.locator(".kernel").count()) > 0, "fused nodes are outlined");
});

scenario("scopes open and close, and the view pans, zooms and fits", async (ui) => {
  await ui.lesson("xor-and-spirals");
  const before = await ui.evaluated();
  const scope = ui.page.getByRole("treeitem", { name: /^layer1,/ });
  assert.equal(await ui.node("layer1/w").count(), 0);
  await scope.click();
  await ui.node("layer1/w").waitFor();
  await scope.locator(".handle").click();
  await ui.node("layer1/w").waitFor({ state: "detached" });
  assert.deepEqual(await ui.evaluated(), before);

  const place = () => ui.node("loss").boundingBox();
  const fitted = await place();
  await ui.press("Zoom in");
  const zoomed = await place();
  assert.ok(zoomed.width > 1.2 * fitted.width);
  const canvas = await ui.page.locator(".graph").boundingBox();
  await ui.page.mouse.move(canvas.x + 5, canvas.y + 5);
  await ui.page.mouse.down();
  await ui.page.mouse.move(canvas.x + 65, canvas.y + 5);
  await ui.page.mouse.up();
  assert.equal(Math.round((await place()).x - zoomed.x), 60);
  await ui.press("Fit the graph");
  assert.deepEqual(await place(), fitted);
});

scenario("a value that is not finite is put down to its own cause", async (ui) => {
  await ui.open();
  const cases = [
    ["-1.0", "rsqrt(w)", /only above 0\.$/],
    ["2.0", "asin(w)", /only from −1 to 1\.$/],
    ["[[1.0, 2.0], [2.0, 1.0]]", "sum(cholesky(w))", /not positive definite\.$/],
    ["[[1.0, 2.0], [2.0, 4.0]]", "sum(inverse(w))", /singular, or nearly so\.$/],
    ["0.0", "3 % w", /divided by zero\.$/],
    ["100.0", "exp(w)", /as large as 100, and the result does not fit in float32\.$/],
    ["-100.0", "w ** 30", /as large as 100, and the result does not fit in float32\.$/],
  ];
  for (const [start, loss, cause] of cases) {
    await ui.type(`w = Variable(${start})\nloss = ${loss}\ntrain = AdamOptimizer(0.1).minimize(loss)\n`);
    await ui.step();
    assert.match(await ui.text(".alert"), cause);
  }
});

scenario("a loss that cannot be worked out is not shown as the step before's", async (ui) => {
  await ui.open();
  await ui.type(`w = Variable(0.0)
loss = gather(Constant([5.0, 7.0, 11.0]), cast(w, "int32")) - w
train = GradientDescentOptimizer(1.0).minimize(loss)
`);
  await ui.step(2);
  assert.equal(await ui.readout("loss"), 9);
  await ui.step();
  assert.equal(await ui.readout("steps"), 3);
  assert.equal(await ui.page.locator("[data-readout=loss]").count(), 0);
});
