import assert from "node:assert/strict";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

const SPECIES = ["élan", "ibex", "oryx"];
const ROWS = Array.from({ length: 36 }, (_, row) => [
  100 * (row % 3) + 0.5 * row + 0.25,
  (row % 5) + 0.5,
  (row * 7) % 4,
  SPECIES[row % 3],
]);
const HEADER = ["größe", "width", "spots", "species"];
const csv = (rows, delimiter = ",") => rows.map((row) => row.join(delimiter)).join("\n");
const CLEAN = csv([HEADER, ...ROWS]);

async function tableOf(ui) {
  const { columns, rows } = JSON.parse(await ui.download(/^Save as a file/)).data;
  return { columns, rows };
}

scenario("a dropped CSV is previewed, its columns chosen, and a model trained on it", async (ui) => {
  await ui.open();
  await ui.drop("antelopes.csv", CLEAN);
  assert.deepEqual(await ui.field("Preview").getByRole("columnheader").allTextContents(), HEADER);
  assert.match(await ui.text(".alert"), /suits two classes, but species has 3/);
  await ui.field("Standardise the features").check();
  await ui.press("Write a model for this table");
  assert.match(await ui.node("x").textContent(), /← antelopes\.csv/);
  await ui.playUntil(ui.page.getByText("100% of test rows right"));
  await ui.field("Confusion matrix").waitFor();

  await ui.tab("Data");
  assert.match(await ui.text(".panel"), /27 rows to train on and 9 to test, in 3 classes/);
  await ui.field("spots").uncheck();
  await ui.settled();
  assert.match(await ui.text(".feeds"), /x← antelopes\.csv: größe, widthy← antelopes\.csv: species/);
  await ui.tab("Train");
  await ui.page.getByText("Decision boundary").waitFor();

  await ui.tab("Data");
  await ui.choose("Target", "width");
  await ui.press("Write a model for this table");
  await ui.page.getByRole("img", { name: "Fitted curve" }).waitFor();
});

scenario("a file as people save it gives the clean file's table", async (ui) => {
  const european = `Field notes, May\n\n${csv([HEADER, ...ROWS], " ; ").replaceAll(".", ",")}\n\n`.replaceAll(
    "\n",
    "\r\n",
  );
  const quoted = csv(
    [HEADER, ...ROWS].map((row) => row.map((cell) => `"${cell}"`)),
    "\t",
  );
  await ui.open();
  for (const bytes of [
    Buffer.from(european, "latin1"),
    Buffer.from(`\ufeff${quoted}`, "utf16le"),
    `\ufeff${CLEAN}`,
  ]) {
    await ui.open("#lesson=logistic-regression");
    await ui.drop("saved.csv", bytes);
    assert.deepEqual(await tableOf(ui), { columns: HEADER, rows: ROWS });
  }
});

scenario("a program is read from UTF-16, and letters that cannot be read are reported", async (ui) => {
  await ui.open();
  await ui.drop("wide.py", Buffer.from("\ufeffmine = Constant(42.0)  # größe\r\n", "utf16le"));
  assert.equal(await ui.valueOn("mine"), "42");
  await ui.drop("old.py", Buffer.from("mine = Constant(7.0)  # größe\n", "latin1"));
  assert.match(await ui.text(".notice"), /letters of old\.py could not be read/);
});

scenario("a guessed encoding is reported, and can be chosen", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.drop("towns.csv", Buffer.from("wiek,ludno\x9c\xe6\n1,2\n3,4\n", "latin1"));
  assert.match(await ui.text(".warnings"), /read as windows-1252/);
  await ui.page.getByText("Read it another way").click();
  await ui.choose("Encoding", "Central European");
  assert.deepEqual((await tableOf(ui)).columns, ["wiek", "ludność"]);
});

scenario("a missing cell is reported by row and column, and its row is left out", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.tab("Data");
  await ui.press("Paste…");
  await ui.page
    .getByLabel("Cells from a spreadsheet")
    .fill("dose\teffect\n1\t2.5\n2\t\n3\t6.5\nfour\t8.5\n5\t10.5\n");
  await ui.press("Read the table");
  assert.match(await ui.text(".warnings"), /Row 3, column "effect".*Row 5, column "dose"/);
  assert.match(await ui.text(".panel"), /2 rows left out/);
  await ui.select("y");
  assert.deepEqual(await ui.field("Value as numbers").getByRole("cell").allTextContents(), [
    "2.5",
    "6.5",
    "10.5",
  ]);
});

scenario("an ambiguous number is reported, and can be settled", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.drop("prices.csv", "size;price\n1;1.250\n2;2.500\n3;3.750\n");
  assert.match(await ui.text(".warnings"), /Row 2, column "price"/);
  await ui.page.getByText("Read it another way").click();
  await ui.choose("Decimal mark", "Comma");
  assert.deepEqual((await tableOf(ui)).rows, [
    [1, 1250],
    [2, 2500],
    [3, 3750],
  ]);
});

scenario("data that does not fit the program says so, and an unreadable file changes nothing", async (ui) => {
  await ui.lesson("linear-regression");
  const loss = await ui.readout("loss");
  await ui.drop("book.csv", Buffer.from([0x50, 0x4b, 3, 4, 0, 0]));
  assert.match(await ui.text(".notice"), /book\.csv could not be read.*spreadsheet/);
  assert.equal(await ui.readout("loss"), loss);
  await ui.tab("Data");
  await ui.choose("Data set", "Moons");
  assert.match(await ui.text(".alert"), /x is declared as \[\?, 1\], but moons has 2 features/);

  await ui.type("p = Placeholder([3])\nloss = reduce_sum(p)\n");
  await ui.press("Give it a value");
  await ui.set("Feed your own value", "[1, 2, 4]");
  assert.equal(await ui.valueOn("loss"), "7");
});

scenario(
  "data that the program does not use says so, and a misfit points at its own placeholder",
  async (ui) => {
    const table = "a,b,kind\n1,2,x\n3,5,y\n4,1,z\n";
    await ui.lesson("attention");
    await ui.drop("kinds.csv", table);
    assert.match(await ui.text(".panel"), /does not use this data/);
    await ui.tab("Train");
    assert.equal(await ui.field("Batch size").count(), 0);

    await ui.lesson("logistic-regression");
    await ui.drop("kinds.csv", table);
    assert.match(await ui.text(".alert"), /y holds one number a row/);
    await ui.press("Give it a value");
    assert.equal(await ui.text(".node-name"), "y");
  },
);

scenario("replacing a table keeps the saved work that holds it", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.drop("antelopes.csv", CLEAN);
  const first = new URL(ui.page.url()).hash;
  await ui.drop("doses.csv", "dose,effect\n1,2\n3,4\n");
  assert.match(await ui.text(".notice"), /antelopes\.csv is kept/);
  const second = new URL(ui.page.url()).hash;
  await ui.page.getByText("Read it another way").click();
  await ui.choose("Header", "Has one");
  assert.equal(new URL(ui.page.url()).hash, second);
  await ui.choose("Data set", "Moons");
  await ui.reload();
  assert.equal(await ui.field("Data set").inputValue(), "moons");

  await ui.open(first);
  assert.deepEqual(await tableOf(ui), { columns: HEADER, rows: ROWS });
  await ui.open(second);
  assert.deepEqual((await tableOf(ui)).columns, ["dose", "effect"]);
});

scenario("a table that is still being read stays out of the next document", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      if (request.method !== "readCsv") return post.call(this, request);
      addEventListener("hashchange", () => setTimeout(() => post.call(this, request)), { once: true });
      location.hash = "lesson=logistic-regression";
    };
  });
  await ui.drop("antelopes.csv", CLEAN);
  assert.match(await ui.text(".notice"), /antelopes\.csv was not used/);
  assert.equal(new URL(ui.page.url()).hash, "#lesson=logistic-regression");
});

scenario("after the engine crashes, the page says so and Reset brings it back", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      if (request.method !== "advance") return post.call(this, request);
      Worker.prototype.postMessage = post;
      setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "Out of memory" })));
    };
  });
  await ui.step();
  assert.match(await ui.text(".build-error"), /engine stopped unexpectedly/);
  assert.ok(await ui.button("Step").isDisabled());
  await ui.press("Reset");
  const loss = await ui.readout("loss");
  await ui.step();
  assert.ok((await ui.readout("loss")) < loss);
});

scenario("a number field takes a decimal comma, unless it could mark thousands", async (ui) => {
  await ui.lesson("linear-regression");
  const rate = ui.field("Learning rate");
  for (const [typed, read] of [
    ["1,5", "1.5"],
    ["0,125", "0.125"],
  ]) {
    await ui.set("Learning rate", typed);
    assert.equal(await rate.inputValue(), read);
  }
  await ui.set("Learning rate", "1,000");
  assert.equal(await rate.getAttribute("aria-invalid"), "true");
});
