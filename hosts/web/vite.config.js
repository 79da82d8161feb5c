// Bundles the player with three.js, for a page that has no bundler and no import map.

import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // Not a library build, which would turn the module and the decoders into base64.
  build: {
    outDir: "dist/standalone",
    assetsDir: "",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "LICENSES.md" },
    modulePreload: false,
    rolldownOptions: {
      input: { player: "dist/player.js" },
      preserveEntrySignatures: "exports-only",
      output: { entryFileNames: "[name].js" },
    },
  },
});
