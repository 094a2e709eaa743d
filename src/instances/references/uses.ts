import type { ModuleCall } from "../../config/blocks/module-call.js";
import { type Subject, subjectOf } from "../../config/blocks/subject.js";
import type { ModulePart } from "../../config/walk/parts.js";
import { namesAt, peekExpressionsAt, type Site } from "../../config/walk/sites.js";
import { type Range, Span } from "../../diagnostics/source.js";
import type { Engine } from "../../engines/engines.js";
import type { Peeks } from "../../hcl/native/nodes.js";
import { type PlacedNode, placeNames } from "../../hcl/node-at.js";
import { type Reference, stepName, stepOf } from "../../hcl/references.js";
import type { CallExpression, Expression } from "../../hcl/syntax.js";

/** A reference, and what it means within its own module. */
export interface Use {
  readonly reference: Reference;
  readonly site: Site;
  /** Undefined for a reference that is too short to name anything. */
  readonly subject: Subject | undefined;
  /** Undefined for what is built in, such as `each.key`, and for what is not declared. */
  readonly target: ModulePart | undefined;
  readonly output: SelectedOutput | undefined;
}

/** The output that a reference to a module call goes on to select. */
export interface SelectedOutput {
  readonly name: string;
  /** From the word `module` to the output's name. */
  readonly range: Range;
}

const KINDS_OF_SUBJECTS: Readonly<Partial<Record<ModulePart["kind"], Subject["kind"]>>> = {
  variable: "var",
  local: "local",
  module: "module",
  resource: "resource",
  action: "action",
};

/** What one argument refers to and calls. `parts` are those of its module, by address. */
export function usesAt(
  site: Site,
  parts: ReadonlyMap<string, ModulePart>,
  engine: Engine,
  peeks?: Peeks,
): { uses: Use[]; calls: CallExpression[] } {
  const expressions = peekExpressionsAt(site, peeks);
  const { references, calls } = namesAt(site, expressions);
  const uses: Use[] = [];
  let placed: Map<number, PlacedNode> | undefined;
  for (const reference of references) {
    const subject = subjectOf(reference, { engine });
    const named = subject && parts.get(subject.address);
    // No reference can name an output, a check or a provider block: `output.a` is a resource of the type "output".
    const target = named && KINDS_OF_SUBJECTS[named.kind] === subject.kind ? named : undefined;
    let output: SelectedOutput | undefined;
    if (target?.kind === "module") {
      placed ??= placeNames(expressions, site.bindings);
      const call = placed.get(reference.start)?.parent;
      output = call && selectedOutput(call, target.declaration, reference);
    }
    uses.push({ reference, site, subject, target, output });
  }
  return { uses, calls };
}

/** The node that takes a step or a splat from this one, past any parentheses. */
function nextStep({ node, parent }: PlacedNode): PlacedNode | undefined {
  if (parent?.node.kind === "parentheses") return nextStep(parent);
  return parent && "target" in parent.node && parent.node.target === node ? parent : undefined;
}

/** `module.one.OUTPUT`, `module.many[key].OUTPUT`, `module.counted[*].OUTPUT` or `values(module.keyed)[*].OUTPUT` */
function selectedOutput(
  call: PlacedNode,
  { count, forEach }: ModuleCall,
  { source, start }: Range,
): SelectedOutput | undefined {
  const selection = selectionFrom(call, Boolean(count), Boolean(forEach));
  if (selection?.kind !== "get-attribute" && selection?.kind !== "index") return undefined;
  const name = stepName(stepOf(selection));
  return name === undefined ? undefined : { name, range: new Span(source, start, selection.end) };
}

/** The first step that is taken from one instance of a call. */
function selectionFrom(call: PlacedNode, isCounted: boolean, isKeyed: boolean): Expression | undefined {
  const { parent } = call;
  const isListed = isKeyed && parent?.node.kind === "call" && parent.node.name === "values";
  const step = nextStep(isListed ? parent : call);
  if (!step) return undefined;
  // A splat wraps the map of a for_each in a list, so the name after it is an instance key.
  if (step.node.kind === "splat") return isKeyed && !isListed ? undefined : firstStepOf(step.node.each);
  if (isCounted && step.node.kind === "get-attribute") return undefined;
  return isCounted || isKeyed ? nextStep(step)?.node : step.node;
}

function firstStepOf(each: Expression): Expression {
  let node = each;
  while ("target" in node && node.target.kind !== "splat-item") node = node.target;
  return node;
}
