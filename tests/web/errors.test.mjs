import assert from "node:assert/strict";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

const LAYERS = `def dense(x, n):
    return x @ Variable(zeros([n, 1]))
def model(x):
    return dense(x, 3)
`;

scenario("a shape error names the line that made the node, and the calls that led there", async (ui) => {
  await ui.open();
  await ui.type(`${LAYERS}x = Placeholder([None, 2])\nloss = sum(model(x))\n`);
  assert.match(await ui.text(".build-error"), /^Line 2, called from line 4, from line 6: .*\[3, 1\]/);

  const unshaped = `${LAYERS}x = Placeholder([None, None])\nloss = sum(model(x))\n`;
  await ui.type(`${unshaped}Session().run(loss, {x: [[1, 2]]})\n`);
  assert.match(await ui.text(".build-error"), /^Line 2, called from line 4, from line 6: .*\[3, 1\]/);
  assert.match(await ui.text(".error-line"), /return x @/);

  await ui.type(`${unshaped}Session().run(x, {x: [[1, 2]]})\n`);
  await ui.fetch("loss");
  assert.match(await ui.text(".alert"), /cannot run\. Line 2, called from line 4, from line 6: .*\[3, 1\]/);
});
