import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeDocument } from "../../src/hcl/functions/document.js";
import { fingerprints, referenceTo } from "../../src/hcl/values/derivation.js";
import { certain, loosely } from "../../src/hcl/values/loose.js";
import { isKnown } from "../../src/hcl/values/measure.js";
import { toPlain } from "../../src/hcl/values/plain.js";
import { textParts } from "../../src/hcl/values/text.js";
import { mapValues } from "../../src/hcl/values/type.js";
import { partialObject, typeOf, UNKNOWN, unknownValue } from "../../src/hcl/values/value.js";
import { FUZZ_SEED, fuzzRuns } from "../support/random-hcl.js";
import { run } from "./console.js";

const constant = (text) => run(text).value;
const resource = (address) => partialObject(new Map(), referenceTo({ address }));
const NAMES = {
  a: resource("a"),
  b: resource("b"),
  number: unknownValue(typeOf(constant("1"))),
  list: unknownValue(typeOf(constant('tolist(["a"])'))),
  map: unknownValue(typeOf(constant('tomap({a = "a"})'))),
  triggers: loosely(constant('{ on = true, port = "80", name = "web" }'), true),
  zones: loosely(constant('["b", "a"]'), true),
};
const evaluated = (text, names = NAMES) => run(text, "terraform", { variable: (name) => names[name] });
const shown = (text) => {
  const { value, diagnostics } = evaluated(text);
  return diagnostics.length > 0 ? "error" : JSON.stringify(certain(value)).replaceAll('"(unknown)"', "?");
};

test.each([
  ['jsonencode({ id = a.id }) != ""', "true"],
  ['jsonencode(a.id) != ""', "?"],
  ['startswith("arn:${a.id}", "arn:")', "true"],
  ['startswith(format("arn:%s", a.id), "x")', "false"],
  ['startswith("arn:${a.id}", "arn:x")', "?"],
  ['length("arn:${a.id}") > 0', "true"],
  ["0 == length(jsonencode([a.id]))", "false"],
  ['length("arn:${a.id}") > 1', "?"],
  ['format("%s %s", a.id)', "?"],
  ['format("%d %s", "x", [a.id])', "?"],
  ['formatlist("%s %s", [a.id])', "[?]"],
  ['formatlist("%s %s", [a.id, "known"])', "error"],
  ["templatestring(lower(a.id), {})", "error"],
  ["templatestring(a.id, {})", "?"],
  ['coalesce(a.id, "x") != null', "true"],
  ["jsondecode(jsonencode({ id = a.id, n = toset([1]) }))", '{"id":?,"n":[1]}'],
  ['coalesce(["a"], toset([1]))', "[1]"],
])("of an unknown text, %s is %s", (text, expected) => expect(shown(text)).toBe(expected));

test.each([
  ["true ? 80 : a.id", "?"],
  ['(true ? 80 : a.id) == "80"', "?"],
  ["(true ? 80 : a.id) == 81", "false"],
  ['"port ${true ? 80 : a.id}"', '"port 80"'],
  ["(true ? 80 : a.id) + 1", "81"],
  ['(true ? "80" : a.id) == "80"', "true"],
  ["true ? 80 : [][0].id", "80"],
  ["true ? { id = 1, n = 2 } : { id = a.id, n = 3 }", '{"id":?,"n":2}'],
  ['try((true ? toset(["b", "a"]) : a.list)[0], "none")', "?"],
  ['join(",", true ? ["b", "a"] : a.list)', "?"],
  ['join(",", true ? ["a", "b"] : a.list)', '"a,b"'],
  ['join(",", true ? tolist(["b", "a"]) : a.list)', '"b,a"'],
  ["coalesce(80, a.id)", "?"],
  ["coalesce(true ? null : a.id, 80)", "?"],
  ["tolist([1, a.id])", "[?,?]"],
  ['tolist([1, a.id, "x"])', '["1",?,"x"]'],
  ["tomap({ x = { n = 1, id = a.id }, y = { n = 2, id = b.id } }).x.n == 1", "true"],
  ['lookup(tomap({ x = a.id }), "y", 1)', "?"],
  ['lookup(true ? {} : { x = a.id }, "y", 1)', "?"],
  ['lookup(tomap({}), "y", 1)', "1"],
  ["concat(tolist([1]), tolist([a.id]))[0]", "?"],
  ["concat([1], [a.id])[0]", "1"],
  ['triggers.on == "true"', "?"],
  ["triggers.port == 80", "?"],
  ['[triggers.on ? 1 : 0, triggers.name == "web", keys(triggers)[0]]', '[1,true,"name"]'],
  ['format("%s-%d-%v", triggers.on, triggers.port, triggers.port)', '"true-80-80"'],
  ["[length(zones), sort(zones), { for z in zones : z => 1 }]", '[2,["a","b"],{"b":1,"a":1}]'],
  ["[for z in zones : upper(z)][0]", "?"],
  ["{ for key, z in zones : key => z }", "?"],
])("where the engine may convert, %s is %s", (text, expected) => expect(shown(text)).toBe(expected));

test.each([
  "length(number)",
  '"id-${a}"',
  "keys(list)",
  "concat(map)",
  "concat(list, list).name",
  "merge(list)",
  "element(map, 0)",
  'lookup(map, "a", [])',
  "values(map)[0].name",
  "list[*].name",
  "upper(number...)",
  "a.on ? list : map",
  "a.on ? [a.id] : { id = a.id }",
  "a.on ? { id = a.id, ports = [1] } : { id = 1, ports = 1 }",
])("%s is an error by its types alone", (text) => expect(shown(text)).toBe("error"));

test.each([
  ['"a${a.id}b${"c${b.id}"}"', ["a", "?", "bc", "?"]],
  ['format("%s/%d:%s", "x", a.n, a.id)', ["x/", "?", ":", "?"]],
  ['trimspace(join("-", [" x", a.id, "y "]))', ["x-", "?", "-y"]],
  ['"v = ${jsonencode({ a = [1, a.id] })}"', ['v = {"a":[1,', "?", "]}"]],
])("the known parts of %s", (text, parts) => {
  expect(textParts(evaluated(text).value).map((part) => (typeof part === "string" ? part : "?"))).toEqual(parts);
});

test.each([
  ['jsonencode({ r = ["${a.arn}/*", "*"] })', { r: [undefined, "*"] }],
  ["yamlencode({ r = a.arn, n = 1 })", { r: undefined, n: 1 }],
  [
    '"{\\"r\\": \\"${a.arn}/*\\", \\"n\\": ${a.n}, \\"l\\": ${jsonencode([1, a.id])}}"',
    { r: undefined, n: undefined, l: [1, undefined] },
  ],
  ['"{\\"l\\": [1, ${a.items}], \\"n\\": 1}"', { l: undefined, n: 1 }],
  ['"name: x-${a.id}\\nport: 80"', { name: undefined, port: 80 }],
  ['"[1]"', [1]],
])("the document in %s", (text, expected) => {
  expect(toPlain(decodeDocument(evaluated(text).value))).toStrictEqual(expected);
});

test("plain text is no document, and unknown text may be one", () => {
  expect(decodeDocument(constant('"hello"'))).toBeUndefined();
  expect(decodeDocument(UNKNOWN).kind).toBe("unknown");
});

describe("fingerprints", () => {
  const print = fingerprints(({ address }) => address);
  const printOf = (text) => print(evaluated(text).value);

  test("differ for each way of computing a value", () => {
    const texts = [
      ...["a.id", "b.id", "a.arn", "a", "upper(a.id)", "lower(a.id)", '"x${a.id}"', '"y${a.id}"', "!a.on", "-a.on"],
      ...[
        "a.n + 1",
        "a.n + 2",
        "a.n == 1",
        "a.on && b.on",
        "a.on ? 1 : 2",
        "a.on ? 2 : 1",
        "{ (a.id) = 1 }",
        "{ (a.id) = 2 }",
      ],
      ...["a.all[*].id", "a.all[*].arn", "b.all[*].id", "[for x in a.all : x.id]", "[for x in a.all : x.arn]"],
      ...["[for x in [1, 2] : x if a.on]", "[for x in [1, 3] : x if a.on]", "try(a.id, 1)", "try(a.id, 2)"],
      ...[
        "coalesce(a.id, 1)",
        "coalesce(a.id, 2)",
        'lookup(a, "x", 1)',
        'lookup(a, "x", 2)',
        "sort([a.id])",
        "sort([b.id])",
      ],
      ...[
        '"%{if a.on}x%{endif}"',
        '"%{if a.on}y%{endif}"',
        '"%{for x in a.all}${x}%{endfor}"',
        '"%{for x in a.all}-${x}%{endfor}"',
      ],
      ...[
        "jsonencode([a.id, 1])",
        "jsonencode([a.id, 2])",
        "max(a.all...)",
        "max(b.all...)",
        "merge(a, { x = 1 })",
        "merge(a, { x = 2 })",
      ],
      ...[
        "tolist(toset([a.id, 1]))",
        "tolist(toset([b.id, 1]))",
        "[1, 2][a.n]",
        "[1, 3][a.n]",
        "timestamp()",
        "uuid()",
      ],
    ];
    const firstWith = new Map(texts.toReversed().map((text) => [printOf(text), text]));
    expect(texts.filter((text) => firstWith.get(printOf(text)) !== text)).toEqual([]);
  });

  test.each([
    ["a.id", '({ x = a["id"] }).x'],
    ["a.id", "true ? a.id : b.id"],
    ['"xy${a.id}"', '"x${"y${a.id}"}"'],
    ['"x${a.id}"', 'format("x%s", a.id)'],
    ["[for x in a.all : x.id]", "[for other in a.all : other.id]"],
  ])("are the same for %s and %s", (one, other) => expect(printOf(one)).toBe(printOf(other)));
});

describe("what is known with a hidden type holds for each type that it may have", () => {
  const LEAVES = [
    "1",
    "9",
    "80",
    '"80"',
    '"a"',
    "true",
    "null",
    "[]",
    "{}",
    '["b", "a"]',
    "[9, 80]",
    '["a", "b"]',
    "{ a = 1 }",
  ];
  const HIDDEN = [
    '"x"',
    "2",
    "false",
    'tolist(["x"])',
    'toset(["x"])',
    "toset([2])",
    'tomap({ a = "x" })',
    '["x"]',
    '{ a = "x" }',
  ];
  /** An argument, and what a provider may make of it. */
  const CONVERTED = [
    ["80", '"80"'],
    ['"80"', "80"],
    ["true", '"true"'],
    ['["b", "a"]', 'toset(["b", "a"])'],
    ["[80, 9]", 'tolist(["80", "9"])'],
    ['toset(["b", "a"])', 'tolist(["a", "b"])'],
    ['["a"]', 'toset(["a"])'],
    ["{ a = 1 }", 'tomap({ a = "1" })'],
  ];
  const FORMS = [
    ...[
      // An error in the result that is not chosen, or inside try(), would not count.
      "[for x in [[A, B]] : true ? x[0] : x[1]][0]",
      "[for x in [[A, B]] : false ? x[0] : x[1]][0]",
      "(A == B)",
      "[A, B]",
      "{ a = A, b = B }",
      '"x${A}"',
      "(A + 1)",
      "A[0]",
      "A.a",
      "A[*]",
    ],
    ...[
      '[for x in [A] : try(x[0], x.a, "none")][0]',
      "[for x in [A] : can(element(x, 0))][0]",
      "[for k, v in A : [k, v]]",
      "[for v in A : v]",
      '{ for v in A : "k" => v... }',
      '"%{for v in A}${v}%{endfor}"',
    ],
    ...[
      "tolist([A, B])",
      "toset([A, B])",
      "tomap({ a = A, b = B })",
      'lookup(A, "z", B)',
      'lookup(A, "a", B)',
      'join("-", A)',
    ],
    ...[
      'format("%v", A)',
      'formatlist("%v-%v", A, B)',
      "element(A, 0)",
      "slice(A, 0, 1)",
      "chunklist(A, 1)",
      "flatten([A, B])",
    ],
    ...[
      "coalesce",
      "coalescelist",
      "concat",
      "contains",
      "index",
      "merge",
      "setunion",
      "setsubtract",
      "setproduct",
      "zipmap",
    ].map((name) => `${name}(A, B)`),
    ...[
      "compact",
      "distinct",
      "jsonencode",
      "keys",
      "length",
      "one",
      "reverse",
      "sort",
      "sum",
      "tolist",
      "tomap",
      "toset",
      "tostring",
      "values",
    ].map((name) => `${name}(A)`),
  ];
  const leaf = fc.oneof(
    fc.constantFrom(...LEAVES),
    fc.constantFrom("hidden", "argument"),
    fc.constantFrom(...LEAVES).map((text) => `(true ? ${text} : hidden)`),
  );
  const form = (inner) =>
    fc
      .tuple(fc.constantFrom(...FORMS), inner, inner)
      .map(([text, a, b]) => text.replace(/[AB]/g, (slot) => (slot === "A" ? `(${a})` : `(${b})`)));
  const expression = form(fc.oneof(leaf, form(fc.oneof(leaf, form(leaf)))));

  const plain = (value) => {
    if (value.kind === "set" && !isKnown(value)) return undefined;
    if (value.items) return value.items.map(plain);
    return value.entries ? Object.fromEntries(mapValues(value.entries, plain)) : toPlain(value);
  };

  /** The real value, with the parts left out that are unknown in the other. */
  const within = (known, real) => {
    if (known === undefined) return undefined;
    if (typeof known !== "object" || typeof real !== "object" || !known || !real) return real;
    const entries = Object.entries(real).map(([key, item]) => [key, key in known ? within(known[key], item) : item]);
    return Array.isArray(real) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  };

  test("in random expressions", () => {
    const holds = (text, hidden, [written, converted]) => {
      const real = evaluated(text, { hidden: constant(hidden), argument: constant(converted) });
      if (real.diagnostics.length > 0) return;
      const { value, diagnostics } = evaluated(text, { hidden: UNKNOWN, argument: loosely(constant(written), true) });
      const known = plain(certain(value));
      expect(diagnostics.map(({ detail }) => detail)).toEqual([]);
      expect(known).toStrictEqual(within(known, toPlain(real.value)));
    };
    const property = fc.property(expression, fc.constantFrom(...HIDDEN), fc.constantFrom(...CONVERTED), holds);
    fc.assert(property, { seed: FUZZ_SEED, numRuns: fuzzRuns(3000) });
  });
});
