import { inspect } from "node:util";
import { expect, test } from "vitest";
import { standardFunctions } from "../../src/config/scope/tree.js";
import { ignoreProblems, reportTo } from "../../src/diagnostics/diagnostic.js";
import { Source, textOf } from "../../src/diagnostics/source.js";
import { evaluate } from "../../src/hcl/evaluation/evaluate.js";
import { formatType, readTypeConstraint } from "../../src/hcl/evaluation/type-constraint.js";
import { FUNCTION_NAMES } from "../../src/hcl/functions/traits.js";
import { parseJson } from "../../src/hcl/json/parser.js";
import { convert } from "../../src/hcl/values/convert.js";
import { fromPlain, toJsonText, toPlain } from "../../src/hcl/values/plain.js";
import { typeToJson } from "../../src/hcl/values/type.js";
import { parse, run } from "./console.js";

const json = (value) => parseJson(new Source("a.tf.json", `{"a": ${value}}`), ignoreProblems).attributes[0].expression;
const found = (diagnostics) => diagnostics.map(({ code, range }) => `${code} ${textOf(range)}`);

test("a type constraint reads alike in both syntaxes, and applies its defaults", () => {
  const text = "object({ b = optional(object({ c = optional(number, 0.5) }), {}), a = list(tuple([bool])) })";
  const type = readTypeConstraint(parse(text), ignoreProblems);
  expect(readTypeConstraint(json(`"${text}"`), ignoreProblems)).toEqual(type);
  expect(formatType(type)).toBe(
    'object({ a = list(tuple([bool])), b = optional(object({ c = optional(number, 0.5) }), {"c":0.5}) })',
  );
  expect(JSON.stringify(typeToJson(type))).toBe(
    '["object",{"a":["list",["tuple",["bool"]]],"b":["object",{"c":"number"},["c"]]},["b"]]',
  );
  expect(toJsonText(convert(fromPlain({ a: [["true"]], z: 1 }), type).value)).toBe('{"a":[[true]],"b":{"c":0.5}}');
  expect(convert(fromPlain({ a: [1] }), type).problem).toBe(
    'attribute "a": element 0: a tuple is needed, not a number',
  );
});

test.each([
  ["object({ a = string, a = bool })", "invalid-type a"],
  ['object({ "a" = string })', 'invalid-type "a"'],
  ["object({ a = optional() })", "invalid-type ()"],
  ["object({ a = optional(bool, 1, 2) })", "invalid-type (bool, 1, 2)"],
  ["object({ a = optional(string, []) })", "invalid-optional-default []"],
  ["object({ a = optional(string, var.x) })", "variable-not-allowed var"],
  ["object({ a = optional(string, f()) })", "function-not-allowed f()"],
  ["list(optional(string))", "invalid-type optional(string)"],
  ["list(string, number)", "invalid-type number"],
  ["tuple(string)", "invalid-type string"],
  ["any(string)", "invalid-type (string)"],
  ["set(map)", "invalid-type map"],
  ["(string)", "invalid-type (string)"],
])("%s is not a type", (text, expected) => {
  const diagnostics = [];
  expect(readTypeConstraint(parse(text), reportTo(diagnostics))).toBeUndefined();
  expect(found(diagnostics)).toEqual([expected]);
});

test("a JSON string is a template only in a scope", () => {
  const node = json('{"${1}": ["${1 + 1}", -1.5e1]}');
  expect(toPlain(evaluate(node, undefined, ignoreProblems))).toEqual({ "${1}": ["${1 + 1}", -15] });
  expect(toPlain(evaluate(node, { variable: () => undefined }, ignoreProblems))).toEqual({ 1: [2, -15] });
});

test.each(["timestamp()", "provider::aws::arn_parse(local.text)", 'file("a")', 'file("~/a")'])(
  "try and can do not hide that %s was not evaluated",
  (call) => {
    const functions = standardFunctions({ engine: "terraform", files: { read: () => ({ refused: "it is outside" }) } });
    const { value, diagnostics } = run(`[try(${call}, 1), can(${call})]`, "terraform", { functions });
    expect(toPlain(value)).toEqual([undefined, undefined]);
    expect(found(diagnostics)).toEqual(Array(2).fill(`unevaluated-function ${call}`));
  },
);

test("a mistake in a loop is reported once, with a suggestion", () => {
  const { diagnostics } = run("[for a in [1, 2] : [uper(a), { name = 1 }.nane]]");
  expect(found(diagnostics)).toEqual(["unknown-function uper(a)", "invalid-index .nane"]);
  expect(diagnostics[0].detail).toContain('Did you mean "upper"?');
});

test("JSON.stringify shows a value's content, and never a secret", () => {
  const { value } = run(
    "{ list = tolist([1 / 3 > 0]), third = 1 / 4, secret = [local.secret], later = local.unknown }",
  );
  const expected = { list: [true], third: 0.25, secret: ["(sensitive)"], later: "(unknown)" };
  expect(JSON.parse(JSON.stringify(value))).toEqual(expected);
  expect(inspect(value, { depth: 9 })).not.toContain("hunter2");
});

test("fromPlain takes a Set and a Date, and refuses what has no value", () => {
  expect(toPlain(fromPlain([new Set(["a"]), new Date(0)]))).toEqual([["a"], "1970-01-01T00:00:00Z"]);
  for (const data of [() => 1, /a/, new Uint8Array(1)]) expect(() => fromPlain(data)).toThrow(TypeError);
});

test("report may be left out", () => {
  expect(evaluate(parse("[1][3]")).kind).toBe("unknown");
  expect(readTypeConstraint(parse("strin"))).toBeUndefined();
});

test.each([
  ['contains(["a"], null)', "terraform", "1.15.5", false],
  ['yamldecode("<<: [{a: 1}, {b: 2}]")', "opentofu", "1.11.5", { a: 1, b: 2 }],
])("%s works from a later release of %s than %s", (text, engine, engineVersion, expected) => {
  expect(toPlain(run(text, engine, { functions: standardFunctions({ engine }) }).value)).toEqual(expected);
  expect(run(text, engine, { functions: standardFunctions({ engine, engineVersion }) }).diagnostics).toHaveLength(1);
});

test("the table of traits has a row for each function, and no other", () => {
  const names = ["terraform", "opentofu"].flatMap((engine) => [...standardFunctions({ engine }).keys()]);
  expect([...new Set(names)].sort()).toEqual(FUNCTION_NAMES.toSorted());
});

test.each([
  ['convert("1", number)', "1"],
  ['assumeequal(local.text, "a")', '"a"'],
  ['assumeequal(1, "1")', '"1"'],
  ['assumeequal("a", "b")', "error"],
  ["assumenotnull(local.text) != null", "true"],
  ["assumenotnull(tostring(null))", "error"],
  ['startswith(assumestringprefix(local.text, "vpc-"), "vpc-")', "true"],
  ['assumestringprefix(local.text, "vpc-") != null', '"(unknown)"'],
  ['assumestringprefix("a", "vpc-")', "error"],
  ["length(assumelistlengthmin(local.unknown, 1)) != 0", "true"],
  ['length(assumelistlength(split(",", local.text), 2, 2))', "2"],
  ["assumesetlengthmax([1, 1], 1)", "[1]"],
  ["assumemaplength({ a = 1 }, 2, 3)", "error"],
])("in OpenTofu 1.13, %s is %s", (text, expected) => {
  const { value, diagnostics } = run(text, "opentofu", { functions: standardFunctions({ engine: "opentofu" }) });
  expect(diagnostics.length > 0 ? "error" : JSON.stringify(value)).toBe(expected);
});

test.each([
  ["name: a\n  size: 2", "invalid-function-call"],
  ["ports: [80, 443\nname: a", "invalid-function-call"],
  ["a:\n\t- b", "invalid-function-call"],
  ["a: !Ref b", "invalid-function-call"],
  ["a: \u0001", "invalid-function-call"],
  ["<<<<<<< HEAD\na: 1\n=======\na: 2", "invalid-function-call"],
  ["a: !!float 1", "unevaluated-function"],
  ["a:\n  b: [x\n  y]", "unevaluated-function"],
])("the YAML %j, which the library refuses, is an error only if the engines refuse it too", (text, code) => {
  expect(run(`yamldecode(${JSON.stringify(text)})`).diagnostics).toMatchObject([{ code }]);
});
