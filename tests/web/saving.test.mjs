import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Playground, sample, useScenarios } from "./playground.mjs";

const scenario = useScenarios();

const SAVED = "Your copy, saved in this browser";
const SMALL_TABLE = "dose,effect\n1,2\n2,4\n3,6\n";
const tableOf = (count) =>
  `a,b\n${Array.from({ length: count }, (_, row) => `${Math.sin(row)},${Math.cos(row)}`).join("\n")}`;

const hashOf = (ui) => new URL(ui.page.url()).hash;
const header = (ui, text) => ui.page.getByRole("banner").getByText(text, { exact: true }).waitFor();
const documentOf = async (ui) => JSON.parse(await ui.download(/^Save as a file/));

async function workTitles(ui) {
  await ui.press(/^Lessons/);
  const titles = await ui.page.locator(".work-list .clip").allTextContents();
  await ui.press("Close");
  return titles;
}

async function deleteWork(ui, title) {
  await ui.press(/^Lessons/);
  await ui.press(`Delete ${title}`);
  await ui.press("Delete for good");
  await ui.press("Close");
}

async function go(ui, direction, title) {
  await ui.page.evaluate((direction) => history[direction](), direction);
  await ui.page.getByRole("heading", { level: 1, name: title }).waitFor();
  await ui.settled();
}

async function retitle(ui, title) {
  await ui.press("Edit the notes");
  await ui.field("Title").fill(title);
  await ui.press("Save");
}

const fillLocalStorage = (ui) =>
  ui.page.evaluate(() => {
    for (let size = 2 ** 22, key = 0; size >= 1; ) {
      try {
        localStorage.setItem(`filler ${key++}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });

const storedTables = (ui) =>
  ui.page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("lazygrad"));
    return done(database.transaction("tables").objectStore("tables").count());
  });

scenario(
  "writing a model for a table leaves the student's program, notes and questions saved",
  async (ui) => {
    await ui.lesson("linear-regression");
    await ui.type("mine = Constant(42.0)\n");
    await ui.press("Edit the notes");
    await ui.field("Title").fill("Week 5");
    await ui.press("Ask for the count of the current fetches");
    await ui.press("Save");
    await ui.drop("doses.csv", SMALL_TABLE);
    const [hash, before] = [hashOf(ui), await documentOf(ui)];
    await ui.press("Write a model for this table");
    assert.match(await ui.text(".notice"), /copy.*Week 5/);
    assert.deepEqual(await workTitles(ui), ["doses.csv", "Week 5"]);
    await ui.press("Undo");
    assert.equal(await ui.program(), before.program);
    await ui.open(hash);
    assert.deepEqual(await documentOf(ui), before);
  },
);

scenario("large tables do not fill the storage, and copies share one", async (ui) => {
  await ui.lesson("linear-regression");
  for (const name of ["one.csv", "two.csv", "three.csv"]) await ui.drop(name, tableOf(52_000));
  await header(ui, SAVED);
  assert.ok((await ui.page.evaluate(() => JSON.stringify(localStorage).length)) < 10_000);
  await retitle(ui, "Mine");
  await ui.press("Write a model for this table");
  assert.equal(await storedTables(ui), 3);
  await deleteWork(ui, "Mine");
  await ui.reload();
  const { rows } = (await documentOf(ui)).data;
  assert.deepEqual([rows.length, rows.at(-1)], [52_000, [Math.sin(51_999), Math.cos(51_999)]]);
  await deleteWork(ui, "three.csv");
  assert.equal(await storedTables(ui), 2);
});

scenario("a keystroke is saved before a reload can begin", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.drop("waves.csv", tableOf(1000));
  await ui.editor.click();
  await ui.page.keyboard.press("ControlOrMeta+End");
  // From here on IndexedDB never answers, as if the page were gone before it could.
  await ui.page.evaluate(() => {
    indexedDB.open = () => new EventTarget();
  });
  await ui.page.keyboard.insertText("# last words");
  await ui.reload();
  const { program, data } = await documentOf(ui);
  assert.match(program, /# last words$/);
  assert.equal(data.rows.length, 1000);
});

scenario("with storage full the header stays true, and saving resumes when there is room", async (ui) => {
  await ui.lesson("linear-regression");
  await retitle(ui, "Mine");
  await ui.lesson("deferred-execution");
  await fillLocalStorage(ui);
  await ui.drop("mine.py", "mine = Constant(42.0)\n");
  await header(ui, "Not saved");
  await go(ui, "back", "Deferred execution");
  await go(ui, "forward", "mine.py");
  await header(ui, "Not saved");
  await ui.page.evaluate(() => {
    for (const key of Object.keys(localStorage)) if (key.startsWith("filler")) localStorage.removeItem(key);
  });
  await header(ui, SAVED);
  assert.equal(await ui.page.locator(".notice").count(), 0);
  await ui.reload();
  assert.equal(await ui.valueOn("mine"), "42");
});

const refuse = (ui, name) =>
  ui.page.context().addInitScript((name) => {
    Object.defineProperty(window, name, {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    });
  }, name);

scenario(
  "a browser that refuses storage gets a true header, on a phone too",
  async (ui) => {
    await refuse(ui, "localStorage");
    await ui.open();
    await ui.type("mine = Constant(42.0)\n");
    await header(ui, "Not saved");
    assert.match(await ui.text(".notice"), /store nothing.*Save as a file/);
  },
  { viewport: { width: 390, height: 800 } },
);

scenario("without IndexedDB a table is saved while it fits, and the header says when not", async (ui) => {
  await refuse(ui, "indexedDB");
  await ui.lesson("linear-regression");
  await ui.drop("waves.csv", tableOf(1000));
  await header(ui, SAVED);
  await ui.reload();
  assert.equal((await documentOf(ui)).data.rows.length, 1000);
  await fillLocalStorage(ui);
  await ui.drop("more.csv", tableOf(1000));
  await header(ui, "Not saved");
});

scenario("the header tells of work deleted in another tab, which can be kept with its table", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.drop("waves.csv", tableOf(1000));
  await retitle(ui, "Mine");
  const other = await ui.otherTab("#lesson=deferred-execution");
  await deleteWork(other, "Mine");
  await ui.page.bringToFront();
  await header(ui, "Deleted in another tab");
  await ui.tab("Walk");
  assert.deepEqual(await workTitles(ui), []);
  await ui.press("Keep it");
  await header(ui, SAVED);
  await ui.reload();
  assert.equal((await documentOf(ui)).data.rows.length, 1000);
});

scenario("looking in a second tab makes no copy, and editing there says that it does", async (ui) => {
  await ui.open();
  await ui.type("a = Constant(1.0)\n");
  const other = await ui.otherTab();
  await other.tab("Inspect");
  await ui.page.bringToFront();
  await ui.type("a = Constant(2.0)\n");
  await other.page.bringToFront();
  await header(other, "Changed in another tab");
  await other.tab("Walk");
  assert.equal(hashOf(other), hashOf(ui));
  assert.equal((await workTitles(other)).length, 1);
  await other.press("Show the changes");
  await header(other, SAVED);
  assert.equal(await other.program(), "a = Constant(2.0)\n");

  await other.type("a = Constant(3.0)\n");
  await ui.page.bringToFront();
  await header(ui, "Changed in another tab");
  await ui.type("a = Constant(4.0)\n");
  assert.match(await ui.text(".notice"), /Another tab.*copy/);
  assert.equal((await workTitles(ui)).length, 2);
});

/** All of localStorage, as release 0.1.0 left it after two pieces of work. */
const RELEASED = JSON.parse(readFileSync(sample("version-1.storage.json"), "utf8"));

async function plant(ui, storage) {
  await ui.open("?embed");
  await ui.page.evaluate((storage) => Object.assign(localStorage, storage) && null, storage);
}

async function assertOpensWhole(ui) {
  for (const [key, json] of Object.entries(RELEASED).filter(([key]) => key.startsWith("lazygrad.work."))) {
    await ui.open(`#work=${key.slice("lazygrad.work.".length)}`);
    await header(ui, SAVED);
    assert.deepEqual(await documentOf(ui), JSON.parse(json));
  }
  assert.deepEqual(await workTitles(ui), ["Doses", "Doubling"]);
}

const tableHasMoved = (ui) => ui.page.waitForFunction(() => JSON.stringify(localStorage).length < 4000);

scenario("saved work of version 1 opens whole when two tabs move its table at once", async (ui) => {
  await plant(ui, RELEASED);
  const other = new Playground(await ui.page.context().newPage(), ui.url);
  await Promise.all([ui.page.goto(ui.url), other.page.goto(ui.url)]);
  for (const tab of [ui, other]) {
    await tableHasMoved(tab);
    await header(tab, SAVED);
    assert.equal(await tab.text("h1"), "Doses");
  }
  await other.page.close();
  await assertOpensWhole(ui);
});

scenario("saved work of version 1 outlasts a move that is cut off", async (ui) => {
  await plant(ui, RELEASED);
  // The table reaches IndexedDB, and the page is gone before it hears so.
  await ui.page.addInitScript(() => {
    if (!location.search.includes("cut")) return;
    const listen = IDBTransaction.prototype.addEventListener;
    IDBTransaction.prototype.addEventListener = function (type) {
      if (type === "complete") listen.call(this, type, () => (window.cutOff = true));
    };
  });
  await ui.open("?cut");
  await ui.page.waitForFunction(() => window.cutOff);
  assert.deepEqual(await ui.page.evaluate(() => ({ ...localStorage })), RELEASED);
  await ui.open();
  await tableHasMoved(ui);
  await assertOpensWhole(ui);
});

scenario("a dialog keeps its draft through a drag, Escape, Back and a bad table", async (ui) => {
  await ui.lesson("linear-regression");
  await retitle(ui, "Mine");
  await ui.press("Edit the notes");
  const [title, dialog] = [ui.field("Title"), ui.page.getByRole("dialog")];
  await title.hover();
  await ui.page.mouse.down();
  await ui.page.mouse.move(5, 5);
  await ui.page.mouse.up();
  await title.fill("Draft");
  for (let press = 0; press < 3; press++) await ui.page.keyboard.press("Escape");
  await ui.page.mouse.click(5, 5);
  await ui.press("Keep editing");
  assert.equal(await title.inputValue(), "Draft");

  await go(ui, "back", /regression/);
  assert.equal(await dialog.count(), 0);
  await go(ui, "forward", "Mine");
  await ui.press("Edit the notes");
  assert.equal(await title.inputValue(), "Draft");
  await ui.press("Close");
  await ui.press("Discard");
  assert.deepEqual([await dialog.count(), await ui.text("h1")], [0, "Mine"]);

  await ui.tab("Data");
  await ui.press("Paste…");
  const cells = ui.page.getByLabel("Cells from a spreadsheet");
  await cells.fill('a,b\n1,"2\n3,4\n');
  await ui.press("Read the table");
  assert.match(await dialog.getByRole("alert").textContent(), /quote/);
  await cells.fill((await cells.inputValue()).replace('"', ""));
  await ui.press("Read the table");
  assert.equal(await dialog.count(), 0);
});

scenario("an edit in an embed goes along to the full page", async (ui) => {
  await ui.open("?embed#lesson=linear-regression");
  await ui.type("mine = Constant(42.0)\n");
  await ui.tab("Train");
  await ui.field("Seed").fill("7");
  const [page] = await Promise.all([
    ui.page.context().waitForEvent("page"),
    ui.page.getByRole("link", { name: "Open in lazygrad" }).click(),
  ]);
  const full = new Playground(page, ui.url);
  await full.node("mine").waitFor();
  assert.equal(await full.field("Seed").inputValue(), "7");
});

scenario("Back loses no pasted table, and leaves no link to the document before", async (ui) => {
  await ui.lesson("linear-regression");
  const lessonLink = await ui.shareLink();
  await ui.set("Seed", "2");
  await ui.tab("Data");
  await ui.press("Paste…");
  const cells = ui.page.locator("dialog textarea");
  await cells.fill("a,b\n1,2\n3,4\n");
  await ui.page.goBack();
  await cells.waitFor({ state: "detached" });
  await ui.page.goForward();
  assert.equal(await cells.inputValue(), "a,b\n1,2\n3,4\n");
  await ui.press("Close");
  await ui.press("Discard");

  await ui.press("Share");
  assert.notEqual(await ui.field("Link").inputValue(), lessonLink);
  await ui.page.goBack();
  await ui.page.waitForFunction((link) => document.querySelector("dialog input")?.value === link, lessonLink);
});
