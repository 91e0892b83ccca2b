// Relaxed SIMD. A host without it rejects any module that has one such instruction, so only the matrix
// tiles are built with it, as a second small module whose functions replace the engine's in its table.

/** In the order of `lg_tiles`, in src/kernels/gemm/tiles.h. */
const TILE_TYPES = ["f32", "f64"];
const TILE_KINDS = ["a_rows", "a_columns", "strided", "narrow", "row", "dots"];

/** What another instance of the same engine needs in order to make the same replacements. */
export interface RelaxedTiles {
  module: WebAssembly.Module;
  slots: [name: string, slot: number][];
}

/** Swaps the relaxed tiles into an engine. Returns null, and changes nothing, on a host without them. */
export function installRelaxedTiles(
  engine: WebAssembly.Exports,
  bytes: Uint8Array<ArrayBuffer>,
): RelaxedTiles | null {
  if (!WebAssembly.validate(bytes)) return null;
  const module = new WebAssembly.Module(bytes);
  const tiles = new WebAssembly.Instance(module, { env: { memory: engine.memory } }).exports;
  const slotOf = engine.lg_tile_slot as (dtype: number, kind: number) => number;
  const slots = TILE_TYPES.flatMap((type, dtype) =>
    TILE_KINDS.map((name, kind): [string, number] => [`lg_tile_${name}_${type}`, slotOf(dtype, kind)]),
  );
  const table = engine.__indirect_function_table as WebAssembly.Table;
  for (const [name, slot] of slots) table.set(slot, tiles[name]);
  return { module, slots };
}
