import { isBuiltin } from "node:module";
import { isAbsolute } from "node:path";

export const ENTRY_POINTS = {
  index: "src/index.ts",
  install: "src/remote/install.ts",
  plugins: "src/remote/plugins.ts",
  testing: "src/testing/index.ts",
};

/** No package is built in: each is a dependency, so users' audits and overrides apply to the code that runs. */
export const isPackage = (id) => !/^[.\0]/.test(id) && !isAbsolute(id) && !isBuiltin(id);
