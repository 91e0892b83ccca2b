// Reads a model's files from Hugging Face, through a cache on disk, or from a folder of your own.
import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Tokenizer } from "@huggingface/tokenizers";

const HUB = process.env.HF_ENDPOINT ?? "https://huggingface.co";
const CACHE = process.env.LAZYGRAD_MODELS ?? join(homedir(), ".cache", "lazygrad", "models");

/** @type {(url: string, path: string) => Promise<void>} */
async function download(url, path) {
  const response = await fetch(url).catch((cause) => {
    throw new Error(`Cannot reach ${url}. Download it to ${path}, or set HF_ENDPOINT to a mirror.`, {
      cause,
    });
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status} ${response.statusText}.`);
  const total = Number(response.headers.get("content-length"));
  /** @param {AsyncIterable<Uint8Array>} chunks */
  async function* showingProgress(chunks) {
    let [bytes, shown] = [0, 0];
    for await (const chunk of chunks) {
      bytes += chunk.length;
      const line = `${url}: ${Math.ceil(bytes / 1e6)}${total ? ` of ${Math.ceil(total / 1e6)}` : ""} MB`;
      if (Date.now() - shown > 500 || bytes === total) {
        process.stderr.write(`\r${line}`);
        shown = Date.now();
      }
      yield chunk;
    }
    process.stderr.write("\n");
  }
  // Only a whole file gets its name, so a download that was cut short is not taken for one.
  const partial = `${path}.${process.pid}.part`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    await pipeline(response.body, showingProgress, createWriteStream(partial));
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

/**
 * `model` is a folder, or else a name on the hub.
 * @type {(model: string, file: string) => Promise<Buffer>}
 */
export async function readModelFile(model, file) {
  if (existsSync(model)) return readFileSync(join(model, file));
  const path = join(CACHE, model, file);
  if (!existsSync(path)) await download(`${HUB}/${model}/resolve/main/${file}`, path);
  return readFileSync(path);
}

/** @type {(model: string, file: string) => Promise<any>} */
export const readModelJson = async (model, file) => JSON.parse(`${await readModelFile(model, file)}`);

/** @type {(model: string) => Promise<Tokenizer>} */
export const loadTokenizer = async (model) =>
  new Tokenizer(
    await readModelJson(model, "tokenizer.json"),
    await readModelJson(model, "tokenizer_config.json"),
  );
