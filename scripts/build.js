// Builds the whole package into dist/. It prints nothing, since tools read what `npm pack` prints.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { buildForBrowsers, buildForNodeBundlers } from "./build/bundlers.js";
import { shipDeclarations } from "./build/declarations.js";
import { ENTRY_POINTS } from "./build/shared.js";
import "./bundle.js";

const ALL_TYPES = "dist/all-types";

const tsc = (...args) =>
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...args], { encoding: "utf8" });
const moduleOf = (source) => source.slice("src/".length, -".ts".length);

/** Only the declarations that the entry points reach are shipped. */
function writeTypes() {
  tsc("--outDir", ALL_TYPES, "--newLine", "lf");
  const entries = Object.values(ENTRY_POINTS).map((source) => `${ALL_TYPES}/${moduleOf(source)}.d.ts`);
  shipDeclarations(entries, ALL_TYPES, "dist/types");
  rmSync(ALL_TYPES, { recursive: true });
  for (const [name, source] of Object.entries(ENTRY_POINTS)) {
    const text = `/// <reference lib="es2022" />\nexport * from "./types/${moduleOf(source)}.js";\n`;
    for (const extension of ["d.ts", "d.mts"]) writeFileSync(`dist/${name}.${extension}`, text);
  }
}

await Promise.all([buildForNodeBundlers(), buildForBrowsers()]);
writeTypes();
