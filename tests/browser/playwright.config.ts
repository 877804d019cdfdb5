import { defineConfig } from "@playwright/test";

export default defineConfig({
  testMatch: "*.spec.ts",
  outputDir: "test-results",
  fullyParallel: true,
  workers: 2,
  // These limits only end a test that hangs. They are several times what the slowest needs, so that none measures speed.
  timeout: 300_000,
  expect: { timeout: 120_000 },
  maxFailures: 6,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 860 },
    // The headless shell starts a page in half the time, and a test ends before optimising its wasm would pay.
    launchOptions: { executablePath: process.env.CHROMIUM_SHELL || process.env.CHROMIUM || undefined, args: ["--js-flags=--liftoff --no-wasm-tier-up --no-wasm-dynamic-tiering"] },
  },
});
