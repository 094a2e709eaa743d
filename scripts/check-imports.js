// A folder of src/ may import only from the folders listed before it.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import glob from "fast-glob";

const LAYERS = [
  "util",
  "diagnostics",
  "hcl",
  "engines",
  "versions",
  "addresses",
  "config",
  "requirements",
  "instances",
  "load",
  "workspace",
  "checks",
  "remote",
  "export",
  "reports",
  "testing",
  "index.ts",
  "cli",
  "browser",
];
const ONLINE_MODULES = /^(undici|node:(https?|http2|net|tls|dns))$/;
const ONLINE_LAYERS = ["remote", "testing"];

const layerOf = (path) => path.split("/")[0].replace(/\.js$/, ".ts");
const faults = [];
for (const file of glob.sync("**/*.ts", { cwd: "src" })) {
  const layer = layerOf(file);
  if (!LAYERS.includes(layer)) faults.push(`src/${file} is in no known folder`);
  for (const [, specifier] of readFileSync(`src/${file}`, "utf8").matchAll(/(?:from |import ?\(?)"([^"\s]+)"/g)) {
    const allowed = specifier.startsWith(".")
      ? LAYERS.indexOf(layerOf(posix.join(posix.dirname(file), specifier))) <= LAYERS.indexOf(layer)
      : !ONLINE_MODULES.test(specifier) || ONLINE_LAYERS.includes(layer);
    if (!allowed) faults.push(`src/${file} may not import ${specifier}`);
  }
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
