import type { Repetition } from "../../../config/blocks/meta-arguments.js";
import type { Resource } from "../../../config/blocks/resource.js";
import type { Subject } from "../../../config/blocks/subject.js";
import type { Module } from "../../../config/module.js";
import type { ModulePart } from "../../../config/walk/parts.js";
import type { Site } from "../../../config/walk/sites.js";
import { span } from "../../../diagnostics/source.js";
import { ENGINES, otherEngine, otherEngineAdvice } from "../../../engines/engines.js";
import { formatReference, type Reference, type Step } from "../../../hcl/references.js";
import type { Use } from "../../../instances/references/uses.js";
import { didYouMean, listOf, quote } from "../../../util/wording.js";
import type { Suspect } from "./suspect.js";

type Mistake = Pick<Suspect, "code" | "detail" | "suggest"> & Partial<Pick<Suspect, "metWhile">>;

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
const SEES_SELF = ["provisioner", "connection", "postcondition", "action_trigger"];

/** What is wrong with a reference, whatever it holds. */
export function suspectReference(module: Module, use: Use): Suspect | undefined {
  const mistake = mistakeIn(module, use);
  return mistake && { metWhile: "validating", ...mistake, site: use.site, range: span(use.reference) };
}

function mistakeIn(module: Module, { reference, site, subject, target }: Use): Mistake | undefined {
  if (target) return misuse(reference, site, target);
  // In an action, this is the resource that triggers it.
  if (reference.root === "caller" && site.part.kind === "action") return undefined;
  if (!subject) return { code: "invalid-reference", detail: incompleteDetail(module, reference) };
  const { kind, name } = subject;
  if (kind === "self") return misplacedSelf(site);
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

function undeclared(module: Module, { kind, name, address }: Subject): Mistake {
  const missing = (noun: string, wanted: string, known: ReadonlyMap<string, unknown>): Mistake => ({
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

function misplacedSelf({ blocks }: Site): Mistake | undefined {
  if (blocks.some(({ type }) => SEES_SELF.includes(type))) return undefined;
  const detail = '"self" can be used only in the provisioner, connection and postcondition blocks of a resource.';
  return { code: "misplaced-reference", detail };
}

function misplacedIteration({ part, attribute, blocks }: Site, { kind, address }: Subject): Mistake | undefined {
  const argument = kind === "count" ? "count" : "for_each";
  const { declaration } = part;
  const isOwnRepetition = blocks.length === 1 && REPETITION.includes(attribute.name);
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
function misuse(reference: Reference, site: Site, target: ModulePart): Mistake | undefined {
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
  if (target === part && isOwnArgument(site)) {
    const detail = `${target.address} cannot refer to itself, nor to another of its instances. Split the block in two.`;
    return { code: "circular-reference", detail, metWhile: "planning" };
  }
  return wrongKey(reference, target.declaration);
}

/** Whether an argument goes to the resource's provider. */
function isOwnArgument({ role, attribute, blocks }: Site): boolean {
  if (role !== "value" || (blocks.length === 1 && REPETITION.includes(attribute.name))) return false;
  return !blocks.some(({ type }) => type === "lifecycle" || SEES_SELF.includes(type));
}

function wrongKey({ root, steps }: Reference, resource: Resource): Mistake | undefined {
  const { address, mode, count, forEach } = resource;
  const step = steps[mode === "managed" && root !== "resource" ? 1 : 2];
  if (count || forEach) return missingKey(step, address, resource);
  const detail = `${address} has neither "count" nor "for_each", so it takes no key. Remove the brackets.`;
  return step?.kind === "index" ? { code: "wrong-instance-key", detail } : undefined;
}

function missingKey(step: Step | undefined, address: string, { count }: Repetition): Mistake | undefined {
  if (step?.kind !== "attribute") return undefined;
  const [argument, key] = count ? ["count", "0"] : ["for_each", '"KEY"'];
  const detail = `${address} has "${argument}", so choose an instance first, as in ${address}[${key}].${step.name}.`;
  return { code: "wrong-instance-key", detail };
}
