import { ignoreProblems, type Report } from "../../diagnostics/diagnostic.js";
import { type Range, span } from "../../diagnostics/source.js";
import { didYouMean, quote } from "../../util/wording.js";
import { shared } from "../compact.js";
import { escapeTemplate } from "../edits/new-text.js";
import { jsonExpression } from "../json/string.js";
import { isIdentifier } from "../native/characters.js";
import type { CallExpression, Expression, ObjectExpression } from "../syntax.js";
import type { Budget } from "../values/budget.js";
import { convert } from "../values/convert.js";
import { toJsonText } from "../values/plain.js";
import { ANY, BOOL, NUMBER, STRING, sortedEntries, type Type } from "../values/type.js";
import { normalize, type Value } from "../values/value.js";
import { evaluate, evaluateWithin } from "./evaluate.js";

const KEYWORDS = new Map([
  ["string", STRING],
  ["number", NUMBER],
  ["bool", BOOL],
  ["any", ANY],
]);

const EXAMPLES = new Map([
  ["list", "list(string)"],
  ["set", "set(string)"],
  ["map", "map(string)"],
  ["tuple", "tuple([string, number])"],
  ["object", "object({ name = string })"],
]);

function invalid(report: Report, range: Range, detail: string): Type {
  report("invalid-type", range, detail);
  return ANY;
}

function wrongName(report: Report, range: Range, name: string): Type {
  const example = EXAMPLES.get(name);
  if (example) return invalid(report, range, `${quote(name)} takes one argument, as in ${example}.`);
  if (KEYWORDS.has(name)) return invalid(report, range, `Write ${name} with no parentheses.`);
  if (name === "optional") return invalid(report, range, "Use optional(TYPE) only for an attribute of an object type.");
  const suggestion = didYouMean(name, [...KEYWORDS.keys(), ...EXAMPLES.keys()]);
  return invalid(report, range, `There is no type ${quote(name)}.${suggestion}`);
}

function argumentsRange({ source, start, end, name }: CallExpression): Range {
  return { source, start: start + name.length, end };
}

function readDefault(node: Expression, type: Type, report: Report, budget: Budget | undefined): Value | undefined {
  const converted = convert(
    budget ? evaluateWithin(budget, node, undefined, report) : evaluate(node, undefined, report),
    type,
    budget,
  );
  if ("value" in converted) return converted.value;
  report("invalid-optional-default", node, `This default does not fit the attribute's type: ${converted.problem}.`);
  return undefined;
}

function readObject(node: ObjectExpression, report: Report, budget: Budget | undefined): Type {
  const attributes = new Map<string, Type>();
  let optional: Map<string, Value | undefined> | undefined;
  for (const { key, value } of node.items) {
    if (key.kind !== "key") {
      invalid(report, key, "Write the attribute's name bare, with no quotes or parentheses.");
      continue;
    }
    const name = shared(normalize(key.name));
    if (attributes.has(name)) {
      invalid(report, key, `This object type already has the attribute ${quote(name)}. Remove one of the two.`);
    } else if (value.kind === "call" && value.name === "optional") {
      const inner = value.arguments[0];
      const fallback = value.arguments.length === 2 ? value.arguments[1] : undefined;
      if (!inner || value.arguments.length > 2) {
        invalid(report, argumentsRange(value), "Write optional(TYPE) or optional(TYPE, DEFAULT).");
      }
      if (!inner) continue;
      const type = read(inner, report, budget);
      attributes.set(name, type);
      optional ??= new Map();
      optional.set(name, fallback && readDefault(fallback, type, report, budget));
    } else {
      attributes.set(name, read(value, report, budget));
    }
  }
  return { kind: "object", attributes, optional };
}

function read(node: Expression, report: Report, budget: Budget | undefined): Type {
  if (node.kind === "variable") return KEYWORDS.get(node.name) ?? wrongName(report, node, node.name);
  if (node.kind !== "call") {
    return invalid(report, node, "Write a type, such as string or list(number), with no quotes around it.");
  }
  const { name } = node;
  if (!EXAMPLES.has(name)) return wrongName(report, KEYWORDS.has(name) ? argumentsRange(node) : node, name);
  const argument = node.arguments[0];
  const extra = node.arguments[1];
  if (!argument || extra)
    return wrongName(report, extra ? span(extra, node.arguments.at(-1)) : argumentsRange(node), name);
  if (name === "list" || name === "set" || name === "map")
    return { kind: name, element: read(argument, report, budget) };
  if (name === "object" && argument.kind === "object") return readObject(argument, report, budget);
  if (name !== "tuple" || argument.kind !== "tuple") return wrongName(report, argument, name);
  return { kind: "tuple", elements: argument.items.map((item) => read(item, report, budget)) };
}

/** The type that an expression such as `list(string)` names, or nothing after an error. In JSON it is a string. */
export function readTypeConstraint(
  expression: Expression,
  report: Report = ignoreProblems,
  budget?: Budget,
): Type | undefined {
  let failed = false;
  const node = jsonExpression(expression, ignoreProblems);
  const type = read(
    node ?? expression,
    (code, range, detail) => {
      failed = true;
      report(code, range, detail);
    },
    budget,
  );
  return failed ? undefined : type;
}

/** A type as it is written in a type constraint. */
export function formatType(type: Type): string {
  if (type.kind === "tuple") return `tuple([${type.elements.map(formatType).join(", ")}])`;
  if (type.kind !== "object") return "element" in type ? `${type.kind}(${formatType(type.element)})` : type.kind;
  const attributes = sortedEntries(type.attributes).map(([name, inner]) => {
    const key = isIdentifier(name) ? name : JSON.stringify(name);
    const fallback = type.optional?.get(name);
    const optional = `optional(${formatType(inner)}${fallback ? `, ${escapeTemplate(toJsonText(fallback))}` : ""})`;
    return `${key} = ${type.optional?.has(name) ? optional : formatType(inner)}`;
  });
  return attributes.length > 0 ? `object({ ${attributes.join(", ")} })` : "object({})";
}
