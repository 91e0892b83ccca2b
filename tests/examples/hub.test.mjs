import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

test("a model's file is downloaded once, and never kept in part", async (context) => {
  const answers = [
    (response) => response.writeHead(404).end(),
    (response) => response.writeHead(200, { "content-length": 100 }).write("half", () => response.destroy()),
    (response) => response.end("whole"),
  ];
  const asked = [];
  const server = createServer((request, response) => answers[asked.push(request.url) - 1](response));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const cache = mkdtempSync(join(tmpdir(), "lazygrad-models-"));
  context.after(() => {
    server.close().closeAllConnections();
    rmSync(cache, { recursive: true });
  });
  process.env.HF_ENDPOINT = `http://127.0.0.1:${server.address().port}`;
  process.env.LAZYGRAD_MODELS = cache;
  const { readModelFile } = await import("../../examples/pretrained/hub.mjs");

  await assert.rejects(readModelFile("a/b", "file"), /404/);
  await assert.rejects(readModelFile("a/b", "file"));
  for (let i = 0; i < 2; i++) assert.equal(`${await readModelFile("a/b", "file")}`, "whole");
  assert.deepEqual(asked, Array(3).fill("/a/b/resolve/main/file"));
  assert.deepEqual(readdirSync(join(cache, "a/b")), ["file"]);

  writeFileSync(join(cache, "own"), "mine");
  assert.equal(`${await readModelFile(cache, "own")}`, "mine");
});
