// What Node runs: CommonJS, which every Node 20 can require and which starts faster than ES modules.
import { chmodSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { relative } from "node:path";
import { transform } from "@swc/core";
import { build } from "rolldown";
import { ENTRY_POINTS, isPackage, notePackages, PACKAGE_OPTIONS } from "./shared.js";

const minify = !process.env.READABLE_BUNDLE && { mangle: { keepNames: { class: true, function: false } } };
const common = { platform: "node", transform: { target: "node20" } };

/** Every run needs this one, so a file of its own would only cost time. */
const isAlwaysNeeded = (id) => id.startsWith("semver/");
const vendorName = (id) => `vendor/${id.replaceAll("/", "-")}`;

/** Turns imports into `require` calls that wait until the import is first used, so a run pays only for what it needs. */
const lazyCommonJs = {
  name: "lazy-common-js",
  renderChunk: (code) =>
    transform(code, {
      sourceMaps: true,
      jsc: { target: "es2022" },
      module: { type: "commonjs", lazy: { patterns: ["^node:", "^\\./vendor/", "^\\./shared-later-"] } },
    }),
};

/** Builds tftree's own code, and adds the packages that it imports to `packages`. */
function buildOwnCode(input, packages, output) {
  const linkPackages = {
    name: "link-packages",
    resolveId(id, importer) {
      if (!importer || !isPackage(id) || isAlwaysNeeded(id)) return null;
      packages.add(id);
      return { id: `./${vendorName(id)}.js`, external: "absolute", moduleSideEffects: false };
    },
  };
  return build({
    ...common,
    input,
    external: (id) => isBuiltin(id),
    makeAbsoluteExternalsRelative: false,
    preserveEntrySignatures: "allow-extension",
    treeshake: { moduleSideEffects: "no-external" },
    plugins: [linkPackages, notePackages, lazyCommonJs],
    output: {
      dir: "dist",
      chunkFileNames: "shared-[name].js",
      minify,
      sourcemap: true,
      sourcemapExcludeSources: true,
      postBanner: '"use strict";',
      // V8 reads a file faster if it is all ASCII.
      charset: "ascii",
      ...output,
    },
  });
}

/** Large parts that no entry point exports directly, and that most programs never use. Each is loaded on first use. */
const LATER_PARTS = {
  functions: /^hcl\/functions\//,
  terragrunt: /^load\/terragrunt\/(?!unit-folder)/,
  workspace: /^workspace\/(?!(.*\/)?index\.ts|workspace|changed-files|requirement-changes|why)/,
  rules: /^checks\/rules\//,
};

/** A call from one file to another goes through a getter, so all else that is offline stays in one. */
function libraryChunkOf(id) {
  const path = relative("src", id).replaceAll("\\", "/");
  if (/^(index|remote\/|testing\/)/.test(path)) return null;
  const part = Object.keys(LATER_PARTS).find((name) => LATER_PARTS[name].test(path));
  return part ? `later-${part}` : "offline";
}

function buildLibrary(packages) {
  return buildOwnCode(ENTRY_POINTS, packages, {
    codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: libraryChunkOf, debugName: "library" }] },
    // Node finds the names that an `import` may ask for by looking for this pattern.
    postFooter: ({ isEntry, exports }) => (isEntry ? `0 && (module.exports = { ${exports.join(", ")} });` : ""),
  });
}

/** The commands are one function in one file, which `start.ts` can compile with a cache. */
async function buildProgram(packages) {
  const { output } = await buildOwnCode({ commands: "src/cli/main.ts" }, packages, {
    codeSplitting: false,
    entryFileNames: "[name]-[hash].js",
    postBanner: '(function (exports, require, __filename) {"use strict";',
    postFooter: "})",
  });
  await build({
    ...common,
    input: { cli: "src/cli/start.ts" },
    transform: { ...common.transform, define: { COMMANDS_FILE: JSON.stringify(output[0].fileName) } },
    output: { dir: "dist", format: "cjs" },
  });
}

/** One file for each package: Node takes longer to find a package's many files than to run them. */
function buildPackages(packages) {
  const entries = {
    name: "package-entries",
    resolveId: (id) => (id.startsWith("\0package:") ? id : null),
    load: (id) => (id.startsWith("\0package:") ? `module.exports = require("${id.split(":")[1]}");` : null),
  };
  return build({
    ...common,
    ...PACKAGE_OPTIONS,
    input: Object.fromEntries([...packages].map((id) => [vendorName(id), `\0package:${id}`])),
    plugins: [entries, notePackages],
    output: { dir: "dist", format: "cjs", chunkFileNames: "vendor/shared-[hash].js", minify },
  });
}

/** `import` gets the very objects that `require` gets, so `instanceof` holds in a program that uses both. */
function writeImportWrapper({ name, exports }) {
  writeFileSync(`dist/${name}.mjs`, `export { ${exports.join(", ")} } from "./${name}.js";\n`);
}

export async function buildForNode() {
  const packages = new Set();
  const [library] = await Promise.all([buildLibrary(packages), buildProgram(packages)]);
  await buildPackages(packages);
  for (const chunk of library.output) if (chunk.isEntry) writeImportWrapper(chunk);
  writeFileSync("dist/package.json", '{ "type": "commonjs", "sideEffects": ["./cli.js"] }\n');
  chmodSync("dist/cli.js", 0o755);
}
