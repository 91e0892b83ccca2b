/** Files that come in, by a drop or a chooser, and files that go out. */
import { batch, signal } from "@preact/signals";
import { exportSvg } from "../diagram/export-svg";
import { MAX_DOCUMENT_BYTES, parseDocument, serializeDocument } from "../document/parse";
import { createDocument } from "../document/types";
import { messageOf } from "../model/format";
import type { CsvHints } from "../model/studio";
import { edit, openAsWork, replaceData } from "./documents";
import { connected, engine, enqueue, observe, pending, requireGraph } from "./engine";
import {
  doc,
  graph,
  history,
  imported,
  notice,
  observation,
  opening,
  playing,
  selectedName,
  tell,
} from "./store";

const ONNX_NAME = /\.onnx$/i;
const MEGABYTE = 2 ** 20;
const MAX_CSV_BYTES = 8 * MEGABYTE;
const MAX_MODEL_BYTES = 512 * MEGABYTE;
/** A larger table starts with mini-batches. */
const MAX_FULL_BATCH = 2000;
const LARGE_TABLE_BATCH = 64;

function download(extension: string, type: string, content: string | Uint8Array | undefined): void {
  if (content === undefined) return;
  const title = imported.value?.name.replace(ONNX_NAME, "") ?? doc.value.title;
  const stem = title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 60);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content as BlobPart], { type }));
  link.download = `${stem || "graph"}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** What is fetched; with nothing fetched, the nodes that nothing else uses. */
function exportedNodes(): number[] {
  const fetches = observation.value?.run.fetches ?? [];
  const nodes = graph.value?.nodes ?? [];
  const used = new Set(nodes.flatMap((node) => node.inputs));
  return fetches.length > 0 ? fetches : nodes.filter((node) => !used.has(node.id)).map((node) => node.id);
}

const fromEngine = (extension: string, type: string, make: () => Promise<string | Uint8Array>) => async () =>
  download(extension, type, await enqueue(make, "Nothing was exported."));

const BINARY = "application/octet-stream";

export const saveDocument = (): void =>
  download("lazygrad.json", "application/json", serializeDocument(doc.value));
export const saveJavaScript = fromEngine("mjs", "text/javascript", () =>
  engine.call("exportJavaScript", exportedNodes()),
);
export const saveOnnx = fromEngine("onnx", BINARY, () => engine.call("exportOnnx", exportedNodes()));
export const saveWeights = fromEngine("safetensors", BINARY, () => engine.call("saveWeights"));
export const saveDot = fromEngine("dot", "text/vnd.graphviz", () => engine.call("exportDot"));

export function saveSvg(): void {
  const drawing = document.querySelector<SVGGElement>(".drawing");
  if (drawing) download("svg", "image/svg+xml", exportSvg(drawing));
}

/** The last CSV as it came, so that it can be read again another way. */
export const csvOriginal = signal<{
  name: string;
  content: string | Uint8Array;
  hints: CsvHints;
  rows: unknown;
} | null>(null);

/** Whether a file that was meant for the document `opened` comes too late. If so, the student is told. */
function cameTooLate(name: string, opened: number): boolean {
  if (opened === opening.value) return false;
  tell(`${name} was not used, because another document was opened while it was being read.`, "error");
  return true;
}

export async function openCsv(
  name: string,
  content: string | Uint8Array,
  hints: CsvHints = {},
): Promise<boolean> {
  const opened = opening.value;
  const data = await enqueue(
    () => engine.call("readCsv", name, content, hints),
    `${name} could not be read.`,
  );
  if (!data || cameTooLate(name, opened)) return false;
  const { settings, data: before } = doc.value;
  const original = csvOriginal.value;
  const rereading = before.kind === "csv" && original?.rows === before.rows && original.content === content;
  const batchSize = settings.batchSize ?? (data.rows.length > MAX_FULL_BATCH ? LARGE_TABLE_BATCH : null);
  batch(() => {
    notice.value = null;
    imported.value = null;
    csvOriginal.value = { name, content, hints, rows: data.rows };
    (rereading ? edit : replaceData)({ data, goal: null, settings: { ...settings, batchSize, tab: "data" } });
  });
  return true;
}

async function openOnnx(name: string, bytes: Uint8Array, companions: File[]): Promise<void> {
  const external = await Promise.all(
    companions.map(async (file) => [file.name, await bytesOf(file, MAX_MODEL_BYTES)]),
  );
  const files = { bytes, externalData: Object.fromEntries(external) };
  playing.value = false;
  return enqueue(async () => {
    const { graph: view, outputs } = await engine.call("openOnnx", files, {});
    batch(() => {
      imported.value = { name, files, fetches: outputs, feeds: {} };
      history.value = [outputs];
      selectedName.value = null;
      connected.value = true;
    });
    await observe(view);
  }, `${name} could not be opened.`);
}

export function closeImported(): void {
  batch(() => {
    imported.value = null;
    history.value = [doc.value.fetches];
  });
}

function openWeights(name: string, bytes: Uint8Array): Promise<void> {
  return enqueue(async () => {
    requireGraph();
    await engine.call("loadWeights", bytes);
    await observe();
    tell(`Loaded the weights in ${name}.`);
  }, `${name} could not be loaded.`);
}

async function bytesOf(file: File, limit: number): Promise<Uint8Array> {
  if (file.size > limit) throw new Error(`it is larger than ${limit / MEGABYTE} MB`);
  return new Uint8Array(await file.arrayBuffer());
}

/** A reader of bytes, from one of text. */
const asText = (open: (name: string, text: string) => void) => async (name: string, bytes: Uint8Array) => {
  const opened = opening.value;
  const { text, encoding, guessed } = (await import("lazygrad/data")).decodeText(bytes);
  if (cameTooLate(name, opened)) return;
  open(name, text);
  if (guessed) tell(`${name} was read as ${encoding}. If its letters are garbled, save it as UTF-8.`);
};

function openProgram(name: string, text: string): void {
  const program = text.replace(/\r\n?/g, "\n");
  openAsWork(createDocument({ title: name, program, fetches: ["loss"] }));
}

const READERS: [
  pattern: RegExp,
  limit: number,
  read: (name: string, bytes: Uint8Array, companions: File[]) => unknown,
][] = [
  [ONNX_NAME, MAX_MODEL_BYTES, openOnnx],
  [/\.safetensors$/i, MAX_MODEL_BYTES, openWeights],
  [/\.json$/i, MAX_DOCUMENT_BYTES, asText((_, text) => openAsWork(parseDocument(text)))],
  [/\.py$/i, MEGABYTE, asText(openProgram)],
  [/(?:)/, MAX_CSV_BYTES, (name, bytes) => openCsv(name, bytes)],
];

/** Opens one file. An ONNX model may come with the files that hold its weights. */
export async function openFiles(files: File[]): Promise<void> {
  const file = files.find(({ name }) => ONNX_NAME.test(name)) ?? files.at(0);
  if (!file) return;
  const [, limit, read] = READERS.find(([pattern]) => pattern.test(file.name)) as (typeof READERS)[number];
  const companions = files.filter((other) => other !== file);
  const opened = opening.value;
  pending.value++;
  try {
    const bytes = await bytesOf(file, limit);
    if (!cameTooLate(file.name, opened)) await read(file.name, bytes, companions);
  } catch (error) {
    tell(`${file.name} could not be opened: ${messageOf(error)}.`, "error");
  }
  pending.value--;
}

export function chooseFile(accept: string): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    accept,
    multiple: accept === "",
  });
  input.onchange = () => openFiles([...(input.files ?? [])]);
  input.click();
}
