// What bundlers take: ES modules, one for each source file, so that a bundle holds only what its program uses.
import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { resolve } from "node:path";
import { build } from "rolldown";
import { ENTRY_POINTS, isExternalPackage, openPgpAt } from "./shared.js";

/** Its "main" is a UMD file, whose imports no bundler can follow. */
const paths = { "jsonc-parser": "jsonc-parser/lib/esm/main.js" };

function buildModules(dir, options) {
  return build({
    ...options,
    external: (id, importer) => importer !== undefined && isExternalPackage(id),
    treeshake: { moduleSideEffects: "no-external" },
    output: { dir, paths, entryFileNames: "[name].mjs", preserveModules: true, preserveModulesRoot: "src" },
  });
}

export function buildForNodeBundlers() {
  // The output mirrors src/, one folder below dist/.
  return buildModules("dist/bundler", {
    input: ENTRY_POINTS,
    platform: "node",
    plugins: [openPgpAt(resolve("openpgp.cjs"))],
  });
}

const UNAVAILABLE = "\0unavailable/";
const standIn = (name) => resolve(`src/browser/${name}.ts`);

/** Gives each of Node's modules its stand-in from src/browser/. */
const standIns = {
  name: "stand-ins",
  resolveId(id) {
    if (!isBuiltin(id)) return null;
    const name = id.replace("node:", "");
    if (name === "path") return { id: "pathe", external: true };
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
