/** The bytes of an embedded WebAssembly module. */
export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  // The native decoders are many times faster than the loop, which shows in the time to a first result.
  const { fromBase64 } = Uint8Array as { fromBase64?: (text: string) => Uint8Array<ArrayBuffer> };
  if (fromBase64) return fromBase64(text);
  const { Buffer } = globalThis;
  if (Buffer) return Buffer.from(text, "base64");
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
