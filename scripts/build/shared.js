import { writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { isAbsolute } from "node:path";

export const ENTRY_POINTS = {
  index: "src/index.ts",
  install: "src/remote/install.ts",
  plugins: "src/remote/plugins.ts",
  testing: "src/testing/index.ts",
};

/** No package is built in: each is a dependency, so users' audits and overrides apply to the code that runs. */
export const isExternalPackage = (id) => !/^[.\0]/.test(id) && !isAbsolute(id) && !isBuiltin(id) && id !== "openpgp";

/** OpenPGP.js needs `__filename` as CommonJS and `import.meta.url` as an ES module, and a user's bundle has only one. */
export function writeOpenPgpEntry() {
  writeFileSync("dist/openpgp.mjs", 'export * from "openpgp";\n');
  const either = 'typeof __filename === "string" ? require("openpgp") : require("./openpgp.mjs")';
  writeFileSync("dist/openpgp.cjs", `module.exports = ${either};\n`);
}

/** Leads imports of OpenPGP.js to that entry. */
export const openPgpAt = (path) => ({
  name: "openpgp-entry",
  resolveId: (id) => (id === "openpgp" ? { id: path, external: isAbsolute(path) ? "relative" : true } : null),
});
