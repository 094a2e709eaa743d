// Bundles src/ into dist/. Node loads a few large files much faster than many small ones.
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist/chunks", { recursive: true, force: true });
await build({
  entryPoints: {
    index: "src/index.ts",
    install: "src/install/index.ts",
    plugins: "src/plugins/index.ts",
    testing: "src/testing/index.ts",
    cli: "src/cli/main.ts",
  },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  logLevel: "warning",
});
chmodSync("dist/cli.js", 0o755);
