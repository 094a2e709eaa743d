import { Source } from "../diagnostics/source.js";
import { NO_SPECIAL_WORDS } from "../engines/engine.js";
import { parseExpression } from "../hcl/parse.js";
import { asReference, type Reference, type Step } from "../hcl/references.js";
import { Problem } from "../util/wording.js";

/** The kinds of block that declare a resource: `resource`, `data` and `ephemeral`. */
export type ResourceMode = "managed" | "data" | "ephemeral";

/** A resource within its module. */
export interface ResourceAddress {
  readonly mode: ResourceMode;
  readonly type: string;
  readonly name: string;
}

/** `aws_vpc.main`, `data.aws_ami.base` */
export function formatResourceAddress({ mode, type, name }: ResourceAddress): string {
  return mode === "managed" ? `${type}.${name}` : `${mode}.${type}.${name}`;
}

/** The local provider name that a resource type implies: its text up to the first underscore. */
export function providerPrefix(type: string): string {
  const underscore = type.indexOf("_");
  return underscore < 0 ? type : type.slice(0, underscore);
}

const SHORT_ESCAPES: Readonly<Record<string, string>> = {
  '"': '\\"',
  "\\": "\\\\",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
};
const NEEDS_ESCAPE = /["\\]|[$%](?=\{)|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;

function escapeInKey(character: string): string {
  if (character === "$" || character === "%") return character + character;
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return SHORT_ESCAPES[character] ?? (hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`);
}

/** The end of an instance's address, as a plan writes it: `[0]`, `["a"]`, or nothing. */
export function formatInstanceKey(key: string | number | undefined): string {
  if (typeof key === "string") return `["${key.replace(NEEDS_ESCAPE, escapeInKey)}"]`;
  return key === undefined ? "" : `[${key}]`;
}

/** Picks one instance of a block that has `count` or `for_each`. */
export type InstanceKey = string | number;

/** One call on the way to a module instance. */
export interface ModuleStep {
  readonly name: string;
  readonly key: InstanceKey | undefined;
}

/** A module or a resource, or one instance of either, as `moved`, `removed` and `import` blocks name it. */
export interface Target {
  readonly modules: readonly ModuleStep[];
  readonly resource: (ResourceAddress & { readonly key: InstanceKey | undefined }) | undefined;
}

/** Target = ("module" "." Name Key?)* (("data" | "ephemeral")? Type "." Name Key?)? */
export function parseTarget(reference: Pick<Reference, "root" | "steps">, words = NO_SPECIAL_WORDS): Target | Problem {
  const steps: readonly Step[] = [{ kind: "attribute", name: reference.root }, ...reference.steps];
  let next = 0;
  const takeName = (accept: (name: string) => boolean = () => true): string | undefined => {
    const step = steps[next];
    if (step?.kind !== "attribute" || !accept(step.name)) return undefined;
    next++;
    return step.name;
  };
  const takeKey = (): InstanceKey | undefined => {
    const step = steps[next];
    if (step?.kind !== "index" || (typeof step.key !== "string" && !Number.isInteger(step.key))) return undefined;
    next++;
    return step.key as InstanceKey;
  };

  const modules: ModuleStep[] = [];
  while (takeName((word) => word === "module")) {
    const name = takeName();
    if (name === undefined) return new Problem('Write the name of a call after "module", as in module.network.');
    modules.push({ name, key: takeKey() });
  }
  if (next === steps.length) return { modules, resource: undefined };

  const prefix = takeName((word) => word === "data" || word === "ephemeral" || words.prefixes.includes(word));
  const [type, name, key] = [takeName(), takeName(), takeKey()];
  if (type === undefined || name === undefined || next < steps.length) {
    return new Problem(
      'Write a module or a resource, as in module.network or aws_vpc.main["a"]. A key is a string or a whole number.',
    );
  }
  if (prefix === undefined && words.reserved.includes(type)) return new Problem(`"${type}" is not a resource type.`);
  return {
    modules,
    resource: { mode: prefix === "data" || prefix === "ephemeral" ? prefix : "managed", type, name, key },
  };
}

/** One step of an address, to a call or a resource: `module.net["a"]` has the name `module.net` and the key `a`. */
export interface AddressStep {
  readonly name: string;
  readonly key: InstanceKey | undefined;
}

export function stepsOfTarget({ modules, resource }: Target): AddressStep[] {
  const steps = modules.map(({ name, key }) => ({ name: `module.${name}`, key }));
  return resource ? [...steps, { name: formatResourceAddress(resource), key: resource.key }] : steps;
}

/** The name of the call that a step leads into. Undefined for a step to a resource. */
export function callNameOf({ name }: { readonly name: string }): string | undefined {
  return name.startsWith("module.") ? name.slice("module.".length) : undefined;
}

/** An address as a plan writes it. */
export function formatSteps(steps: readonly AddressStep[]): string {
  return steps.map(({ name, key }) => name + formatInstanceKey(key)).join(".");
}

export function formatTarget(target: Target): string {
  return formatSteps(stepsOfTarget(target));
}

/** Reads the address of a module or a resource, or of an instance of either: `module.net["a"].aws_vpc.main[0]` */
export function parseAddress(address: string): Target | Problem {
  const expression = parseExpression(new Source("address", address));
  const reference = expression && asReference(expression);
  return reference ? parseTarget(reference) : new Problem('Write an address such as module.net["a"].aws_vpc.main[0].');
}

/** The call names in a module address or module instance address: `module.a["x"].module.b` gives `a` and `b`. */
export function parseModulePath(address: string): string[] | undefined {
  if (address === "") return [];
  const target = parseAddress(address);
  return target instanceof Problem || target.resource ? undefined : target.modules.map((step) => step.name);
}
