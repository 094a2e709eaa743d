import { type ModuleSource, parseModuleSource, parseRegistrySource } from "../addresses/module-source.js";
import type { Attribute } from "../hcl/syntax.js";
import type { Value } from "../hcl/values/value.js";
import { Problem } from "../util/wording.js";
import type { Constraints } from "../versions/constraints.js";
import type { ModuleCall } from "./blocks/module-call.js";
import { decodeConstraints } from "./blocks/version-constraint.js";
import type { Decoder } from "./decoder.js";

/** What a call asks for, once its `source` and `version` have been evaluated. */
export interface CallTarget {
  readonly source: ModuleSource;
  readonly sourceText: string;
  readonly versionConstraints: Constraints | undefined;
}

/**
 * The one step from a call to where it may lead. `valuesOf` gives all that its `source` or `version` may be.
 * A value that is unknown, or that is reported as invalid, leads nowhere.
 */
export function callTargets(
  call: ModuleCall,
  valuesOf: (argument: Attribute) => readonly Value[],
  decoder: Decoder,
): CallTarget[] {
  if (!call.source) return [];
  const sources = valuesOf(call.source);
  const versions = call.version ? valuesOf(call.version) : [undefined];
  const { expression } = call.source;
  const targets: CallTarget[] = [];
  for (const source of sources) {
    const text = decoder.primitive("source", expression, source, "string");
    for (const version of versions) {
      const decoded = call.version && version && decodeConstraints(call.version, version, "module", decoder);
      if (text?.kind !== "string") continue;
      const hasVersion = version !== undefined && version.kind !== "null";
      const parsed = (hasVersion ? parseRegistrySource : parseModuleSource)(text.value, decoder.engine.name);
      if (parsed instanceof Problem) {
        const reason = hasVersion ? 'Only a registry module can have a "version". ' : "";
        decoder.report("invalid-module-source", expression, reason + parsed.message);
      } else if (decoded || !hasVersion) {
        targets.push({ source: parsed, sourceText: text.value, versionConstraints: decoded?.constraints });
      }
    }
  }
  return targets;
}
