import assert from "node:assert/strict";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

async function add(ui, op, fill) {
  await ui.openForm(op);
  await fill();
  await ui.press("Add");
}

scenario("a graph is built, edited and taken apart by pointing, with undo", async (ui) => {
  await ui.startBlank();
  for (const [op, name, value] of [
    ["Variable", "w", "3.0"],
    ["Constant", "k", "4.0"],
  ]) {
    await add(ui, op, async () => {
      await ui.field("value").fill(value);
      await ui.field("name").fill(name);
    });
  }
  await add(ui, "multiply", async () => {
    await ui.select("w");
    await ui.select("k");
    await ui.field("name").fill("loss");
  });
  assert.equal(await ui.valueOn("loss"), "12");
  const built = await ui.program();
  assert.match(built, /loss = (multiply\(w, k\)|w \* k)/);

  await ui.press("Edit the node");
  await ui.button("Pick").last().click();
  await ui.select("w");
  assert.equal(await ui.valueOn("loss"), "9");
  await ui.press("Close");

  await ui.select("k");
  await ui.press("Delete the node");
  assert.doesNotMatch(await ui.program(), /\bk\b/);
  await ui.page.keyboard.press("ControlOrMeta+z");
  await ui.press("Undo");
  assert.equal(await ui.program(), built);
  assert.equal(await ui.valueOn("loss"), "12");

  await ui.select("w");
  await ui.press("Edit the node");
  await ui.set("name", "weight");
  assert.match(await ui.program(), /weight = Variable.*loss = .*weight/s);
});

scenario("a node made in a loop is edited in the text", async (ui) => {
  await ui.startBlank();
  const program = "loss = Constant(1.0)\nfor i in range(2):\n    loss = exp(loss)\n";
  await ui.type(program);
  await ui.page.locator(".graph .node").last().click();
  await ui.press("Edit the node");
  assert.match(await ui.text(".card"), /line 3.*edit it in the text/);
  assert.equal(await ui.program(), program);
});

scenario("selecting a node selects its line, and the reverse", async (ui) => {
  await ui.open();
  await ui.select("prediction");
  assert.match(await ui.text(".selected-line"), /^prediction = /);
  await ui.page.locator(".cm-line", { hasText: /^loss = / }).click({ position: { x: 12, y: 8 } });
  await ui.settled();
  assert.deepEqual(await ui.nodesThatAre("selected"), ["loss"]);
});

scenario("an error marks its line and names the shapes, while the last good graph stays up", async (ui) => {
  await ui.open();
  const before = await ui.evaluated();
  await ui.type("a = Variable(zeros([2, 3]))\nb = Variable(zeros([4, 5]))\nc = a @ b\n");
  assert.equal(await ui.text(".error-line"), "c = a @ b");
  assert.match(await ui.text(".build-error"), /Line 3.*2, ?3.*4, ?5/);
  assert.deepEqual(await ui.evaluated(), before);
  await ui.step();
  assert.equal(await ui.readout("steps"), 1);
});

scenario("names are completed", async (ui) => {
  await ui.startBlank();
  await ui.editor.click();
  await ui.page.keyboard.type("c = softmax_cr");
  await ui.page.getByRole("option", { name: /^softmax_cross_entropy/ }).click();
  assert.equal(await ui.program(), "c = softmax_cross_entropy");
});

scenario("course code pastes in, prints, and trains on its own feed_dict", async (ui) => {
  await ui.open();
  await ui.type(`import numpy as np
X = Placeholder(name="X")
Y = Placeholder(name="Y")
W = Variable(np.zeros((1, 1)), name="W")
loss = reduce_sum((X @ W - Y) ** 2)
train = GradientDescentOptimizer(0.05).minimize(loss)
print(Session().run(loss, feed_dict={X: np.array([[1.], [2.]]), Y: np.array([[2.], [4.]])}))
`);
  assert.match(await ui.text(".printed pre"), /^20\b/);
  assert.match(await ui.node("X").textContent(), /feed_dict/);
  await ui.step();
  assert.equal(await ui.readout("loss"), 5);
  await ui.page.getByRole("img", { name: "Fitted curve" }).waitFor();
});

scenario("a sparse feed_dict feeds the page's runs too", async (ui) => {
  await ui.open();
  await ui.type(`s = sparse_placeholder([2, 2])
loss = reduce_sum(sparse_matmul(s, Constant([[1.0], [10.0]])))
Session().run(loss, {s: sparse_tensor(rows=[0, 1], cols=[1, 0], values=[2.0, 3.0], shape=[2, 2])})
`);
  assert.equal(await ui.valueOn("loss"), "23");
  await ui.select("s");
  assert.equal(await ui.field("Value as numbers").textContent(), "0230");
  assert.match(String(await ui.download(/as JavaScript/)), /sparseTensor.*const feeds = \{ s\b/s);
});

scenario("an endless loop gets a message, and the page lives on", async (ui) => {
  await ui.open();
  await ui.type("n = 0\nfor i in range(10 ** 12):\n    n = n + 1\n");
  assert.match(await ui.text(".build-error"), /Line [23].*steps/);
  await ui.type("loss = Constant(2.0) * 4\n");
  assert.equal(await ui.valueOn("loss"), "8");
});

scenario("a run that takes too long can be stopped", async (ui) => {
  await ui.open();
  await ui.editor.click();
  await ui.page.keyboard.press("ControlOrMeta+a");
  await ui.page.keyboard.insertText(`a = Variable(zeros([1500, 1500]))
feed = a
for i in range(100):
    feed = feed @ a
session = Session()
for i in range(100):
    session.run(feed)
`);
  await ui.press("Stop");
  assert.match(await ui.text(".build-error"), /Stopped/);
  await ui.type("loss = Constant(2.0) * 4\n");
  assert.equal(await ui.valueOn("loss"), "8");
});

scenario("500 nodes are all drawn, and none overlaps another", async (ui) => {
  await ui.startBlank();
  await ui.type("w = Variable(0.5)\nh = Constant(1.0)\nfor i in range(166):\n    h = tanh(h * w) + h\n");
  const boxes = await ui.page
    .locator(".graph .node .body")
    .evaluateAll((bodies) => bodies.map((body) => body.getBoundingClientRect().toJSON()));
  assert.equal(boxes.length, 500);
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  assert.ok(boxes.every((box, at) => !boxes.slice(at + 1).some((other) => overlap(box, other))));
});
