import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/test-results"] },
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.strict] },
  { files: ["public/{bookmarklet,boot,standalone}.js"], languageOptions: { globals: globals.browser } },
  { files: ["public/service-worker.js"], languageOptions: { globals: globals.serviceworker } },
  { files: ["public/worker.js"], languageOptions: { globals: { ...globals.worker, wasm_bindgen: "readonly" } } },
);
