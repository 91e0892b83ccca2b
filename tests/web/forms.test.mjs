import assert from "node:assert/strict";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

async function startWith(ui, program) {
  await ui.startBlank();
  await ui.type(program);
}

async function add(ui, op, ...inputs) {
  await ui.openForm(op);
  for (const input of inputs) await ui.select(input);
  await ui.press("Add");
}

const focusedName = (ui) => ui.page.evaluate(() => document.activeElement.dataset.name);

scenario("the forms' first values make a layer that fits the data", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.type("# One feature, and a number to predict.\n");
  await add(ui, "Placeholder");
  await add(ui, "Variable");
  await add(ui, "matmul", "placeholder1", "variable1");
  await add(ui, "Variable");
  await add(ui, "add", "matmul1", "variable2");
  await ui.fetch("add1");
  assert.match(await ui.program(), /Placeholder\(\[None, 1\]\).*zeros\(\[1, 1\]\).*zeros\(\[1\]\)/s);
  assert.deepEqual(await ui.evaluated(), [5, 5]);
  assert.equal(await ui.page.getByRole("alert").count(), 0);
});

scenario("a node that cannot be built is not added, and its form stays open with the reason", async (ui) => {
  const program = "x = Placeholder([None, 2])\nw = Variable(zeros([3, 1]))\nv = Variable(zeros([2, 1]))\n";
  await startWith(ui, program);
  await add(ui, "matmul", "x", "w");
  assert.match(await ui.text(".card .problem"), /\[3, 1\]/);
  assert.equal(await ui.program(), program);
  await ui.select("v");
  assert.equal(await ui.page.locator(".card .problem").count(), 0);
  await ui.press("Add");
  assert.equal(await ui.program(), `${program}matmul1 = matmul(x, v)\n`);
});

scenario(
  "an error shows beside the graph, where its cause can still be edited",
  async (ui) => {
    const program = "x = Constant([[1.0, 2.0]])\nspare = Constant(1.0)\nw = Variable(0.0)\n";
    await startWith(ui, program);
    await ui.page.keyboard.insertText("loss = matmul(x, w)\n");
    await ui.settled();
    await ui.select("spare");
    await ui.press("Delete the node");
    await ui.select("w");
    await ui.press("Edit the node");
    await ui.assertInSight(ui.page.locator(".alert"));
    assert.match(await ui.text(".alert"), /^Line 3: /);
    await ui.set("value", "[[3.0]]");
    await ui.set("value", "[[3.0], [4.0]]");
    assert.equal(await ui.valueOn("loss"), "[11]");
    assert.equal(await ui.page.locator(".alert").count(), 0);
  },
  { viewport: { width: 390, height: 844 } },
);

scenario("a refusal goes when the student moves on", async (ui) => {
  await startWith(ui, "a = Constant(1.0)\nloss = exp(a)\n");
  await ui.select("a");
  await ui.press("Delete the node");
  assert.match(await ui.text(".notice"), /Line 2 uses this node/);
  await ui.type("loss = Constant(1.0)\n");
  assert.equal(await ui.page.locator(".notice").count(), 0);
});

scenario("Reset starts the last good graph again while the program has an error", async (ui) => {
  await ui.open();
  const first = await ui.readout("loss");
  await ui.step(2);
  await ui.type("loss = (\n");
  assert.ok(await ui.field("Learning rate").isDisabled(), "that graph would not take another rate");
  await ui.press("Reset");
  assert.deepEqual([await ui.readout("steps"), await ui.readout("loss")], [0, first]);
  assert.match(await ui.text(".alert"), /^Line \d/);
});

scenario(
  "by keyboard, inputs are taken in the order they are picked, and deleting keeps the focus",
  async (ui) => {
    const press = async (...keys) => {
      for (const key of keys) await ui.page.keyboard.press(key);
      await ui.settled();
    };
    await startWith(ui, "a = Constant(5.0)\nb = Constant(3.0)\n");
    await ui.openForm("subtract");
    await press("Tab", "Tab", "Tab", "Tab");
    assert.equal(await focusedName(ui), "a");
    await press("Enter", "ArrowDown", "Enter", "Shift+Tab", "Enter");
    assert.match(await ui.program(), /= subtract\(a, b\)/);

    await ui.node("subtract1").focus();
    await press("Delete");
    assert.equal(await focusedName(ui), "b");
    await press("Enter");
    await ui.press("Delete the node");
    assert.equal(await ui.program(), "a = Constant(5.0)\n");
    assert.equal(await focusedName(ui), "a");
  },
);

scenario("a typed name is its latest value, and a picked node is itself", async (ui) => {
  await startWith(ui, "h = Constant(2.0)\nh = h * 10\n");
  await ui.openForm("subtract");
  await ui.field("a").fill("h");
  await ui.select("h");
  await ui.field("name").fill("loss");
  await ui.press("Add");
  assert.equal(await ui.valueOn("loss"), "18");
});

scenario("a field for several nodes takes picks, expressions or the name of a list", async (ui) => {
  await startWith(ui, "a = Constant([1.0])\nb = Constant([2.0])\nboth = [a, b]\n");
  for (const [typed, picks, call] of [
    ["both", [], "concat(both)"],
    ["maximum(a, b)", ["b", "a"], "concat([maximum(a, b), b, a])"],
  ]) {
    await ui.openForm("concat");
    await ui.field("values").fill(typed);
    for (const name of picks) await ui.select(name);
    await ui.press("Add");
    assert.ok((await ui.program()).endsWith(`= ${call}\n`), call);
  }
});

scenario("the Edit form keeps the focus through a rename, and closes with its document", async (ui) => {
  await ui.open();
  await ui.select("prediction");
  await ui.press("Edit the node");
  await ui.field("name").fill("guess");
  await ui.page.keyboard.press("Tab");
  await ui.node("guess").waitFor();
  await ui.settled();
  assert.ok(await ui.field("x").evaluate((field) => field === document.activeElement));
  await ui.press("Next lesson");
  await ui.page.locator(".card").waitFor({ state: "detached" });
});

scenario("Escape drops what was typed in the Edit form", async (ui) => {
  await startWith(ui, "loss = Constant(2.0)\n");
  await ui.select("loss");
  await ui.press("Edit the node");
  await ui.field("value").fill("7.0");
  await ui.page.keyboard.press("Escape");
  await ui.settled();
  assert.equal(await ui.page.locator(".card").count(), 0);
  assert.equal(await ui.program(), "loss = Constant(2.0)\n");
});

scenario("Enter starts a new line, unless a completion was chosen", async (ui) => {
  const { keyboard } = ui.page;
  // The list takes no keys in its first moments, so wait until it does.
  const choose = async () => {
    while ((await ui.page.getByRole("option", { selected: true }).count()) === 0)
      await keyboard.press("ArrowDown");
  };
  await ui.startBlank();
  await ui.editor.click();
  await keyboard.type("y = x + b");
  await ui.page.getByRole("option", { name: "break" }).waitFor();
  assert.equal(await ui.page.getByRole("option", { selected: true }).count(), 0);
  await keyboard.press("Enter");
  await keyboard.type("z = softp");
  await ui.page.getByRole("option", { name: /^softplus/ }).waitFor();
  await choose();
  await keyboard.press("Enter");
  assert.equal(await ui.program(), "y = x + b\nz = softplus");
});

scenario("a weight can be typed over while training plays", async (ui) => {
  await ui.open();
  await ui.type(
    "w = Variable(1.0)\nloss = w * 1.0\ntrain = GradientDescentOptimizer(0.001).minimize(loss)\n",
  );
  await ui.select("w");
  const cell = ui.field("Row 0, column 0");
  const someSteps = async () =>
    ui.page.waitForFunction(
      (before) =>
        Number.parseInt(document.querySelector("[data-readout=steps]").textContent.replace(",", ""), 10) >
        before + 2,
      await ui.readout("steps"),
    );
  await ui.button("Play").click();
  await cell.click();
  for (const digit of "5000") {
    await someSteps();
    await ui.page.keyboard.press(digit);
  }
  assert.equal(await cell.inputValue(), "5000");
  await ui.page.keyboard.press("Enter");
  await ui.press("Pause");
  assert.ok(Math.abs(Number(await cell.inputValue()) - 5000) < 100);
});

scenario("the palette finds ops by purpose, operator and other libraries' names", async (ui) => {
  await ui.startBlank();
  await ui.press("Add node");
  for (const [query, op] of Object.entries({
    loss: "softmax_cross_entropy",
    optimizer: "minimize",
    Adam: "minimize",
    reduce_mean: "mean",
    "tf.nn.relu(": "relu",
    "max pool": "max_pool2d",
    "+": "add",
    "@": "matmul",
  })) {
    await ui.field("Find an op").fill(query);
    await ui.settled();
    assert.equal(await ui.page.locator(".card .chip").first().textContent(), op, query);
  }
  await ui.page.keyboard.press("Enter");
  await ui.page.getByRole("heading", { name: "Add matmul" }).waitFor();
});
