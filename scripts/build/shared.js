import { isBuiltin } from "node:module";
import { isAbsolute, resolve } from "node:path";

export const ENTRY_POINTS = {
  index: "src/index.ts",
  install: "src/remote/install.ts",
  plugins: "src/remote/plugins.ts",
  testing: "src/testing/index.ts",
};

export const isPackage = (id) => !/^[.\0]/.test(id) && !isAbsolute(id) && !isBuiltin(id);

export const packageFolderOf = (id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0];

/** The folder of each package that some build has taken code from. */
export const bundledPackages = new Set();

export const notePackages = {
  name: "note-packages",
  renderChunk(_code, { moduleIds }) {
    for (const id of moduleIds) {
      const folder = packageFolderOf(id);
      if (folder) bundledPackages.add(folder);
    }
  },
};

/** How to take packages in, so that they also work inside a user's bundle. */
export const PACKAGE_OPTIONS = {
  resolve: {
    // A package's "main" is often a UMD file, whose imports no bundler can follow.
    mainFields: ["module", "main"],
    // Its build for Node asks for its own file's path, which a bundle does not have.
    alias: { openpgp: resolve("node_modules/openpgp/dist/openpgp.min.mjs") },
  },
  transform: { target: "node20" },
  checks: { eval: false },
};
