import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/test-results"] },
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.strict] },
  { files: ["public/boot.js"], languageOptions: { globals: globals.browser } },
  { files: ["public/worker.js"], languageOptions: { globals: { ...globals.worker, wasm_bindgen: "readonly" } } },
);
