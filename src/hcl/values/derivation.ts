import { createHash } from "node:crypto";
import { numberText } from "./number.js";
import { sortedEntries } from "./type.js";
import { type Value, withFacts } from "./value.js";

/** What stands at the start of a derivation, such as an instance of a resource, or a variable that nothing sets. */
export interface Referent {
  /** As its own module would write it: `aws_subnet.private[0]` or `var.region`. */
  readonly address: string;
}

/** How a value was computed. A local, a module input or an output passes the value on, and so is no step of its own. */
export interface Derivation {
  /** The name of a function, an operator, or a word such as "index" or "for". */
  readonly operation: string;
  /** A function where only the derivation needs them, such as the body of a `for` over an unknown collection. */
  readonly inputs: readonly Value[] | (() => readonly Value[]);
  readonly referent?: Referent | undefined;
}

/** An unknown value, noted as the result of an operation. */
export function derived(value: Value, operation: string, inputs: Derivation["inputs"]): Value {
  return withFacts(value, { from: { operation, inputs } });
}

/** The derivation of what a reference to `referent` gives. */
export function referenceTo(referent: Referent): Derivation {
  return { operation: "reference", inputs: [], referent };
}

/** The text that stands for a referent or, given `attribute`, for that attribute of it. */
type ReferentNamer = (referent: Referent, attribute?: string) => string;

/** What tells a value from others: a label, and the values that it is made of. */
function makeUp(value: Value, nameOf: ReferentNamer): [label: string, parts: readonly Value[]] {
  if (value.kind === "null") return ["null", []];
  if (value.kind === "number") return [numberText(value), []];
  if ("value" in value) return [JSON.stringify(value.value), []];
  if ("items" in value) return ["list", value.items];
  if ("entries" in value) {
    const entries = sortedEntries(value.entries);
    return [`map ${JSON.stringify(entries.map(([key]) => key))}`, entries.map(([, item]) => item)];
  }
  const { from } = value;
  const inputs = typeof from?.inputs === "function" ? from.inputs() : (from?.inputs ?? []);
  const [target, key] = from?.operation === "index" ? inputs : [];
  if (target?.kind === "unknown" && target.from?.referent && key?.kind === "string")
    return [`@${nameOf(target.from.referent, key.value)}`, [key]];
  return [from?.referent ? `@${nameOf(from.referent)}` : `?${from?.operation ?? ""}`, inputs];
}

/**
 * Gives each value a short text. Two values get the same one if their known parts are equal, and their unknown parts
 * are computed in the same way from referents of the same name. So `upper(a.id)` differs from `lower(a.id)`, but not
 * from `upper(local.id)` where that local is `a.id`.
 */
export function fingerprints(nameOf: ReferentNamer): (value: Value) => string {
  const known = new Map<Value, string>();
  return (first) => {
    // A loop, since a chain of locals can make a derivation deeper than the stack.
    const open = [first];
    // Lazy inputs are new values each time, so each value is taken apart only once.
    const opened = new Map<Value, ReturnType<typeof makeUp>>();
    for (let value = open.pop(); value; value = open.pop()) {
      if (known.has(value)) continue;
      const [label, parts] = opened.get(value) ?? makeUp(value, nameOf);
      if (parts.length === 0) known.set(value, JSON.stringify(label));
      else if (opened.has(value)) {
        const text = [label, ...parts.map((part) => known.get(part))].join("\0");
        known.set(value, createHash("sha256").update(text).digest("base64"));
      } else {
        opened.set(value, [label, parts]);
        open.push(value);
        for (const part of parts) open.push(part);
      }
    }
    return known.get(first) as string;
  };
}
