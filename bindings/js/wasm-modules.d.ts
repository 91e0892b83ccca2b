/** "wasm:A+B" is build/wasm/A.wasm and build/wasm/B.wasm; the bundler embeds them. */
declare module "wasm:*" {
  const embedded: import("./engine/embedded.ts").EmbeddedModules;
  export default embedded;
}
