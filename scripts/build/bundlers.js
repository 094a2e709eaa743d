// What bundlers take: ES modules, one for each source file, so that a bundle holds only what its program uses.
import { existsSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { resolve } from "node:path";
import { build } from "rolldown";
import { ENTRY_POINTS, isPackage } from "./shared.js";

/** Where a package's usual entry fails in a bundle. */
const BUNDLED_AS = {
  // Its "main" is a UMD file, whose imports no bundler can follow.
  "jsonc-parser": "jsonc-parser/lib/esm/main.js",
  // Its ES module needs `import.meta.url`, which a CommonJS bundle lacks. So it is taken through `require`.
  openpgp: "#openpgp",
};

function buildModules(dir, options) {
  return build({
    ...options,
    external: (id, importer) => importer !== undefined && isPackage(id),
    treeshake: { moduleSideEffects: "no-external" },
    output: { dir, paths: BUNDLED_AS, entryFileNames: "[name].mjs", preserveModules: true, preserveModulesRoot: "src" },
  });
}

export async function buildForNodeBundlers() {
  await buildModules("dist/bundler", { input: ENTRY_POINTS, platform: "node" });
  writeFileSync("dist/bundler/openpgp.cjs", 'module.exports = require("openpgp");\n');
  const manifest = { sideEffects: false, imports: { "#openpgp": "./openpgp.cjs" } };
  writeFileSync("dist/bundler/package.json", JSON.stringify(manifest));
}

const UNAVAILABLE = "\0unavailable/";
const standIn = (name) => resolve(`src/browser/${name}.ts`);

/** Gives each of Node's modules its stand-in from src/browser/. */
const standIns = {
  name: "stand-ins",
  resolveId(id) {
    if (!isBuiltin(id)) return null;
    const name = id.replace("node:", "");
    if (name === "path") return { id: "path-browserify", external: true };
    return existsSync(standIn(name)) ? standIn(name) : `${UNAVAILABLE}${name}`;
  },
  async load(id) {
    if (!id.startsWith(UNAVAILABLE)) return null;
    const names = Object.keys(await import(`node:${id.slice(UNAVAILABLE.length)}`));
    return `export { ${names.map((name) => `unavailable as ${name}`)} } from ${JSON.stringify(standIn("unavailable"))};`;
  },
};

export function buildForBrowsers() {
  return buildModules("dist/browser", {
    input: { index: ENTRY_POINTS.index },
    platform: "browser",
    transform: {
      inject: { Buffer: [standIn("buffer"), "Buffer"], process: [standIn("process"), "process"] },
    },
    plugins: [standIns],
  });
}
