// WebAssembly modules travel inside the JavaScript, compressed further than a server's gzip would take them.
// scripts/lib/embed.mjs packs them.

export interface EmbeddedModules {
  /** The bytes of src/wasm/unpack/unpack.c, compiled. JavaScript that has not warmed up would be much slower. */
  unpacker: number[];
  /** The modules end to end, so that what they share is stored once, as LZMA2 in base64. */
  text: string;
  sizes: number[];
}

const PAGE_BYTES = 65536;

export function unpack({ unpacker, text, sizes }: EmbeddedModules): Uint8Array<ArrayBuffer>[] {
  // The first page is the unpacker's own. The text follows it, and the modules follow the text.
  let end = PAGE_BYTES + text.length;
  const pages = Math.ceil(sizes.reduce((total, size) => total + size, end) / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const module = new WebAssembly.Module(Uint8Array.from(unpacker));
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const bytes = new Uint8Array(memory.buffer);
  new TextEncoder().encodeInto(text, bytes.subarray(PAGE_BYTES));
  (exports.unpack as (text: number, length: number) => void)(PAGE_BYTES, text.length);
  return sizes.map((size) => {
    end += size;
    return bytes.slice(end - size, end);
  });
}
