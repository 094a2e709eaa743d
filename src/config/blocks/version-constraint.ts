import { type Range, span } from "../../diagnostics/source.js";
import type { Attribute } from "../../hcl/syntax.js";
import type { Value } from "../../hcl/values/value.js";
import { Problem } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import type { Dialect } from "../../versions/version.js";
import type { Decoder } from "../decoder.js";

/** A version constraint and the place where it is written. */
export interface WrittenConstraints {
  readonly constraints: Constraints;
  readonly range: Range;
}

/** A provider's constraint. One that only the module dialect accepts is refused later, unless an override replaces it. */
export interface ProviderConstraints extends WrittenConstraints {
  /** @internal */
  readonly problem: Problem | undefined;
}

function constraintText(name: string, value: Value, range: Range, decoder: Decoder): string | undefined {
  const text = value.kind === "null" ? undefined : decoder.primitive(name, range, value, "string");
  return text?.kind === "string" ? text.value : undefined;
}

/** Null counts as no constraint. */
export function decodeConstraints(
  attribute: Attribute,
  value: Value,
  dialect: Dialect,
  decoder: Decoder,
): WrittenConstraints | undefined {
  const range = span(attribute.expression);
  const text = constraintText(attribute.name, value, range, decoder);
  if (text === undefined) return undefined;
  const constraints = Constraints.parse(text, dialect, decoder.engine.name);
  if (!(constraints instanceof Problem)) return { constraints, range };
  decoder.report("invalid-version-constraint", range, constraints.message);
  return undefined;
}

export function decodeProviderConstraints(
  value: Value,
  place: Range,
  decoder: Decoder,
): ProviderConstraints | undefined {
  const range = span(place);
  const text = constraintText("version", value, range, decoder);
  if (text === undefined) return undefined;
  const constraints = Constraints.parse(text, "provider", decoder.engine.name);
  if (!(constraints instanceof Problem)) return { constraints, range, problem: undefined };
  if (!(Constraints.parse(text, "module") instanceof Problem)) {
    return { constraints: Constraints.none("provider"), range, problem: constraints };
  }
  decoder.report("invalid-version-constraint", range, constraints.message);
  return undefined;
}
