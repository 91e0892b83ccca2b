import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the built files work from any sub-path.
  base: "./",
  build: { target: "es2022", modulePreload: false, chunkSizeWarningLimit: 1000 },
  worker: { format: "es" },
});
