import assert from "node:assert/strict";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();
const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });

for (const [width, height] of [
  [320, 640],
  [390, 844],
  [844, 390],
]) {
  scenario(
    `at ${width} by ${height}, a form shows its Add button, and nothing beside it discards the form`,
    async (ui) => {
      await ui.startBlank();
      await ui.type("images = Placeholder([None, 4, 4, 1])\n");
      await ui.select("images");
      await ui.widenText();
      await ui.openForm("max_pool2d");
      await ui.assertInSight(ui.button("Add"));
      await ui.assertInSight(ui.node("images"));
      assert.ok(await ui.button("Add node").isDisabled());
      assert.equal(await ui.page.getByRole("button", { name: "Edit the node", disabled: false }).count(), 0);
      await ui.node("images").tap();
      await ui.press("Add");
      assert.match(await ui.program(), /= max_pool2d\(images, 2\)/);
      await ui.assertInSight(ui.node("max_pool2d1"));
      assert.equal(await ui.overflow(), 0);
    },
    phone(width, height),
  );
}

scenario(
  "turning a phone keeps the selected node, its name and the result in sight",
  async (ui) => {
    await ui.lesson("logistic-regression");
    await ui.select("prediction");
    await ui.page.setViewportSize({ width: 844, height: 390 });
    await ui.settled();
    for (const part of [ui.node("prediction"), ui.node("loss"), ui.button("Fetch"), ui.button("Step")])
      await ui.assertInSight(part);
    assert.ok(await ui.page.locator(".selection b").evaluate((name) => name.scrollWidth <= name.clientWidth));
  },
  phone(390, 844),
);

scenario(
  "on a phone, the graph's tools scroll away beneath Step",
  async (ui) => {
    await ui.open();
    await ui.page.locator(".tabs").evaluate((tabs) => scrollBy(0, tabs.getBoundingClientRect().top - 80));
    await ui.assertInSight(ui.button("Step"));
  },
  phone(390, 844),
);

scenario("on a tablet or a small laptop, the graph's tools need no scrolling", async (ui) => {
  await ui.lesson("logistic-regression");
  await ui.select("prediction");
  await ui.widenText();
  for (const [width, height] of [
    [1024, 768],
    [768, 1024],
    [900, 600],
    [1280, 500],
  ]) {
    await ui.page.setViewportSize({ width, height });
    await ui.settled();
    for (const name of ["Step", "Add node", "Fetch", "Zoom in"]) await ui.assertInSight(ui.button(name));
    await ui.assertInSight(ui.node("prediction"));
    assert.equal(await ui.overflow(), 0);
  }
});

scenario("an embed shows the notes, the question and the program beside the graph", async (ui) => {
  for (const width of [640, 900, 1100]) {
    await ui.page.setViewportSize({ width, height: 640 });
    await ui.open("?embed#lesson=only-what-is-needed");
    const parts = ["h1", ".quiz input", ".cm-line", ".graph", ".evaluated"];
    for (const part of parts) await ui.assertInSight(ui.page.locator(part).first());
  }
});

scenario(
  "a confusion matrix shows every column",
  async (ui) => {
    const iris = ["Iris-setosa", "Iris-versicolor", "Iris-virginica"];
    for (const classes of [
      iris,
      [...iris, "Iris-germanica", "Iris-sibirica", "Iris-pallida", "Iris-cristata"],
    ]) {
      const rows = Array.from({ length: 42 }, (_, row) => [
        row % 7,
        row % 5,
        row % 4,
        classes[row % classes.length],
      ]);
      await ui.lesson("logistic-regression");
      await ui.drop("iris.csv", ["a,b,c,species", ...rows].join("\n"));
      await ui.press("Write a model for this table");
      const matrix = ui.field("Confusion matrix");
      assert.equal(await matrix.locator("td").count(), classes.length ** 2);
      await ui.assertInSight(matrix.locator("td").last());
    }
  },
  { viewport: { width: 1280, height: 800 } },
);

scenario("a chart makes room for long numbers on its axes", async (ui) => {
  await ui.open();
  await ui.choose("Precision", "float64");
  await ui.type(
    "w = Variable(1e150)\nloss = w * w\ntrain = GradientDescentOptimizer(0.499).minimize(loss)\n",
  );
  await ui.step(2);
  const ticks = await ui.page.locator(".plot .tick").evaluateAll((texts) =>
    texts.map((text) => {
      const [own, plot] = [text, text.ownerSVGElement].map((element) => element.getBoundingClientRect());
      return { text: text.textContent, whole: own.left >= plot.left && own.right <= plot.right };
    }),
  );
  assert.ok(ticks.some(({ text }) => text === "1e300"));
  assert.deepEqual(
    ticks.filter(({ whole }) => !whole),
    [],
  );
});

scenario("a heat map numbers its rows and columns, and reads out the cell pointed at", async (ui) => {
  await ui.open();
  await ui.type("picture = Constant(np.arange(30.0).reshape(5, 6))\n");
  assert.deepEqual(await ui.page.locator(".ticks").allTextContents(), ["012345", "01234"]);
  const map = ui.page.getByRole("img", { name: /^Heat map/ });
  const { width, height } = await map.boundingBox();
  await map.hover({ position: { x: (4.5 / 6) * width, y: (2.5 / 5) * height } });
  assert.equal(await ui.text(".axes p"), "row 2, column 4: 16");
});
