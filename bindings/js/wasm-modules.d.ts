/** "wasm:NAME" is build/wasm/NAME.wasm; the bundler embeds it. */
declare module "wasm:*" {
  const embedded: import("./engine/embedded.ts").EmbeddedModule;
  export default embedded;
}
