import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/test-results"] },
  js.configs.recommended,
  { files: ["end2end/**"], languageOptions: { globals: globals.node } },
  { files: ["app/public/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "no-restricted-properties": ["error", { property: "waitForTimeout", message: "Wait for something on the page." }],
    },
  },
  // Its types are generated, and checked, when its test runs.
  { files: ["end2end/client/*.ts"], extends: [typescript.configs.disableTypeChecked] },
);
