// What the page says about training: paths, goals, losses and scores.
import assert from "node:assert/strict";
import { seededRandom } from "../../web/src/data/dataset.ts";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

async function trail(ui) {
  const d = await ui.page.locator(".trail .stroke").getAttribute("d");
  return d
    .slice(1)
    .split("L")
    .map((point) => point.split(",").map(Number));
}

scenario("the path over the loss keeps its first steps however long training goes on", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.step(5);
  const first = await trail(ui);
  await ui.playTo(2000);
  assert.deepEqual((await trail(ui)).slice(0, 6), first);

  await ui.lesson("too-high-a-rate");
  await ui.set("Learning rate", "0.9");
  await ui.playTo(300);
  // Each step multiplies w by -0.8.
  const across = (await trail(ui)).map(([x]) => x);
  const distances = across
    .slice(0, 3)
    .map((x) => ((x - across.at(-1)) / (across[0] - across.at(-1))).toFixed(2));
  assert.deepEqual(distances, ["1.00", "-0.80", "0.64"]);
});

scenario("a goal is ticked only in time, at the step that reached it", async (ui) => {
  const open = (rate, goal) =>
    ui.drop(
      "goal.json",
      JSON.stringify({
        version: 1,
        program: `w = Variable(1.0)\nloss = w * w\ntrain = GradientDescentOptimizer(${rate}).minimize(loss)\n`,
        goal,
      }),
    );
  await ui.open();
  // The loss is (1 - 2 * rate) ** (2 * step): under 0.01 from step 114 at rate 0.01, and from 230 at 0.005.
  await open(0.01, { loss: 0.01, steps: 200 });
  await ui.playTo(300);
  assert.equal((await ui.text(".goal.reached")).trim(), "Loss under 0.01 by step 114.");
  await ui.set("Learning rate", "0.005");
  await ui.playTo(300);
  assert.match(await ui.text(".goal"), /^Goal missed.*within 200 steps.*by step 230\./);
  assert.equal(await ui.page.locator(".goal.reached").count(), 0);
});

scenario("with batches, the loss of all rows is told from the batch's", async (ui) => {
  await ui.lesson("linear-regression");
  assert.equal(await ui.readout("loss"), Number(await ui.valueOn("loss")));
  await ui.set("Batch size", "8");
  assert.notEqual(await ui.readout("loss"), Number(await ui.valueOn("loss")));
  assert.match(await ui.text(".readouts"), /loss, all rows/);
  assert.match(await ui.text(".panel"), /all 150 training rows.*next batch, of 8/);
});

scenario("a program's own steps are counted, and its own rows are not called test rows", async (ui) => {
  await ui.open();
  await ui.type(`x = Placeholder([None, 2])
y = Placeholder([None, 1])
v = Variable([[0.0], [0.0]])
prediction = sigmoid(x @ v)
loss = mean((prediction - y) ** 2)
train = AdamOptimizer(0.1).minimize(loss)
session = Session()
feed = {x: [[1, 0], [0, 1]], y: [[1], [0]]}
for i in range(50):
    session.run([train, loss] if i % 10 else train, feed)
    session.run(loss, feed)
`);
  assert.equal(await ui.readout("steps"), 50);
  assert.equal(await ui.text("[data-readout=accuracy]"), "100% of training rows right");
  await ui.step();
  assert.equal(await ui.readout("steps"), 51);
});

scenario("a score reads the prediction as the loss does, as logits or as the target itself", async (ui) => {
  const accuracyOf = async (inputs, loss) => {
    await ui.type(`x = Placeholder([None, 1])
y = Placeholder([None, 1])
prediction = x * 1
loss = mean(${loss})
Session().run(loss, {x: ${inputs}, y: [[0], [0], [1], [1]]})
`);
    return ui.text("[data-readout=accuracy]");
  };
  await ui.open();
  const all = "100% of training rows right";
  assert.equal(await accuracyOf("[[-0.1], [0.2], [0.8], [1.1]]", "(y - prediction) ** 2"), all);
  assert.equal(await accuracyOf("[[0], [0], [0.2], [0.3]]", "sigmoid_cross_entropy(prediction, y)"), all);
});

scenario("a picture's axes are in the table's units, though the features are standardised", async (ui) => {
  const rows = Array.from(
    { length: 20 },
    (_, row) => `${500 + 10 * ((7 * row) % 20)},${((7 * row) % 20) / 19}`,
  );
  await ui.open();
  await ui.drop("areas.csv", ["area,share", ...rows].join("\n"));
  await ui.press("Write a model for this table");
  const labels = await ui.page.locator(".panel figure").first().locator("svg text").allTextContents();
  assert.ok(labels.includes("600"), `${labels}`);
});

scenario(
  "the starter model beats the baseline, does not overfit, and follows the target's scale",
  async (ui) => {
    const random = seededRandom(1);
    const draw = () => 2 * random() - 1;
    const rows = Array.from({ length: 100 }, (_, row) => {
      const features = Array.from({ length: 6 }, draw);
      const price = 3e5 + 1e5 * (features[0] + features[1] + 0.6 * draw());
      return [row + 1, ...features, 0.01 * (features[2] + 0.3 * draw()), price].join(",");
    });
    await ui.open();
    await ui.drop("houses.csv", ["Nr,a,b,c,d,e,f,rate,price", ...rows].join("\n"));
    assert.deepEqual([await ui.field("Nr").isChecked(), await ui.field("a").isChecked()], [false, true]);
    await ui.field("rate").uncheck();
    await ui.press("Write a model for this table");
    const missed = async (steps) => {
      await ui.playTo(steps);
      const [miss, baseline] = [await ui.readout("miss"), await ui.readout("baseline")];
      return miss / baseline;
    };
    // The noise alone is 0.39 of the price's spread, and 0.29 of the rate's.
    const [early, late] = [await missed(100), await missed(1500)];
    assert.ok(late < 0.5 && late < 1.1 * early, `from ${early} to ${late}`);

    await ui.tab("Data");
    await ui.choose("Target", "rate");
    await ui.tab("Train");
    assert.ok((await missed(100)) < 0.5);
  },
);
