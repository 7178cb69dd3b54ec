import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

function chromium(): string {
  return process.env.TEST_CHROMIUM ?? execSync("command -v chromium || command -v chromium-browser").toString().trim();
}

// e2e/browser_test.go starts a shop, and says in TEST_URL and TEST_STAFF_PASSWORD how to reach it.
export default defineConfig({
  testDir: "browser",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    baseURL: process.env.TEST_URL,
    locale: "en-US",
    actionTimeout: 30_000,
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium(), args: ["--disable-gpu"] },
  },
});
