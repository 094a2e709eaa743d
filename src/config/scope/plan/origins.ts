// Tells the tracer where the names of a plan are written.

import { ignoreProblems } from "../../../diagnostics/diagnostic.js";
import { ENGINES } from "../../../engines/engines.js";
import { jsonExpression } from "../../../hcl/json/string.js";
import type { Step } from "../../../hcl/references.js";
import { argumentNamed } from "../../../hcl/schema.js";
import type { Attribute, Expression, VariableExpression } from "../../../hcl/syntax.js";
import { deadEnd, deeper, evaluateLead, type Lead, type PathStep, type Sources } from "../../../hcl/trace/lead.js";
import { elementAt } from "../../../hcl/trace/parts.js";
import type { Value } from "../../../hcl/values/value.js";
import { memoize } from "../../../util/memoize.js";
import type { ModuleCall } from "../../blocks/module-call.js";
import type { Resource } from "../../blocks/resource.js";
import { subjectOf } from "../../blocks/subject.js";
import type { Variable } from "../../blocks/variable.js";
import { argumentOf } from "../scope.js";
import { BlockValues } from "./block-values.js";
import { ANY_TURN, positionOf, type Repeatable, type Turn } from "./expansion.js";
import { InstanceScope } from "./names.js";
import { BlockReferent, type PlanScope } from "./plan-scope.js";

const NO_TURN: Turn = {};
const namesByTurn = /* @__PURE__ */ memoize((scope: PlanScope) =>
  memoize((turn: Turn) => new InstanceScope(scope, turn)),
);

/** The tracer caches by scope, so each module instance and turn has one. */
export function namesOf(scope: PlanScope, turn: Turn = NO_TURN): InstanceScope {
  return namesByTurn(scope)(turn);
}

function leadTo(attribute: Attribute | undefined, scope: PlanScope, path: readonly PathStep[], turn?: Turn): Sources {
  return attribute ? { expression: scope.tree.expressionOf(attribute), scope: namesOf(scope, turn), path } : [];
}

/** `key` and `value` of `each` or of an iterator. `element` is the step from the collection to this turn's element. */
export function originOfElement(collection: Lead, element: PathStep, [first, ...rest]: readonly PathStep[]): Sources {
  const value = deeper(collection, [element, ...rest]);
  if (first?.key === "value") return value;
  if (first?.key !== "key") return [value];
  return typeof element.key === "string" ? deeper(collection, [{ ...element, wantsKey: true }]) : value;
}

const collectionOf = /* @__PURE__ */ memoize((names: InstanceScope) =>
  memoize((expression: Expression) => evaluateLead({ expression, scope: names })),
);

function originOfEach(block: Repeatable, scope: PlanScope, turn: Turn, path: readonly PathStep[]): Sources {
  const collection = leadTo(block.forEach, scope, []);
  if (!("expression" in collection)) return [];
  const { instanceKey } = turn;
  const isSet = "items" in collectionOf(namesOf(scope))(collection.expression);
  const key = isSet && instanceKey !== undefined ? positionOf(scope.turnsOf(block) ?? [], instanceKey) : instanceKey;
  return originOfElement(collection, { key, value: turn.value }, path);
}

function givenLead(variable: Variable, scope: PlanScope): Lead | undefined {
  const { caller, tree } = scope;
  if (caller === "root") {
    const input = tree.inputs.variables?.get(variable.name);
    if (input && "expression" in input) return { expression: input.expression };
    if (input?.lead) return input.lead;
    return input || tree.inputs.unknownInputs ? deadEnd(input?.range ?? variable.range) : undefined;
  }
  if (!caller.call || !caller.scope) return deadEnd(variable.range);
  const argument = argumentOf(caller.call, variable.name);
  return (
    argument && { expression: tree.expressionOf(argument), scope: namesOf(caller.scope as PlanScope, caller.iteration) }
  );
}

const settledIn = /* @__PURE__ */ memoize((scope: PlanScope) =>
  memoize((variable: Variable): { lead: Lead; value: Value } => {
    const given = givenLead(variable, scope);
    const value = given && evaluateLead(given);
    if (given && value && (variable.nullable || value.kind !== "null")) return { lead: given, value };
    const fallback = argumentNamed(variable.block.body, "default")?.expression;
    const lead = fallback ? { expression: fallback } : deadEnd(variable.range);
    return { lead, value: evaluateLead(lead) };
  }),
);

/** What a variable is given or defaults to. A part that this leaves out may be written in `optional(TYPE, DEFAULT)`. */
function originOfVariable(variable: Variable, scope: PlanScope, path: readonly PathStep[]): Lead {
  const settled = settledIn(scope)(variable);
  const written = argumentNamed(variable.block.body, "type")?.expression;
  let type = written && jsonExpression(written, ignoreProblems);
  let value: Value | undefined = settled.value;
  let lead = deeper(settled.lead, path);
  for (const [index, step] of path.entries()) {
    if (!value || value.kind === "unknown" || step.key === undefined || type?.kind !== "call") break;
    value = elementAt(value, step);
    const [inner] = type.arguments;
    if (inner?.kind === "tuple") type = inner.items[Number(step.key)];
    else if (inner?.kind !== "object") type = inner;
    else type = inner.items.find(({ key }) => key.kind === "key" && key.name === step.key)?.value;
    if (type?.kind !== "call" || type.name !== "optional") continue;
    const fallback: Expression | undefined = type.arguments[1];
    type = type.arguments[0];
    if (!fallback || (value && value.kind !== "null")) continue;
    lead = { expression: fallback, path: path.slice(index + 1) };
    value = evaluateLead(lead);
  }
  return lead;
}

/** Follows a path into the instance of a block that its first step picks, or else into all of them. */
function inInstances(
  block: Repeatable,
  scope: PlanScope,
  path: readonly PathStep[],
  inside: (turn: Turn, position: number, path: readonly PathStep[]) => Sources,
): Sources {
  const turns = scope.turnsOf(block);
  const [step, ...rest] = block.count || block.forEach ? path : [{ key: undefined }, ...path];
  if (turns?.[0] && !block.count && !block.forEach) return inside(turns[0], 0, rest);
  if (!turns || step?.key === undefined) return (turns ?? [ANY_TURN]).flatMap((turn, at) => inside(turn, at, rest));
  const position = positionOf(turns, block.count ? Number(step.key) : String(step.key));
  const turn = turns[position];
  if (!turn) return [];
  return step.wantsKey ? originOfEach(block, scope, turn, [{ key: "key" }]) : inside(turn, position, rest);
}

function originOfResource(resource: Resource, scope: PlanScope, path: readonly PathStep[]): Sources {
  return inInstances(resource, scope, path, (turn, _, rest) => {
    const holder = new BlockReferent(scope, resource, turn === ANY_TURN ? undefined : turn);
    const values = new BlockValues(namesOf(scope, turn), resource.body, scope.schemaOf(resource));
    const sources = rest[0]?.key === undefined ? [] : values.sourcesAt(rest);
    return "expression" in sources ? { ...sources, holder } : [{ ...deadEnd(resource.range), holder }, ...sources];
  });
}

const anyChildOf = /* @__PURE__ */ memoize((scope: PlanScope) =>
  memoize((call: ModuleCall) => {
    const config = scope.config?.children.get(call.name);
    return config && scope.anyChild(config, call);
  }),
);

function originOfCall(call: ModuleCall, scope: PlanScope, path: readonly PathStep[]): Sources {
  return inInstances(call, scope, path, (_, position, [name, ...rest]) => {
    const child = scope.childrenOf(call)?.[position] ?? anyChildOf(scope)(call);
    if (!child) return [];
    const { outputs } = child.module;
    if (name?.key !== undefined) return leadTo(outputs.get(String(name.key))?.value, child, rest);
    return [...outputs.values()].flatMap((output) => leadTo(output.value, child, rest));
  });
}

/** The block that a turn belongs to. Where the turns are not known, only the place of `each` tells. */
function blockOf(turn: Turn, { source, start }: Expression, { module }: PlanScope): Repeatable | undefined {
  if (turn.block) return turn.block;
  const blocks = [...module.resources.values(), ...module.calls.values(), ...module.providerConfigurations.values()];
  return blocks.find(({ block }) => block.source === source && block.start <= start && start < block.end);
}

/** The sources of a reference that starts with `node` and goes on with `path`. */
export function originOfName(
  node: VariableExpression,
  path: readonly PathStep[],
  scope: PlanScope,
  turn?: Turn,
): Sources {
  const { module } = scope;
  const steps = path.slice(0, 2).map(({ key }): Step => ({ kind: "attribute", name: String(key) }));
  const subject = subjectOf({ ...node, root: node.name, steps }, { engine: ENGINES[module.engine] });
  const rest = path.slice(/^(data|ephemeral|resource)$/.test(node.name) ? 2 : 1);
  switch (subject?.kind) {
    case "local":
      return leadTo(module.locals.get(subject.name)?.attribute, scope, rest);
    case "var": {
      const variable = module.variables.get(subject.name);
      return variable ? originOfVariable(variable, scope, rest) : [];
    }
    case "each": {
      const block = turn && blockOf(turn, node, scope);
      return block && turn ? originOfEach(block, scope, turn, path) : [];
    }
    case "resource": {
      const resource = module.resources.get(subject.address);
      return resource ? originOfResource(resource, scope, rest) : [];
    }
    case "module": {
      const call = module.calls.get(subject.name);
      return call ? originOfCall(call, scope, rest) : [];
    }
    default:
      return [];
  }
}
