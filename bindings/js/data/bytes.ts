import { mustBe } from "../errors.ts";

/** A view of a file's bytes, with no copy. */
export function viewBytes(source: unknown, what: string, needed: string): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  throw mustBe(what, `${needed}, such as a Uint8Array or an ArrayBuffer`, source);
}
