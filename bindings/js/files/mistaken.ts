// Files that people hand to a reader by mistake, known by their first bytes.

const SIGNATURES: [start: string, what: string][] = [
  ["PK\x03\x04", "a zip archive, as a spreadsheet or a PyTorch checkpoint is; unpack or convert it"],
  [
    "\x1f\x8b\x08",
    "compressed with gzip; unpack it first, with gunzipSync of node:zlib or a DecompressionStream",
  ],
  ["version https://git-lfs", "a Git LFS pointer; run git lfs pull to get the file itself"],
];

/** The end of the sentence "the file is ...", if it is one of these. */
export function mistakenFile(file: Uint8Array): string | undefined {
  const head = String.fromCharCode(...file.subarray(0, 64));
  if (/^\s*<(!doctype |html)/i.test(head)) return "an HTML page; download the file itself";
  return SIGNATURES.find(([start]) => head.startsWith(start))?.[1];
}
