// What Node runs: CommonJS, which every Node 20 can require and which starts faster than ES modules.
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { relative, resolve } from "node:path";
import { transform } from "@swc/core";
import { build } from "rolldown";
import { ENTRY_POINTS, isExternalPackage, openPgpAt, writeOpenPgpEntry } from "./shared.js";

const minify = !process.env.READABLE_BUNDLE && { mangle: { keepNames: { class: true, function: false } } };

/** Turns imports into `require` calls that wait until the import is first used, so a run pays only for what it needs. */
const lazyCommonJs = {
  name: "lazy-common-js",
  renderChunk: (code) =>
    transform(code, {
      sourceMaps: true,
      jsc: { target: "es2022" },
      module: { type: "commonjs", lazy: { patterns: ["^[^.]", "^\\./(later-|openpgp)"] } },
    }),
};

async function bundle(input, output, define = {}) {
  const result = await build({
    input,
    platform: "node",
    transform: { target: "node20", define },
    external: (id, importer) => importer !== undefined && (isBuiltin(id) || isExternalPackage(id)),
    preserveEntrySignatures: "allow-extension",
    treeshake: { moduleSideEffects: "no-external" },
    makeAbsoluteExternalsRelative: false,
    plugins: [openPgpAt("./openpgp.cjs"), lazyCommonJs],
    output: {
      dir: "dist",
      chunkFileNames: "[name]-[hash].js",
      minify,
      polyfillRequire: false,
      postBanner: '"use strict";',
      sourcemap: true,
      sourcemapExcludeSources: true,
      // V8 reads a file faster if it is all ASCII.
      charset: "ascii",
      ...output,
    },
  });
  return result.output;
}

/** Large parts that most programs never use. Each is loaded on first use, so no file may use one at its top level. */
const LATER_PARTS = {
  functions: /^hcl\/functions\/(?!traits)/,
  terragrunt: /^load\/terragrunt\//,
  workspace: /^workspace\//,
  rules: /^checks\/rules\//,
};

/** A file, and those whose exports it passes on. An `import` reads each export at once, so these cannot wait. */
function exportingFiles(file) {
  const passedOn = readFileSync(file, "utf8").matchAll(/^export (?!type)[^;=]* from "(.*)\.js"/gm);
  return [file, ...[...passedOn].flatMap(([, path]) => exportingFiles(resolve(file, "..", `${path}.ts`)))];
}
const EXPORTING_FILES = new Set(exportingFiles(resolve(ENTRY_POINTS.index)));

/** A call from one file to another goes through a getter, so all else that is offline stays in one. */
function libraryChunkOf(id) {
  const path = relative("src", id).replaceAll("\\", "/");
  if (/^(index|remote\/|testing\/)/.test(path)) return null;
  const part = Object.keys(LATER_PARTS).find((name) => LATER_PARTS[name].test(path));
  return part && !EXPORTING_FILES.has(resolve(id)) ? `later-${part}` : "core";
}

/**
 * `import` gets the very objects that `require` gets, so `instanceof` holds in a program that uses both. Only `import`
 * uses the code cache, since Jest's `require` runs code in a context of its own. package.json offers this file under
 * the condition "node-addons", which Node has and no bundler does.
 */
function cachedWrapper(name, exports, core) {
  return `import { createRequire } from "node:module";
const require = createRequire(import.meta.url);
require("./preload.js").preload(require.resolve("./${core}"), require);
export const { ${exports.join(", ")} } = require("./${name}.js");
`;
}

async function buildLibrary() {
  const chunks = await bundle(ENTRY_POINTS, {
    codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: libraryChunkOf, debugName: "library" }] },
    // Node finds the names that an `import` may ask for by looking for this pattern.
    postFooter: ({ isEntry, exports }) => (isEntry ? `0 && (module.exports = { ${exports.join(", ")} });` : ""),
  });
  const core = chunks.find(({ name }) => name === "core").fileName;
  for (const { name, exports } of chunks.filter(({ isEntry }) => isEntry)) {
    writeFileSync(`dist/${name}.mjs`, cachedWrapper(name, exports, core));
    writeFileSync(`dist/${name}.plain.mjs`, `export { ${exports.join(", ")} } from "./${name}.js";\n`);
  }
  await bundle({ preload: "src/util/code-cache.ts" }, { sourcemap: false });
}

/** The commands are one file, so that one cache holds all the code that a command runs. */
async function buildProgram() {
  const options = { codeSplitting: false, entryFileNames: "[name]-[hash].js" };
  const [commands] = await bundle({ commands: "src/cli/main.ts" }, options);
  await bundle({ cli: "src/cli/start.ts" }, { sourcemap: false }, { COMMANDS_FILE: JSON.stringify(commands.fileName) });
  chmodSync("dist/cli.js", 0o755);
}

export async function buildForNode() {
  await Promise.all([buildLibrary(), buildProgram()]);
  writeOpenPgpEntry();
  writeFileSync("dist/package.json", '{ "type": "commonjs", "sideEffects": ["./cli.js"] }\n');
}
