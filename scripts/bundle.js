// Bundles src/ into dist/. Node starts faster with a few minified files than with many readable ones.
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { isAbsolute } from "node:path";
import { build } from "rolldown";

const under = (...paths) => new RegExp(`/src/(${paths.join("|")})`.replaceAll("/", "[\\\\/]"));

// Each file that a run loads costs half a millisecond, so what runs need together is kept together.
const CHUNKS = {
  core: under(
    "util/(?!git|program|write-whole)|diagnostics|hcl|versions|addresses|engines|config|load/(?!cli-config)|requirements",
    "reports/(terminal|diagnostics-|root-json|with-findings|tree-text|providers|modules)",
  ),
  tools: under("instances|checks|workspace|export|reports/(check|graph)"),
  "command-line": under(
    "cli/(command|arguments|output|progress|roots|print-roots|verdict|select-folders|state-option|help)\\.ts",
    "cli/commands/(providers|modules)",
  ),
};

// Importing these reads all their exports, which loads streams and more. Requiring them does not.
const REQUIRED = ["node:fs", "node:util", "node:buffer", "node:v8"];
const requireBuiltins = {
  name: "require-builtins",
  resolveId: (id, importer) => (REQUIRED.includes(id) ? (importer.startsWith("\0") ? false : `\0${id}`) : null),
  load: (id) => (id.startsWith("\0node:") ? `module.exports = require("${id.slice(1)}");` : null),
};

const semverLicence = readFileSync("node_modules/semver/LICENSE", "utf8");

rmSync("dist/chunks", { recursive: true, force: true });
await build({
  input: {
    index: "src/index.ts",
    install: "src/remote/install.ts",
    plugins: "src/remote/plugins.ts",
    testing: "src/testing/index.ts",
    cli: "src/cli/main.ts",
  },
  platform: "node",
  // Every run needs one class of semver, and finding its files would take a tenth of a small run.
  external: (id) => !/^[.\0]/.test(id) && !isAbsolute(id) && !id.startsWith("semver/") && !REQUIRED.includes(id),
  plugins: [requireBuiltins],
  transform: { target: "node20" },
  output: {
    dir: "dist",
    chunkFileNames: "chunks/[name]-[hash].js",
    minify: !process.env.READABLE_BUNDLE && { mangle: { keepNames: { class: true, function: false } } },
    sourcemap: true,
    postBanner: ({ name }) => (name === "core" ? `/*! Includes a part of semver.\n${semverLicence}*/` : ""),
    // V8 reads a file faster if it is all ASCII.
    charset: "ascii",
    codeSplitting: {
      groups: Object.entries(CHUNKS).map(([name, test], index, all) => ({ name, test, priority: all.length - index })),
    },
  },
});
chmodSync("dist/cli.js", 0o755);
