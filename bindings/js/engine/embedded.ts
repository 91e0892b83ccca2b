// WebAssembly modules travel inside the JavaScript, as ASCII. Base64 would spell the same bytes in three
// ways, by position, which hides repeats from gzip and costs a third more. Here a byte is always spelt the
// same: a common one by one character, a rare one by two. scripts/lib/embed.mjs is the other half.

export interface EmbeddedModule {
  /** The 256 byte values, commonest first. */
  ranking: number[];
  /** Each byte's place in the ranking, as an optional tens digit (90 or 91) and a units digit (0 to 89). */
  text: string;
}

const FIRST_CHARACTER = 35;
const BASE = 90;

export function unpack({ ranking, text }: EmbeddedModule): Uint8Array<ArrayBuffer> {
  const bytes = new TextEncoder().encode(text);
  let length = 0;
  for (let i = 0; i < bytes.length; i++) {
    let rank = bytes[i] - FIRST_CHARACTER;
    if (rank >= BASE) rank = (rank - BASE + 1) * BASE + bytes[++i] - FIRST_CHARACTER;
    bytes[length++] = ranking[rank];
  }
  return bytes.subarray(0, length);
}
