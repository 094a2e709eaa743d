import { onTestFinished } from "vitest";
import { startRegistry } from "../../src/testing/index.js";

/** A loopback registry that closes when the test ends. */
export async function tempRegistry(options = {}) {
  const registry = await startRegistry(options);
  onTestFinished(() => registry.close());
  return registry;
}
