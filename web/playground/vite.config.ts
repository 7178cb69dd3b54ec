import { defineConfig } from "vite";

export default defineConfig({
  base: "/playground/",
  // The workers load parts of themselves on demand, which needs modules.
  worker: { format: "es" },
  build: {
    outDir: "../dist/playground",
    emptyOutDir: true,
    reportCompressedSize: false,
    // In kB. The Monaco editor is one large chunk that cannot be split.
    chunkSizeWarningLimit: 5000,
    // React libraries mark their modules "use client", which means nothing in a browser bundle.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
