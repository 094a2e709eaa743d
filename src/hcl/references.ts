import { ignoreProblems } from "../diagnostics/diagnostic.js";
import type { Range, Source } from "../diagnostics/source.js";
import { functionName } from "./functions/traits.js";
import { jsonExpression } from "./json/string.js";
import type { Body, CallExpression, Expression, GetAttributeExpression, IndexExpression } from "./syntax.js";
import { type Binding, type ExpressionVisitor, findBinding, walkExpression } from "./walk.js";

/** One step of a reference: `.name`, or a constant index such as `[0]` or `["a"]`. */
export type Step =
  | { readonly kind: "attribute"; readonly name: string }
  | { readonly kind: "index"; readonly key: string | number | boolean | null; readonly name?: undefined };

/** A variable and the constant steps after it: `module.net[0].id` has the root `module` and three steps. */
export interface Reference extends Range {
  readonly root: string;
  readonly steps: readonly Step[];
}

function constantKey(key: Expression): string | number | boolean | null | undefined {
  if (key.kind === "string" || key.kind === "literal") return key.value;
  return key.kind === "number" ? Number(key.text) : undefined;
}

/** The step that a node takes from its target, unless its key is computed. */
export function stepOf(node: GetAttributeExpression | IndexExpression): Step | undefined {
  if (node.kind === "get-attribute") return { kind: "attribute", name: node.name };
  const key = constantKey(node.key);
  return key === undefined ? undefined : { kind: "index", key };
}

/** The reference that a whole expression is, if it is one. In JSON it is written as a string. */
export function asReference(expression: Expression): Reference | undefined {
  const whole = jsonExpression(expression, ignoreProblems);
  if (expression.kind === "literal" && expression.source.isJson) return undefined;
  const steps: Step[] = [];
  let node = whole;
  for (; node?.kind === "get-attribute" || node?.kind === "index"; node = node.target) {
    const step = stepOf(node);
    if (!step) return undefined;
    steps.push(step);
  }
  // A provider may be named "null".
  if (node?.kind !== "variable" && node?.kind !== "key" && node?.kind !== "literal") return undefined;
  const root = node.kind === "literal" ? String(node.value) : node.name;
  return { root, steps: steps.reverse(), source: expression.source, start: expression.start, end: expression.end };
}

/** The bare word that a whole expression is, if it is one. */
export function asKeyword(expression: Expression): string | undefined {
  const reference = asReference(expression);
  return reference?.steps.length === 0 ? reference.root : undefined;
}

/** The name that a step selects, whether it is written `.name` or `["name"]`. */
export function stepName(step: Step | undefined): string | undefined {
  if (step?.kind === "attribute") return step.name;
  return typeof step?.key === "string" ? step.key : undefined;
}

/** A reference as it would be written. */
export function formatReference({ root, steps }: Pick<Reference, "root" | "steps">): string {
  return (
    root + steps.map((step) => (step.kind === "index" ? `[${JSON.stringify(step.key)}]` : `.${step.name}`)).join("")
  );
}

/** What an expression refers to and what it calls, each in source order. */
export interface UsedNames {
  readonly references: Reference[];
  readonly calls: CallExpression[];
}

/** The second argument of `convert` is a type, so `list(string)` there neither calls nor refers to anything. */
function typeArgumentOf(call: CallExpression): Expression | undefined {
  return functionName(call) === "convert" ? call.arguments[1] : undefined;
}

class NameCollector implements ExpressionVisitor, UsedNames {
  readonly references: { root: string; steps: Step[]; source: Source; start: number; end: number }[] = [];
  readonly calls: CallExpression[] = [];
  /** The outermost node that the last reference has reached. Steps are met from the inside out. */
  private reached: Expression | undefined;
  /** The type arguments that are still to come, the nearest last. */
  private readonly types: Expression[] = [];

  enter(node: Expression, bindings: Binding | undefined): boolean {
    if (this.types.length > 0 && node === this.types.at(-1)) {
      this.types.pop();
      return false;
    }
    if (node.kind === "call") {
      this.calls.push(node);
      const type = typeArgumentOf(node);
      if (type) this.types.push(type);
    } else if (node.kind === "variable" && !findBinding(node.name, bindings)) {
      this.references.push({ root: node.name, steps: [], source: node.source, start: node.start, end: node.end });
      this.reached = node;
    }
    return true;
  }

  exit(node: Expression): void {
    if ((node.kind !== "get-attribute" && node.kind !== "index") || node.target !== this.reached) return;
    const step = stepOf(node);
    const reference = this.references.at(-1);
    if (!step || !reference) return;
    reference.steps.push(step);
    reference.end = node.end;
    this.reached = node;
  }
}

/** The references and calls of some expressions, in one walk. */
export function namesIn(expressions: readonly Expression[], bindings?: Binding): UsedNames {
  const collector = new NameCollector();
  for (const expression of expressions) walkExpression(expression, collector, bindings);
  return collector;
}

/**
 * Everything that an expression refers to, in source order. A reference ends before its first computed key or splat.
 * Names that a `for` binds are left out, as are those of `bindings`.
 */
export function referencesIn(expression: Expression, bindings?: Binding): Reference[] {
  return namesIn([expression], bindings).references;
}

/** Every function call in an expression, outer calls first. */
export function callsIn(expression: Expression): CallExpression[] {
  return namesIn([expression]).calls;
}

export function referencesInBody({ attributes, blocks }: Body): Reference[] {
  return [
    ...attributes.flatMap(({ expression }) => referencesIn(expression)),
    ...blocks.flatMap(({ body }) => referencesInBody(body)),
  ];
}
