// Builds the whole package into dist/. It prints nothing, since tools read what `npm pack` prints.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildForBrowsers, buildForNodeBundlers } from "./build/bundlers.js";
import { bundledPackages, ENTRY_POINTS } from "./build/shared.js";
import "./bundle.js";

function writeTypes() {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
  for (const [name, source] of Object.entries(ENTRY_POINTS)) {
    const text = `/// <reference lib="es2022" />\nexport * from "./types/${source.slice(4, -3)}.js";\n`;
    for (const extension of ["d.ts", "d.mts"]) writeFileSync(`dist/${name}.${extension}`, text);
  }
}

function writeLicences() {
  const notices = [...bundledPackages].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `## ${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : ""}\n`;
  });
  writeFileSync("dist/LICENSES.md", ["# Packages that tftree includes\n", ...notices.sort()].join("\n"));
}

await Promise.all([buildForNodeBundlers(), buildForBrowsers()]);
writeTypes();
writeLicences();
