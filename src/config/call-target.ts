import { type ModuleSource, parseModuleSource, parseRegistrySource } from "../addresses/module-source.js";
import type { Attribute } from "../hcl/syntax.js";
import type { Value } from "../hcl/values/value.js";
import { Problem } from "../util/problem.js";
import type { Constraints } from "../versions/constraints.js";
import type { ModuleCall } from "./blocks/module-call.js";
import { decodeConstraints } from "./blocks/version-constraint.js";
import type { Decoder } from "./decoder.js";
import type { EarlyScope } from "./scope/scope.js";

/** What a call asks for, once its `source` and `version` have been evaluated. */
export interface CallTarget {
  readonly source: ModuleSource;
  readonly sourceText: string;
  readonly versionConstraints: Constraints | undefined;
}

/** With no scope, the source and version must be constants. */
export function resolveCall(call: ModuleCall, scope: EarlyScope | undefined, decoder: Decoder): CallTarget | undefined {
  if (!call.source) return undefined;
  const { expression } = call.source;
  const valueIn = (attribute: Attribute): Value =>
    scope ? scope.required(attribute) : decoder.constant(attribute.expression);
  const text = decoder.primitive("source", expression, valueIn(call.source), "string");
  const version = call.version && valueIn(call.version);
  const constraints = call.version && version && decodeConstraints(call.version, version, "module", decoder);
  if (text?.kind !== "string") return undefined;

  const hasVersion = version !== undefined && version.kind !== "null";
  const source = (hasVersion ? parseRegistrySource : parseModuleSource)(text.value, decoder.engine.name);
  if (source instanceof Problem) {
    const reason = hasVersion ? 'Only a registry module can have a "version". ' : "";
    decoder.report("invalid-module-source", expression, reason + source.message);
    return undefined;
  }
  return hasVersion && !constraints
    ? undefined
    : { source, sourceText: text.value, versionConstraints: constraints?.constraints };
}
