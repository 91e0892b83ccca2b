// WebAssembly modules travel inside the JavaScript, as ASCII. Base64 would spell the same bytes in three
// ways, by position, which hides repeats from gzip and costs a third more. Here a byte is always spelt the
// same: a common one by one character, a rare one by two. scripts/lib/embed.mjs is the other half.

export interface EmbeddedModule {
  /** The 256 byte values, commonest first. */
  ranking: number[];
  /** Each byte's place in the ranking, as an optional tens digit (90 or 91) and a units digit (0 to 89). */
  text: string;
}

// This runs once, before any JIT has warmed up, so the loop is kept to a few operations.
export function unpack({ ranking, text }: EmbeddedModule): Uint8Array<ArrayBuffer> {
  const zero = 35; // the character for the digit 0
  const base = 90;
  const byteOf = new Uint8Array(zero + ranking.length);
  byteOf.set(ranking, zero);
  const bytes = new TextEncoder().encode(text);
  let length = 0;
  for (let i = 0, end = bytes.length; i < end; i++) {
    const code = bytes[i];
    bytes[length++] = byteOf[code < zero + base ? code : (code - zero - base + 1) * base + bytes[++i]];
  }
  return bytes.subarray(0, length);
}
