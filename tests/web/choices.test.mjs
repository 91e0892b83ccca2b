// What a student has chosen or typed stays with its subject through other changes.
import assert from "node:assert/strict";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

const documentOf = async (ui) => JSON.parse(await ui.download(/^Save as a file/));

async function openDocument(ui, document) {
  await ui.open();
  await ui.drop("mine.json", JSON.stringify({ version: 1, ...document }));
}

scenario("a typed value, a fetch and a question follow their nodes through renaming", async (ui) => {
  const program = "x = Placeholder([])\ndouble = x * 2\nlast = double + 1\n";
  const quiz = [{ prompt: "And `double`?", fetches: ["double"] }];
  await openDocument(ui, { program, feeds: { x: 21 }, fetches: ["double"], quiz });
  await ui.press("Show me");
  await ui.select("x");
  await ui.press("Edit the node");
  await ui.set("name", "size");
  assert.equal(await ui.valueOn("double"), "42");

  const renamed = await ui.program();
  await ui.type(renamed.replace("double", "twice"));
  await ui.type(renamed.replaceAll("double", "twice"));
  await ui.reload();
  const saved = await documentOf(ui);
  assert.deepEqual([saved.feeds, saved.fetches], [{ size: 21 }, ["twice"]]);
  assert.deepEqual(saved.quiz, [{ prompt: "And `twice`?", fetches: ["twice"] }]);
});

scenario("a fetched node with no name stays fetched when lines go in above it", async (ui) => {
  const program = "a = Constant(3.0)\nb = exp(a * 2)\n";
  await openDocument(ui, { program });
  const product = () => ui.page.locator('.graph .node.lit[data-name^="mul"]');
  await ui.fetch(await ui.page.locator('.graph .node[data-name^="mul"]').getAttribute("data-name"));
  await ui.type(program.replace("b =", "c = exp(a * 5)\nb ="));
  assert.deepEqual(await product().locator(".value").allTextContents(), ["6"]);
  await ui.press("Undo");
  assert.deepEqual(await product().locator(".value").allTextContents(), ["6"]);
});

scenario("an optimizer gets its own arguments back", async (ui) => {
  const program =
    "w = Variable(1.0)\nloss = w * w\ntrain = MomentumOptimizer(0.1, momentum=0.5).minimize(loss)\n";
  await openDocument(ui, { program });
  await ui.choose("Optimizer", "Adam");
  await ui.set("Learning rate", "0.2");
  await ui.choose("Optimizer", "RMSProp");
  assert.match(await ui.program(), /RMSPropOptimizer\(0\.2\)/);
  await ui.choose("Optimizer", "Momentum");
  assert.equal(await ui.program(), program.replace("0.1", "0.2"));
});

scenario(
  "a number typed into a variable is saved and shared, until it is taken back",
  async (ui, visitor) => {
    const program = "w = Variable([1.0, 2.0])\ntotal = reduce_sum(w)\n";
    await openDocument(ui, { program, fetches: ["total"] });
    const typeIn = async (ui, number) => {
      await ui.select("w");
      await ui.page
        .getByLabel(/^Row \d, column \d/)
        .last()
        .fill(number);
      await ui.page.keyboard.press("Enter");
      await ui.settled();
    };
    await typeIn(ui, "40");
    const friend = await visitor();
    await friend.open(new URL(await ui.shareLink()).hash);
    assert.equal(await friend.valueOn("total"), "41");
    await typeIn(friend, "7");
    await friend.press("Reset");
    assert.equal(await friend.valueOn("total"), "41");
    await friend.press("Remove my values");
    assert.equal(await friend.valueOn("total"), "3");
    assert.ok(!("values" in (await documentOf(friend))));

    await ui.reload();
    await ui.type(program.replaceAll("w", "v"));
    assert.equal(await ui.valueOn("total"), "41");
    await ui.type(program.replaceAll("w", "v").replace("2.0", "5.0"));
    assert.equal(await ui.valueOn("total"), "6", "the text's new start wins");
    await ui.press("Undo");
    assert.equal(await ui.valueOn("total"), "41");
  },
);

scenario("Reset goes back to the typed numbers that training began from", async (ui) => {
  await ui.lesson("too-high-a-rate");
  await ui.select("w");
  await ui.set("Row 0, column 0", "2");
  await ui.step();
  await ui.set("Row 0, column 0", "5");
  await ui.step();
  await ui.press("Reset");
  assert.match(await ui.text(".notice"), /typed are taken back/);
  assert.deepEqual([await ui.readout("loss"), (await documentOf(ui)).values], [4, { w: { 0: 2 } }]);
});

scenario("reading a table another way keeps its target and features", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.drop("prices.csv", "price;size;age;rooms\n1.250;1;7;2\n2.500;2;5;9\n3.750;4;8;4\n");
  await ui.choose("Target", "price");
  await ui.field("age").uncheck();
  await ui.field("Standardise the features").check();
  await ui.page.getByText("Read it another way").click();
  await ui.choose("Decimal mark", "Comma");
  const { rows, target, features, standardize } = (await documentOf(ui)).data;
  assert.deepEqual([rows[0][0], target, features, standardize], [1250, 0, [1], true]);
});

scenario("a table that cannot be used leaves no earlier one to train", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.drop("doses.csv", "dose,effect\n1,2\n2,4\n3,6\n");
  const rows = Array.from({ length: 12 }, (_, row) =>
    `${row % 5};${row + 0.5};${521 + row}.254,00 €`.replace(".5", ",5"),
  );
  await ui.drop("houses.csv", `rooms;size;price\n${rows.join("\n")}`);
  assert.match(await ui.text(".panel"), /"price" holds text such as "521\.254,00 €"/);
  assert.doesNotMatch(await ui.text(".panel"), /← doses/);
  assert.ok(await ui.button("Play").isDisabled());
  await ui.choose("Target", "size");
  await ui.step();
  assert.match(await ui.text(".feeds"), /houses\.csv: rooms/);

  await ui.type(`${await ui.program()}\noops(`);
  await ui.choose("Data set", "Wave (regression)");
  assert.ok(await ui.button("Play").isDisabled());
});

scenario("reading a large table another way keeps the choice of all rows", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.drop(
    "long.csv",
    `a,b\n${Array.from({ length: 2001 }, (_, row) => `${row % 7},${row % 11}.5\n`).join("")}`,
  );
  await ui.tab("Train");
  assert.equal(await ui.field("Batch size").inputValue(), "64");
  await ui.set("Batch size", "all");
  await ui.tab("Data");
  await ui.page.getByText("Read it another way").click();
  await ui.choose("Delimiter", "Comma");
  assert.equal((await documentOf(ui)).settings.batchSize, null);
});
