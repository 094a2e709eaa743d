import { formatInstanceKey } from "../../addresses/target.js";
import { subjectOf } from "../../config/blocks/subject.js";
import type { Engine } from "../../engines/engines.js";
import { callsIn, type Reference, referencesIn, type Step } from "../../hcl/references.js";
import type { Expression } from "../../hcl/syntax.js";
import { normalize } from "../../hcl/values/value.js";

/** A reference, cut where the engine cuts it. */
interface Parts {
  /** What it names: `var.a`, `aws_vpc.main[0]`, `module.net["a"].id` */
  readonly subject: string;
  /** What that belongs to: the resource or call of an instance, or the module instance of an output. */
  readonly owner: string | undefined;
  readonly rest: readonly Step[];
}

function partsOf(reference: Reference, engine: Engine): Parts | undefined {
  const named = subjectOf(reference, { engine });
  if (!named) return undefined;
  const { kind, address } = named;
  const { root, steps } = reference;
  let used = address.split(".").length - (root === "resource" ? 0 : 1);
  let subject = address;
  let owner: string | undefined;
  const extend = (text: string): void => {
    [owner, subject] = [subject, subject + text];
    used++;
  };
  const instance = steps[used];
  if ((kind === "resource" || kind === "module") && instance?.kind === "index") {
    extend(typeof instance.key === "string" ? formatInstanceKey(normalize(instance.key)) : `[${instance.key}]`);
  }
  const output = steps[used];
  if (kind === "module" && output?.kind === "attribute") extend(`.${output.name}`);
  return { subject, owner, rest: steps.slice(used) };
}

/** A quote, a backslash, or what Go does not count as printable. */
const NEEDS_ESCAPE = /["\\\p{C}]|(?! )\p{Z}/gu;
const GO_ESCAPES: Readonly<Record<string, string>> = {
  '"': '"',
  "\\": "\\",
  "\n": "n",
  "\r": "r",
  "\t": "t",
  "\x07": "a",
  "\b": "b",
  "\f": "f",
  "\v": "v",
};

function escapeCode(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [letter, width] = code < 0x80 ? ["x", 2] : code <= 0xffff ? ["u", 4] : ["U", 8];
  return letter + code.toString(16).padStart(width, "0");
}

function quoteAsGo(key: string): string {
  return `"${normalize(key).replace(NEEDS_ESCAPE, (found) => `\\${GO_ESCAPES[found] ?? escapeCode(found)}`)}"`;
}

/** Go's `%.10g` */
function shortNumber(key: number): string {
  const rounded = Number(key.toPrecision(10));
  if (rounded === 0 || (rounded >= 1e-4 && rounded < 1e10)) return String(rounded);
  return rounded.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
}

function stepText(step: Step, engine: Engine): string {
  if (step.kind === "attribute") return `.${step.name}`;
  if (typeof step.key === "string") return `[${quoteAsGo(step.key)}]`;
  return `[${typeof step.key === "number" ? shortNumber(step.key) : engine.plan.otherKey}]`;
}

/** Each reference, followed by its prefixes down to what it names. Repeats stay. */
export function planReferences(expression: Expression, engine: Engine): string[] {
  const texts: string[] = [];
  for (const reference of referencesIn(expression)) {
    const parts = partsOf(reference, engine);
    if (!parts) continue;
    const prefixes = [parts.subject];
    for (const step of parts.rest) prefixes.push(prefixes.at(-1) + stepText(step, engine));
    for (const prefix of prefixes.reverse()) texts.push(prefix);
    if (parts.owner) texts.push(parts.owner);
  }
  if (engine.plan.refersToProviderFunctions) {
    for (const { name } of callsIn(expression)) if (name.startsWith("provider::")) texts.push(name);
  }
  return texts;
}

/** The items of a `depends_on`, each cut down to what it names. */
export function planDependencies(references: readonly Reference[], engine: Engine): string[] {
  return references.flatMap((reference) => partsOf(reference, engine)?.subject ?? []);
}
