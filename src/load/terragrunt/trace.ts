import { resolve } from "node:path";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import type { Scope } from "../../hcl/evaluation/scope.js";
import { jsonTemplate } from "../../hcl/json-string.js";
import { parseTemplate } from "../../hcl/parse.js";
import type { CallExpression, Expression, ForExpression, TemplateForExpression } from "../../hcl/syntax.js";
import { numberValue } from "../../hcl/values/number.js";
import { stringValue, type Value } from "../../hcl/values/value.js";
import { compareText } from "../../util/order.js";
import { FileProblem } from "../files.js";
import { isEncrypted } from "../git-crypt.js";
import { type Origin, origins } from "./evaluation.js";
import { probe } from "./explain.js";
import { AS_LINES, literalSegments, type Quoting, quotingOf } from "./literal-text.js";
import { computed, joinedText, replace, type Segment } from "./segments.js";
import { flagIn, textIn } from "./settings.js";

/** Past this many expressions, what is left of a text is taken as a whole. */
const MAX_TRACED = 100_000;

/** The text of a value with the place that each part comes from. Parts that are unknown leave the rest known. */
export function trace(value: Value, origin: Origin): readonly Segment[] {
  const segments = new Tracer().whole(origin);
  const text = textIn(value);
  // The evaluator has the last word on text that it knows.
  return text === undefined || joinedText(segments) === text ? segments : [computed(text, origin.expression)];
}

function unknown(origin: Origin): Segment[] {
  return [{ kind: "unknown", text: "", origin: origin.expression, unknown: origin }];
}

function valueIn(origin: Origin, expression: Expression): Value {
  return probe({ ...origin, expression }).value;
}

function binding(outer: Scope, names: ReadonlyMap<string | undefined, Value>): Scope {
  return {
    variable: (name, node) => names.get(name) ?? outer.variable(name, node),
    attribute: (root, name, node) => (names.has(root) ? undefined : outer.attribute?.(root, name, node)),
    functions: outer.functions,
    budget: outer.budget,
  };
}

/** The origin once for each element of a loop. Nothing if the elements are unknown. */
function eachElement(origin: Origin, loop: ForExpression | TemplateForExpression): Origin[] | undefined {
  const collection = valueIn(origin, loop.collection);
  const visit = (key: Value, value: Value): Origin => ({
    ...origin,
    scope: binding(origin.scope, new Map().set(loop.keyName, key).set(loop.valueName, value)),
  });
  if (collection.sensitive) return undefined;
  if ("items" in collection)
    return collection.items.map((item, index) => visit(collection.kind === "set" ? item : numberValue(index), item));
  if (!("entries" in collection)) return undefined;
  return [...collection.entries]
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, item]) => visit(stringValue(key), item));
}

function sourceAt({ file }: Origin, path: Value): Source | undefined {
  const { evaluation } = file;
  const written = textIn(path);
  if (written === undefined || evaluation.kind(resolve(file.folder, written)) !== "file") return undefined;
  const stored = evaluation.locate(resolve(file.folder, written));
  const { files } = evaluation.reader;
  const source = files.remember(`terragrunt-text:${stored}`, () => files.source(stored, /\.tfvars\b/.test(stored)));
  return source instanceof FileProblem || isEncrypted(source) ? undefined : source;
}

const templates = new WeakMap<Source, Expression | undefined>();

class Tracer {
  private traced = 0;

  whole(origin: Origin): readonly Segment[] {
    const { expression } = origin;
    if (++this.traced > MAX_TRACED) return this.plain(origin, probe(origin).value);
    const inner = (part: Expression): readonly Segment[] => this.whole({ ...origin, expression: part });
    switch (expression.kind) {
      case "string":
      case "template":
        return this.template(origin, expression, quotingOf(expression), true);
      case "json-string": {
        const template = jsonTemplate(expression, ignoreProblems);
        if (template?.kind === "template") return this.parts(origin, template.parts, undefined);
        break;
      }
      case "parentheses":
        return inner(expression.inner);
      case "conditional": {
        const condition = flagIn(valueIn(origin, expression.condition), false);
        if (condition !== undefined) return inner(condition ? expression.whenTrue : expression.whenFalse);
        break;
      }
      case "call": {
        const segments = this.call(origin, expression);
        if (segments) return segments;
      }
    }
    const { value } = probe(origin);
    const earlier = origins.get(value);
    return earlier && earlier.expression !== expression ? this.whole(earlier) : this.plain(origin, value);
  }

  private plain(origin: Origin, value: Value): Segment[] {
    const text = textIn(value);
    return text === undefined ? unknown(origin) : [computed(text, origin.expression)];
  }

  private template(origin: Origin, node: Expression, quoting: Quoting, isQuoted: boolean): readonly Segment[] {
    if (node.kind === "string") return literalSegments(node, quoting, isQuoted);
    return this.parts(origin, node.kind === "template" ? node.parts : [node], quoting);
  }

  /** Without `quoting` the text is in JSON, where it cannot be matched with what is written. */
  private parts(origin: Origin, parts: readonly Expression[], quoting: Quoting | undefined): Segment[] {
    return parts.flatMap((expression) => {
      const part = { ...origin, expression };
      // The text of a template starts after a quote or a brace, and an interpolated string with its own quote.
      if (expression.kind === "string" && !/[${]\{~?\s*$/.test(textBefore(expression)))
        return quoting ? literalSegments(expression, quoting, false) : computed(expression.value, expression);
      if (expression.kind === "template-if") {
        const condition = flagIn(valueIn(origin, expression.condition), false);
        if (condition === undefined) return unknown(part);
        return this.parts(origin, condition ? expression.whenTrue : expression.whenFalse, quoting);
      }
      if (expression.kind === "template-for") {
        const elements = this.traced < MAX_TRACED ? eachElement(origin, expression) : undefined;
        this.traced += elements?.length ?? 0;
        return elements?.flatMap((element) => this.parts(element, expression.parts, quoting)) ?? unknown(part);
      }
      // A word that is filled in, such as a version, may have other uses. So it is not text that a fix may edit.
      const text = textIn(probe(part).value);
      return text === undefined || text.includes("\n") ? this.whole(part) : computed(text, expression);
    });
  }

  private call(origin: Origin, node: CallExpression): readonly Segment[] | undefined {
    const [first, second] = node.arguments;
    if (!first || node.expandsLast) return undefined;
    switch (node.name) {
      case "file": {
        const source = sourceAt(origin, valueIn(origin, first));
        return (
          source && [{ kind: "literal", text: source.text, origin: { source, start: 0, end: source.text.length } }]
        );
      }
      case "templatefile":
        return second && this.templateFile(origin, valueIn(origin, first), valueIn(origin, second));
      case "chomp":
      case "trimspace":
        return trimmed(this.whole({ ...origin, expression: first }), node.name);
      case "join":
        return second && node.arguments.length === 2 ? this.joined(origin, first, second) : undefined;
      default:
        return undefined;
    }
  }

  private templateFile(origin: Origin, path: Value, variables: Value): readonly Segment[] | undefined {
    const source = sourceAt(origin, path);
    if (!source || variables.sensitive) return undefined;
    if (!templates.has(source)) templates.set(source, parseTemplate(source, ignoreProblems));
    const template = templates.get(source);
    const { functions, budget } = origin.scope;
    const variable = (name: string): Value | undefined =>
      "entries" in variables ? variables.entries.get(name) : variables;
    return template && this.template({ ...origin, scope: { variable, functions, budget } }, template, AS_LINES, false);
  }

  private joined(origin: Origin, separator: Expression, list: Expression): Segment[] | undefined {
    const between = textIn(valueIn(origin, separator));
    let items: Origin[] | undefined;
    if (list.kind === "tuple") items = list.items.map((expression) => ({ ...origin, expression }));
    if (list.kind === "for" && !list.key && !list.condition)
      items = eachElement(origin, list)?.map((element) => ({ ...element, expression: list.value }));
    if (between === undefined) return undefined;
    return items?.flatMap((item, index) => [...(index > 0 ? [computed(between, separator)] : []), ...this.whole(item)]);
  }
}

function textBefore({ source, start }: Expression): string {
  return source.text.slice(Math.max(0, start - 40), start);
}

function trimmed(segments: readonly Segment[], how: "chomp" | "trimspace"): readonly Segment[] {
  if (segments.some(({ kind }) => kind === "unknown")) return segments;
  const text = joinedText(segments);
  const start = how === "chomp" ? 0 : text.length - text.trimStart().length;
  let end = how === "chomp" ? text.length : text.trimEnd().length;
  while (end > 0 && "\r\n".includes(text.charAt(end - 1))) end--;
  return replace(segments, [
    { start: 0, end: start, by: undefined },
    { start: end, end: text.length, by: undefined },
  ]);
}
