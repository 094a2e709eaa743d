import type { Repetition } from "../../../config/blocks/meta-arguments.js";
import type { Resource } from "../../../config/blocks/resource.js";
import type { Subject } from "../../../config/blocks/subject.js";
import type { Module } from "../../../config/module.js";
import { BUILT_IN_SCHEMA } from "../../../config/schemas/built-in.js";
import { schemaOfType } from "../../../config/schemas/shape.js";
import type { ModulePart } from "../../../config/walk/parts.js";
import type { Site } from "../../../config/walk/sites.js";
import { span } from "../../../diagnostics/source.js";
import { ENGINES, otherEngine, otherEngineAdvice } from "../../../engines/engines.js";
import { formatReference, type Reference, type Step } from "../../../hcl/references.js";
import { triggerAt } from "../../../instances/references/dependencies.js";
import type { Use } from "../../../instances/references/uses.js";
import { didYouMean, listOf, quote } from "../../../util/wording.js";
import type { NameMistake } from "./mistakes.js";

type BareMistake = Pick<NameMistake, "code" | "detail" | "suggest"> & Partial<Pick<NameMistake, "metWhile">>;

/** The attributes of the objects that the language provides. */
const BUILT_IN: Readonly<Partial<Record<Subject["kind"], readonly string[]>>> = {
  count: ["index"],
  each: ["key", "value"],
  path: ["module", "root", "cwd"],
  terraform: ["workspace", "applying"],
  tofu: ["workspace", "applying"],
};

const REPETITION = ["count", "for_each"];
/** The blocks in which a resource exists already, so that it can be read. */
const SEES_SELF = ["provisioner", "connection", "postcondition"];
/** Kept for later use by the language, so that a resource of such a type must be written `resource.TYPE.NAME`. */
const RESERVED = ["arg", "lazy", "template"];

/** What is wrong with a reference, whatever it holds. */
export function mistakeInReference(module: Module, use: Use): NameMistake | undefined {
  const mistake = mistakeIn(module, use);
  return mistake && { metWhile: "validating", ...mistake, site: use.site, range: span(use.reference) };
}

function mistakeIn(module: Module, { reference, site, subject, target }: Use): BareMistake | undefined {
  if (RESERVED.includes(reference.root) && target) {
    const detail = `${quote(reference.root)} is reserved. Write resource.${target.address}.`;
    return { code: "invalid-reference", detail };
  }
  const misplaced = subject && (inDependsOn(reference, site, subject) ?? inTrigger(site, subject));
  if (misplaced) return misplaced;
  if (target) return misuse(module, reference, site, target);
  // In an action, this is the resource that triggers it.
  if (reference.root === "caller" && site.part.kind === "action") return undefined;
  if (!subject) return { code: "invalid-reference", detail: incompleteDetail(module, reference) };
  const { kind, name } = subject;
  if (kind === "self") return misplacedSelf(reference, site);
  const attributes = BUILT_IN[kind];
  if (!attributes) return undeclared(module, subject);
  if (!attributes.includes(name)) {
    return {
      code: "invalid-reference",
      detail: `There is no ${kind}.${name}. Use ${listOf(attributes)} after "${kind}".`,
    };
  }
  return kind === "count" || kind === "each" ? misplacedIteration(site, subject) : undefined;
}

function incompleteDetail(module: Module, reference: Reference): string {
  const { root, steps } = reference;
  if (steps.some(({ kind }) => kind === "index") || root === "var" || root === "local" || root === "module") {
    return `A name after ${quote(root)} must follow a dot, as in ${root}.NAME. It cannot be left out or put in brackets.`;
  }
  const start = `${quote(formatReference(reference))} names nothing.`;
  if (steps.length === 0 && module.variables.has(root)) return `${start} For the variable, write var.${root}.`;
  if (steps.length === 0 && module.locals.has(root)) return `${start} For the local value, write local.${root}.`;
  return `${start} Put text in quotes, and write a reference in full, as in aws_vpc.main or data.aws_ami.base.`;
}

function undeclared(module: Module, { kind, name, address }: Subject): BareMistake {
  const missing = (noun: string, wanted: string, known: ReadonlyMap<string, unknown>): BareMistake => ({
    code: "undeclared-reference",
    detail: `There is no ${noun} named ${quote(wanted)}.`,
    suggest: () => didYouMean(wanted, known.keys()),
  });
  if (kind === "var") return missing("variable", name, module.variables);
  if (kind === "local") return missing("local value", name, module.locals);
  if (kind === "module") return missing("module call", name, module.calls);
  if (kind === "action") return missing("action", address, module.actions);
  const mistake = missing("resource", address, module.resources);
  const engine = ENGINES[module.engine];
  if (otherEngine(engine).namespaces.some((word) => address.startsWith(`${word}.`))) {
    return { ...mistake, suggest: () => ` ${otherEngineAdvice(engine)}` };
  }
  return module.resources.has(`data.${address}`)
    ? { ...mistake, suggest: () => ` Did you mean "data.${address}"?` }
    : mistake;
}

/** The steps after the instance that a reference names: `.id` in `aws_vpc.main[0].id`. */
function stepsInside({ root, steps }: Reference): readonly Step[] {
  const rest = steps.slice(["data", "ephemeral", "resource"].includes(root) ? 2 : 1);
  return rest[0]?.kind === "index" ? rest.slice(1) : rest;
}

function inDependsOn(
  reference: Reference,
  { role, attribute }: Site,
  { kind, address }: Subject,
): BareMistake | undefined {
  if (role !== "references" || attribute.name !== "depends_on") return undefined;
  // One output of a module counts as a whole thing.
  const inside = kind === "resource" || kind === "module" ? stepsInside(reference) : reference.steps.slice(1);
  if (inside.length <= (kind === "module" ? 1 : 0) && address !== "each.value") return undefined;
  return {
    code: "invalid-reference",
    detail: `"depends_on" takes whole things, such as ${address}, and no part of one.`,
  };
}

function inTrigger(site: Site, { kind, address }: Subject): BareMistake | undefined {
  const trigger = triggerAt(site);
  if (kind === "action" && !(trigger && site.attribute.name === "actions"))
    return { code: "misplaced-reference", detail: `${address} has no value. Only an action_trigger can name it.` };
  if ((kind !== "count" && kind !== "each") || site.attribute.name !== "condition") return undefined;
  const detail = `${address} cannot be used in the condition of an action that runs before its resource.`;
  return trigger?.events.includes("before_create") ? { code: "misplaced-reference", detail } : undefined;
}

/** An attribute that no resource has, or that the built-in provider's types lack. */
function missingAttribute(
  step: Step | undefined,
  { address, provider, mode, type }: Resource,
): BareMistake | undefined {
  if (step?.kind !== "attribute") return undefined;
  if (step.name === "count")
    return { code: "invalid-reference", detail: `A resource has no attribute "count". Use length(${address}).` };
  const attributes =
    provider.isBuiltIn && schemaOfType(BUILT_IN_SCHEMA, mode === "data" ? mode : "managed", type)?.block?.attributes;
  // Newer releases have `store`, and `unsupported-feature` knows which.
  if (!attributes || Object.hasOwn(attributes, step.name) || step.name === "store") return undefined;
  const advice = mode === "data" ? ` For an output, write ${address}.outputs.${step.name}.` : "";
  const detail = `${type} has no attribute ${quote(step.name)}.${didYouMean(step.name, Object.keys(attributes)) || advice}`;
  return { code: "invalid-reference", detail };
}

function misplacedSelf({ steps }: Reference, { blocks, part }: Site): BareMistake | undefined {
  if (blocks.some(({ type }) => SEES_SELF.includes(type)))
    return part.kind === "resource" ? missingAttribute(steps[0], part.declaration) : undefined;
  const detail = '"self" can be used only in the provisioner, connection and postcondition blocks of a resource.';
  return { code: "misplaced-reference", detail };
}

function misplacedIteration(site: Site, { kind, address }: Subject): BareMistake | undefined {
  const { part, attribute } = site;
  const argument = kind === "count" ? "count" : "for_each";
  const { declaration } = part;
  const isOwnRepetition = isRepetition(site);
  const repeats =
    kind === "count" ? "count" in declaration && declaration.count : "forEach" in declaration && declaration.forEach;
  if (repeats && !isOwnRepetition) return undefined;
  const detail = repeats
    ? `${address} does not exist yet where "${attribute.name}" is worked out.`
    : `${address} can be used only in a block that has "${argument}".`;
  // The engine validates a call's arguments as if both were there.
  const metWhile = part.kind === "module" && !isOwnRepetition ? "planning" : "validating";
  return { code: "misplaced-reference", detail, metWhile };
}

/** What is wrong with a reference to something that is declared. */
function misuse(module: Module, reference: Reference, site: Site, target: ModulePart): BareMistake | undefined {
  const { part } = site;
  if (target.kind === "local" && target === part) {
    return { code: "circular-reference", detail: `${target.address} depends on itself. Break the loop.` };
  }
  if (target.kind === "module" && target.declaration.count && site.role !== "references") {
    const mistake = missingKey(reference.steps[1], target.address, target.declaration);
    return mistake && { ...mistake, metWhile: "evaluating" };
  }
  if (target.kind !== "resource") return undefined;
  const inSameCheck = target === part || (part.kind === "check" && part.declaration.block === target.within);
  if (target.within && !inSameCheck) {
    return { code: "misplaced-reference", detail: `${target.address} can be used only inside its own check block.` };
  }
  if (target === part && isRepetition(site) && ENGINES[module.engine].refuses.includes("own-repetition"))
    return { code: "circular-reference", detail: `${target.address} cannot decide its own instances.` };
  if (target === part && isOwnArgument(site)) {
    const detail = `${target.address} cannot refer to itself, nor to another of its instances. Split the block in two.`;
    return { code: "circular-reference", detail, metWhile: "planning" };
  }
  const attribute = site.role === "value" ? stepsInside(reference)[0] : undefined;
  return wrongKey(reference, target.declaration) ?? missingAttribute(attribute, target.declaration);
}

function isRepetition({ blocks, attribute }: Site): boolean {
  return blocks.length === 1 && REPETITION.includes(attribute.name);
}

/** Whether an argument goes to the resource's provider. */
function isOwnArgument(site: Site): boolean {
  if (site.role !== "value" || isRepetition(site)) return false;
  return !site.blocks.some(({ type }) => type === "lifecycle" || SEES_SELF.includes(type));
}

function wrongKey({ root, steps }: Reference, resource: Resource): BareMistake | undefined {
  const { address, mode, count, forEach } = resource;
  const step = steps[mode === "managed" && root !== "resource" ? 1 : 2];
  if (count || forEach) return missingKey(step, address, resource);
  const detail = `${address} has neither "count" nor "for_each", so it takes no key. Remove the brackets.`;
  return step?.kind === "index" ? { code: "wrong-instance-key", detail } : undefined;
}

function missingKey(step: Step | undefined, address: string, { count }: Repetition): BareMistake | undefined {
  if (step?.kind !== "attribute") return undefined;
  const [argument, key] = count ? ["count", "0"] : ["for_each", '"KEY"'];
  const detail = `${address} has "${argument}", so choose an instance first, as in ${address}[${key}].${step.name}.`;
  return { code: "wrong-instance-key", detail };
}
