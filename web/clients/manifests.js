// Each function runs a real generator over operations.js, and returns the text of its manifest.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { generatePersistedQueryManifest } from "@apollo/generate-persisted-query-manifest";
import { preset } from "@graphql-codegen/client-preset";
import { codegen } from "@graphql-codegen/core";
import { buildASTSchema, parse, print } from "graphql";
import relayCompiler from "relay-compiler";

import * as operations from "./operations.js";

const schemaFile = "../../schema.graphqls";

export async function apolloManifest() {
  return JSON.stringify(await generatePersistedQueryManifest({ documents: "operations.js" }));
}

// This is what Code Generator's command does with a preset. The command itself would double the install.
export async function codegenManifest() {
  const schema = parse(fs.readFileSync(schemaFile, "utf8"));
  const outputs = await preset.buildGeneratesSection({
    baseOutputDir: "gql/",
    presetConfig: { persistedDocuments: true },
    schema,
    schemaAst: buildASTSchema(schema),
    documents: Object.values(operations).map((document) => ({ document, rawSDL: print(document) })),
    config: {},
    plugins: [],
  });
  const texts = await Promise.all(outputs.map(codegen));
  return texts[outputs.findIndex(({ filename }) => filename === "gql/persisted-documents.json")];
}

export function relayManifest() {
  const cwd = fs.mkdtempSync(join(tmpdir(), "souk-relay-"));
  const config = { src: ".", schema: "schema.graphql", language: "javascript", persistConfig: { file: "map.json" } };
  try {
    fs.copyFileSync("operations.js", join(cwd, "operations.js"));
    fs.copyFileSync(schemaFile, join(cwd, "schema.graphql"));
    fs.writeFileSync(join(cwd, "relay.config.json"), JSON.stringify(config));
    fs.writeFileSync(join(cwd, "map.json"), "{}");
    execFileSync(relayCompiler, ["--noWatchman"], { cwd, encoding: "utf8" });
    return fs.readFileSync(join(cwd, "map.json"), "utf8");
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}
