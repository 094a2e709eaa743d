import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/interop/**"], testTimeout: 60_000 } },
      // These start the real engines, which must be on PATH.
      { test: { name: "interop", include: ["test/interop/**/*.test.ts"], testTimeout: 180_000 } },
    ],
  },
});
