import type { Report } from "../../diagnostics/diagnostic.js";
import { ENGINES } from "../../engines/engines.js";
import { hasFeature } from "../../engines/releases.js";
import { listOf, quote } from "../../util/wording.js";
import type { Module } from "../module.js";
import { passesOver } from "../releases/feature-use.js";

/** Rules that hold for a module only where it is the root. */
export function checkRootModule({ backend, engine }: Module, report: Report): void {
  // Whether a well-formed type exists depends on the engine's release, so that is left to `check`.
  if (backend && !/^\w+$/.test(backend.type)) {
    report(
      "invalid-backend-type",
      backend.range,
      `${quote(backend.type)} is not a backend. Choose ${listOf(ENGINES[engine].backends)}.`,
    );
  }
}

/** Rules that hold for a module only where a call or a test run loads it. */
export function checkChildModule(module: Module, inTest: boolean, release: string | undefined, report: Report): void {
  const engine = ENGINES[module.engine];
  if (!hasFeature(engine, "import-in-child")) {
    const detail = inTest
      ? "A module that a test run loads cannot have import blocks."
      : `${engine.title} allows import blocks only in the root module. Move this one there.`;
    for (const { range } of module.imports) report("invalid-import", range, detail);
  }
  // The release that overlooks an import in a called module overlooks a backend there too.
  const isOverlooked = !inTest && release !== undefined && passesOver("import-in-child", release);
  if (module.backend && !isOverlooked) {
    report(
      "ignored-backend",
      module.backend.range,
      "Only the root module's backend counts. This one matters only when its folder is run by itself.",
    );
  }
}
