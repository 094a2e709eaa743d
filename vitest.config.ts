import { defineConfig } from "vitest/config";

const project = (name, folder, testTimeout, exclude = []) => ({
  test: { name, include: [`${folder}/**/*.test.ts`], exclude, testTimeout, hookTimeout: testTimeout },
});

export default defineConfig({
  test: {
    projects: [
      project("unit", "test", 60_000, ["test/interop/**", "test/package/**"]),
      // These start the real engines, which must be on PATH.
      project("interop", "test/interop", 180_000),
      // These install the package, and with it its dependencies.
      project("package", "test/package", 600_000),
    ],
  },
});
