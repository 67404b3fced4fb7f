import { defineConfig } from "@playwright/test";

import tests from "../playwright.config";

export default defineConfig({ ...tests, testDir: ".", outputDir: "../test-results", globalSetup: undefined, workers: 1, timeout: 300_000 });
