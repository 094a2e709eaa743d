import { isBuiltin } from "node:module";
import { isAbsolute } from "node:path";

export const ENTRY_POINTS = {
  index: "src/index.ts",
  install: "src/remote/install.ts",
  plugins: "src/remote/plugins.ts",
  testing: "src/testing/index.ts",
};

export const isPackage = (id) => !/^[.\0]/.test(id) && !isAbsolute(id) && !isBuiltin(id);

/** The folder of each package that some build has taken code from. */
export const bundledPackages = new Set();

export const notePackages = {
  name: "note-packages",
  renderChunk(_code, { moduleIds }) {
    for (const id of moduleIds) {
      const folder = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0];
      if (folder) bundledPackages.add(folder);
    }
  },
};

// A package's "main" is often a UMD file, whose imports no bundler can follow.
export const MAIN_FIELDS = ["module", "main"];
