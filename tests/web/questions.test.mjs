// A lesson's questions, words and arrows, as a student edits it and an instructor writes it.
import assert from "node:assert/strict";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

const replace = async (ui, old, text) => ui.type((await ui.program()).replace(old, text));

async function tick(ui, name) {
  await ui.page.getByRole("checkbox", { name }).check();
  await ui.settled();
}

scenario("an answer leaves the fetch alone, and stays right through passes and edits", async (ui) => {
  await ui.lesson("constant-folding");
  await ui.set("Your count", "5");
  const answer = await ui.valueOn("result");
  const counts = [(await ui.evaluated())[0]];
  for (const pass of [/folding/, /CSE/, /Simplification/]) {
    await tick(ui, pass);
    counts.push((await ui.evaluated())[0]);
    assert.match(await ui.text(".verdict"), /^Right.*5 nodes without the passes/);
  }
  assert.deepEqual(counts, [13, 9, 7, 5]);
  assert.equal(await ui.valueOn("result"), answer);
  await replace(ui, "variance * 6.2832", "variance");
  assert.match(await ui.text(".verdict"), /^Right.*evaluated 5 nodes.*Since your edit it is 3/);

  await ui.lesson("constant-folding");
  await tick(ui, /folding/);
  await ui.set("Your count", "5");
  assert.match(await ui.text(".verdict"), /^Right/);

  await ui.lesson("sharded-matmul");
  await ui.set("Your count", "3");
  assert.match(await ui.page.getByRole("row", { name: /Bytes sent/ }).textContent(), /128 B/);
});

scenario("a question is reworded, is asked once, and says when its node is gone", async (ui) => {
  await ui.lesson("gradients-are-nodes");
  const ask = ui.button("Ask for the count of the current fetches");
  await ui.press("Edit the notes");
  await ask.click();
  assert.ok(await ask.isDisabled());
  await ui.field("Question 2").fill("And both gradients?");
  await ui.press("Save");

  await replace(ui, /loss = .*/s, "dw, db = gradients(chance, [w, b])\n");
  assert.match(await ui.text(".quiz"), /How many does loss need.*The program has no loss/);
  await ui.press("Skip");
  assert.match(await ui.text(".quiz"), /And both gradients\?/);

  await ui.fetch("chance");
  await ui.press("Edit the notes");
  await ui.press("Ask it about the current fetches");
  await ui.press("Save");
  await ui.set("Your count", "6");
  assert.match(await ui.text(".verdict"), /^Right\. Fetching chance/);
});

scenario("the lesson arrows outlast an edit and a reload", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.choose("Optimizer", "Momentum");
  await ui.reload();
  await ui.press("Next lesson");
  await ui.page.getByRole("heading", { name: "Too high a rate" }).waitFor();
});

scenario(
  "a lesson's words go with its program, and come back with it; the student's own stay",
  async (ui) => {
    const other = "w = Variable(3.0)\nloss = w * w\ntrain = GradientDescentOptimizer(0.1).minimize(loss)\n";
    await ui.lesson("logistic-regression");
    const notes = await ui.text(".notes");
    await replace(ui, "[0.0]", "[0.5]");
    assert.equal(await ui.text(".notes"), notes);
    await ui.type(other);
    assert.deepEqual([await ui.text(".notes"), await ui.page.locator(".goal").count()], ["Untitled", 0]);
    await ui.press("Undo");
    assert.deepEqual([await ui.text(".notes"), await ui.page.locator(".goal").count()], [notes, 1]);

    await ui.press("Edit the notes");
    await ui.field("Title").fill("Mine");
    await ui.press("Save");
    await ui.type(other);
    assert.equal(await ui.text(".notes"), "Mine");
  },
);
