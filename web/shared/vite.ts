import { readFileSync } from "node:fs";

import { defineConfig, type UserConfig } from "vite";

const manifest = "persisted-documents.json";
const server = process.env.SOUK_PUBLIC_URL ?? "http://127.0.0.1:8080";

/** Bundles an app into dist/NAME, with the manifest of its operations. */
export function appConfig(name: string, base: string): UserConfig {
  return defineConfig({
    base,
    plugins: [
      {
        name: "manifest",
        generateBundle() {
          this.emitFile({ type: "asset", fileName: manifest, source: readFileSync(`${name}/src/gql/${manifest}`) });
        },
      },
    ],
    server: {
      proxy: {
        "/graphql": { target: server, ws: true, rewriteWsOrigin: true, changeOrigin: true },
        "/uploads": server,
      },
    },
    build: {
      outDir: `../dist/${name}`,
      emptyOutDir: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1000,
      // React libraries mark their modules "use client", which means nothing in a browser bundle.
      rolldownOptions: { checks: { moduleLevelDirective: false } },
    },
  });
}
