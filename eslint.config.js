import { readFileSync } from "node:fs";

import js from "@eslint/js";
import globals from "globals";

/** The files that were written before the checks. Every other file is checked. */
const unchecked = JSON.parse(readFileSync(new URL(".ci/unchecked-js.json", import.meta.url), "utf8"));

export default [
  { ignores: [...unchecked, ".venv/", ".tools/", "build/", "dist/", "**/pkg/"] },
  js.configs.recommended,
  { files: ["adapters/**", "tests/**", "benchmarks/**"], languageOptions: { globals: globals.browser } },
  { files: ["*.js", "scripts/**", "integrations/**"], languageOptions: { globals: globals.node } },
];
