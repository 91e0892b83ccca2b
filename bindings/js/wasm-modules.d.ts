/** "wasm:NAME" is build/wasm/NAME.wasm in base64; the bundler embeds it. */
declare module "wasm:*" {
  const base64: string;
  export default base64;
}
