// What bundlers take: ES modules, one for each source file, so that a bundle holds only what its program uses.
import { existsSync } from "node:fs";
import { builtinModules, isBuiltin } from "node:module";
import { relative, resolve } from "node:path";
import { build } from "rolldown";
import { esmExternalRequirePlugin } from "rolldown/plugins";
import { ENTRY_POINTS, notePackages, PACKAGE_OPTIONS, packageFolderOf } from "./shared.js";

/** A package stays in one file, since the files of a CommonJS package may require each other in a circle. */
function chunkOf(id) {
  const asName = (text) => text.match(/\w+/g).join("-");
  if (id.startsWith("\0")) return `support/${asName(id)}`;
  const folder = packageFolderOf(id);
  if (folder) return `vendor/${asName(folder.split("node_modules").slice(1).join(""))}`;
  return `modules/${relative("src", id).replaceAll("\\", "/").slice(0, -".ts".length)}`;
}

function buildModules(dir, { plugins, ...options }) {
  return build({
    ...PACKAGE_OPTIONS,
    ...options,
    plugins: [...plugins, notePackages],
    preserveEntrySignatures: "allow-extension",
    output: {
      dir,
      entryFileNames: "[name].mjs",
      chunkFileNames: "[name].mjs",
      minifyInternalExports: false,
      codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: chunkOf, debugName: "files" }] },
    },
  });
}

/** Packages' `require` calls become imports, since a bundle that is an ES module has no `require`. */
export function buildForNodeBundlers() {
  return buildModules("dist/bundler", {
    input: ENTRY_POINTS,
    platform: "neutral",
    resolve: { ...PACKAGE_OPTIONS.resolve, conditionNames: ["node"] },
    plugins: [esmExternalRequirePlugin({ external: [/^node:/, ...builtinModules] })],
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
    if (name === "path") return this.resolve("path-browserify");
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
    resolve: { mainFields: ["browser", "module", "main"] },
    transform: {
      inject: { Buffer: [standIn("buffer"), "Buffer"], process: [standIn("process"), "process"] },
    },
    plugins: [standIns],
  });
}
