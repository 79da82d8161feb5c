import { defineConfig } from "vite";

export default defineConfig({
  // The site works from any folder of any server.
  base: "./",
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 1500, target: "es2023" },
  preview: { host: "127.0.0.1" },
});
