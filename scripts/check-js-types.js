// Runs tsc on the pages, and reports the errors in every file but those of .ci/unchecked-js.json.
// tsc has no such option: it checks whatever a checked file imports.

import { readFileSync } from "node:fs";
import { relative } from "node:path";

import ts from "typescript";

const unchecked = new Set(JSON.parse(readFileSync(".ci/unchecked-js.json", "utf8")));
const config = ts.readConfigFile("tsconfig.json", ts.sys.readFile).config;
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");
const program = ts.createProgram(fileNames, options);
const checked = fileNames.filter((name) => !unchecked.has(relative(".", name).replaceAll("\\", "/")));
const errors = checked.flatMap((name) => ts.getPreEmitDiagnostics(program, program.getSourceFile(name)));

console.log(ts.formatDiagnostics(errors, ts.createCompilerHost(options)) || `tsc: no errors in ${checked.length} files`);
process.exitCode = errors.length ? 1 : 0;
