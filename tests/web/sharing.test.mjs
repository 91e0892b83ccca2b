import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { Playground, sample, useScenarios } from "./playground.mjs";

const scenario = useScenarios();

const linkTo = (document) =>
  `#v1=${deflateSync(JSON.stringify({ version: 1, ...document })).toString("base64url")}`;

scenario("work survives a reload, and opening a lesson or a link never destroys it", async (ui) => {
  await ui.open();
  const lesson = await ui.program();
  await ui.type("mine = Constant(41.0) + 1\n");
  await ui.reload();
  assert.equal(await ui.valueOn("mine"), "42");
  await ui.open();
  assert.equal(await ui.valueOn("mine"), "42", "the bare address reopens it too");

  await ui.press(/^Lessons/);
  await ui.page.getByRole("link", { name: /^\d+ ?Logistic regression/ }).click();
  await ui.node("prediction").waitFor();
  assert.equal(await ui.program(), lesson);
  await ui.open(linkTo({ title: "Theirs", program: "theirs = Constant(1.0)" }));
  await ui.type("changed = Constant(2.0)\n");

  await ui.press(/^Lessons/);
  const work = ui.page.locator(".work-list a");
  assert.equal(await work.count(), 2);
  await work.last().click();
  await ui.node("mine").waitFor();
});

scenario("two tabs on one piece of work keep both versions", async (ui) => {
  await ui.open();
  await ui.type("a = Constant(1.0)\n");
  const other = new Playground(await ui.page.context().newPage(), ui.url);
  await other.open();
  await other.type("b = Constant(2.0)\n");
  await ui.page.bringToFront();
  await ui.type("c = Constant(3.0)\n");
  await other.page.bringToFront();
  await other.reload();
  assert.equal(await other.program(), "b = Constant(2.0)\n");
});

scenario("when storage is full, the student is told and the work stays open", async (ui) => {
  await ui.open();
  await ui.page.evaluate(() => {
    for (let size = 2 ** 22, key = 0; size >= 1; ) {
      try {
        localStorage.setItem(`filler ${key++}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await ui.type("mine = Constant(42.0)\n");
  assert.match(await ui.text(".notice"), /no room.*Save as a file/);
  assert.equal(await ui.valueOn("mine"), "42");
});

scenario("a link reproduces the run, to the bit, for someone else", async (ui, visitor) => {
  await ui.lesson("xor-and-spirals");
  await ui.set("Seed", "9");
  await ui.set("Batch size", "32");
  await ui.press("Edit the notes");
  await ui.field("Title").fill("Week 5");
  await ui.press("Ask for the count of the current fetches");
  await ui.press("Save");
  await ui.fetch("prediction");
  const friend = await visitor();
  await friend.open(new URL(await ui.shareLink()).hash);
  assert.equal(await friend.text("h1"), "Week 5");
  assert.match(await friend.text(".quiz"), /fetching loss evaluate/);
  assert.deepEqual(await friend.evaluated(), await ui.evaluated());
  await Promise.all([ui.step(3), friend.step(3)]);
  assert.deepEqual(await friend.download(/^Download weights/), await ui.download(/^Download weights/));
});

scenario("what is too large for a link is saved as a file, which opens again", async (ui, visitor) => {
  const rows = Array.from({ length: 3000 }, (_, row) => `${Math.sin(row)},${Math.cos(row)}`);
  await ui.lesson("linear-regression");
  await ui.drop("large.csv", `a,b\n${rows.join("\n")}`);
  await ui.press("Share");
  const [download] = await Promise.all([
    ui.page.waitForEvent("download"),
    ui.button("Save as a file").click(),
  ]);
  const friend = await visitor();
  await friend.open();
  await friend.drop(download.suggestedFilename(), readFileSync(await download.path()));
  assert.equal(await friend.readout("loss"), await ui.readout("loss"));
});

scenario("a version 1 link, file and saved work still open", async (ui) => {
  const file = readFileSync(sample("version-1.lazygrad.json"), "utf8");
  const check = async () => {
    assert.equal(await ui.text("h1"), "Doubling");
    // The three rows are y = 2x at x = 1, 2, 3, so from w = 0 the loss is 4 + 16 + 36.
    assert.equal(await ui.readout("loss"), 56);
  };
  await ui.open(`#${readFileSync(sample("version-1.link.txt"), "utf8").trim()}`);
  await check();
  await ui.lesson("too-high-a-rate");
  await ui.drop("old.json", file);
  await check();
  await ui.page.evaluate((json) => localStorage.setItem("lazygrad.work.old", json), file);
  await ui.open("#work=old");
  await check();
});

scenario("a broken link gets a message, and the page lives on", async (ui) => {
  const good = linkTo({ program: "a = Constant(1.0)" });
  const cases = [
    [good.slice(0, -6), /damaged or was cut short/],
    [good.replace("v1", "v2"), /version 2/],
    [linkTo({ program: 5 }), /"program"/],
    ["#lesson=nothing", /no such lesson/],
    ["#work=elsewhere", /another browser/],
  ];
  for (const [link, message] of cases) {
    await ui.open(link);
    assert.match(await ui.text(".notice"), message);
  }
  await ui.step();
  assert.equal(await ui.readout("steps"), 1);
});

scenario(
  "markup in names, headers, notes and output shows as text, in the page and in its SVG",
  async (ui) => {
    const markup = "<img src=x onerror=alert(1)>";
    const data = {
      kind: "csv",
      columns: [markup, "b"],
      rows: [[1, markup]],
      features: [0],
      target: 1,
      warnings: [markup],
    };
    const program = `x = placeholder([None, 1], name="${markup}")\nprint("${markup}")`;
    await ui.open(
      linkTo({
        title: markup,
        notes: markup,
        task: `\`${markup}\``,
        program,
        data,
        fetches: [markup],
        settings: { tab: "data" },
      }),
    );
    assert.equal(await ui.text("h1"), markup);
    assert.equal(await ui.text(".printed pre"), markup);
    assert.equal(await ui.node(markup).locator(".title").textContent(), markup);
    assert.equal(await ui.page.getByRole("columnheader").first().textContent(), markup);
    assert.equal(await ui.page.locator("img[onerror]").count(), 0);

    const parsed = await ui.page.evaluate(
      (svg) => {
        const file = new DOMParser().parseFromString(svg, "image/svg+xml");
        const texts = [...file.querySelectorAll("text")];
        return {
          foreign: file.querySelectorAll("img, parsererror").length,
          texts: texts.map((text) => text.textContent),
          painted: texts.every((text) => text.hasAttribute("fill")),
        };
      },
      String(await ui.download(/as SVG/)),
    );
    assert.equal(parsed.foreign, 0);
    assert.ok(parsed.texts.includes(markup) && parsed.painted);
  },
);

scenario("embed mode hides the chrome, works in an iframe and stores nothing", async (ui) => {
  await ui.open(`?embed${linkTo({ program: "a = Constant(1.0)" })}`);
  await ui.page.setContent(
    `<iframe src="${ui.url}?embed#lesson=linear-regression" width="900" height="640"></iframe>`,
  );
  const frame = ui.page.frameLocator("iframe");
  await ui.button("Step", frame).click();
  await frame.locator("[data-readout=steps]", { hasText: "1" }).waitFor();
  await frame.getByLabel("Seed").fill("3");
  await frame.getByLabel("Seed").press("Enter");
  await frame.locator("[data-readout=steps]", { hasText: "0" }).waitFor();
  assert.equal(await frame.getByRole("banner").count(), 0);
  assert.equal(await ui.page.evaluate(() => localStorage.length), 0);
});

scenario("the exported JavaScript gives the same loss in Node", async (ui) => {
  await ui.lesson("xor-and-spirals");
  await ui.set("Batch size", "128");
  await ui.step(4);
  await ui.fetch("loss");
  const input = await ui.download(/as JavaScript/);
  const cwd = fileURLToPath(new URL("../..", import.meta.url));
  const output = execFileSync(process.execPath, ["--input-type=module"], { input, cwd, encoding: "utf8" });
  const loss = Number(output.match(/^loss = (\S+)$/m)[1]);
  assert.equal(Number(loss.toPrecision(4)), await ui.readout("loss"));
});

scenario("weights go out and come back, and the wrong ones change nothing", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.step(2);
  const [trained, weights] = [await ui.readout("loss"), await ui.download(/^Download weights/)];
  await ui.press("Reset");
  assert.notEqual(await ui.readout("loss"), trained);
  await ui.press("File");
  const [chooser] = await Promise.all([
    ui.page.waitForEvent("filechooser"),
    ui.button(/^Load weights/).click(),
  ]);
  await chooser.setFiles({ name: "line.safetensors", mimeType: "application/octet-stream", buffer: weights });
  await ui.page.getByText("Loaded the weights").waitFor();
  assert.equal(await ui.readout("loss"), trained);

  await ui.type((await ui.program()).replace("Variable([-1.0])", "Variable([[0.5]])"));
  const before = await ui.readout("loss");
  await ui.drop("line.safetensors", weights);
  assert.match(await ui.text(".notice"), /could not be loaded.*\bb\b/);
  assert.equal(await ui.readout("loss"), before);
});

scenario("ONNX goes out, and a dropped model can be fetched and counted", async (ui) => {
  const requests = [];
  ui.page.context().on("request", (request) => requests.push(request.url()));
  await ui.lesson("linear-regression");
  const loadedAtFirst = requests.length;
  await ui.fetch("prediction");
  const exported = importOnnx(await ui.download(/as ONNX/));
  assert.deepEqual(new lg.Session().run(exported.outputs[0], { x: [[2]] }).toArray(), [[-3]]);
  assert.ok(
    requests.slice(loadedAtFirst).some((url) => /onnx/.test(url)),
    "the ONNX code is loaded only now",
  );

  lg.resetDefaultGraph();
  const hidden = lg.placeholder([null, 3], { name: "input" }).relu().named("hidden");
  const bytes = exportOnnx([hidden.exp().sum().named("score")]);
  const program = await ui.program();
  await ui.drop("model.onnx", bytes);
  assert.deepEqual(await ui.evaluated(), [4, 4]);
  await ui.fetch("hidden");
  assert.deepEqual(await ui.evaluated(), [2, 4]);

  await ui.drop("cut.onnx", bytes.subarray(0, 40));
  assert.match(await ui.text(".notice"), /cut\.onnx could not be opened/);
  await ui.press("Back to the program");
  assert.equal(await ui.program(), program);
  await ui.node("prediction").waitFor();
});

scenario("a link that names a node as an earlier release did opens on that node", async (ui) => {
  const program = `x = Placeholder([None, 2])
w = Variable(ones([2, 2]))
b = Variable(ones([2]))
loss = mean(square(x @ w + b))
train = MomentumOptimizer(0.1).minimize(loss)`;
  await ui.open(linkTo({ program, fetches: ["add_23"], feeds: { x: [[1, 2]] } }));
  const lit = await ui.evaluated();
  await ui.open(linkTo({ program, fetches: ["add_flushing_23"], feeds: { x: [[1, 2]] } }));
  assert.deepEqual(lit, await ui.evaluated());
  await ui.open(linkTo({ program, fetches: ["loss"], feeds: { x: [[1, 2]] } }));
  assert.notDeepEqual(lit, await ui.evaluated());
});
