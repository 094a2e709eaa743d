import { defineConfig } from "vitest/config";

const project = (name, folder, testTimeout, more = {}) => ({
  test: {
    name,
    include: [`${folder}/**/*.test.ts`],
    testTimeout,
    hookTimeout: testTimeout,
    experimental: { fsModuleCache: true },
    ...more,
  },
});

export default defineConfig({
  test: {
    projects: [
      // Importing the source anew for each file would take nearly half of the run.
      project("unit", "test", 60_000, { exclude: ["test/interop/**", "test/package/**"], isolate: false }),
      // These start the real engines, which must be on PATH.
      project("interop", "test/interop", 180_000),
      // These install the package, and with it its dependencies.
      project("package", "test/package", 600_000, { globalSetup: "test/package/install-once.ts" }),
    ],
  },
});
