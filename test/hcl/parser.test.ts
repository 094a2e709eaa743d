import { describe, expect, test } from "vitest";
import { formatReference } from "../../src/hcl/references.js";
import {
  evaluate,
  loadConfig,
  MemoryFileSystem,
  parseBody,
  parseExpression,
  readBody,
  referencesIn,
  reportTo,
  Source,
  textOf,
  toPlain,
} from "../../src/index.js";

function parse(text, name = "a.tf") {
  const diagnostics = [];
  const source = new Source(name, text);
  const body = parseBody(source, reportTo(diagnostics));
  return { body, diagnostics, lines: diagnostics.map(({ range }) => source.position(range.start).line) };
}

const fail = (_code, _range, detail) => expect.unreachable(detail);
const expression = (text) => parseExpression(new Source("a", text), fail);
const constant = (text) => toPlain(evaluate(parse(`a = ${text}\n`).body.attributes[0].expression, undefined, fail));

describe("native syntax", () => {
  test("every node has the range of its text", () => {
    const [block] = parse('resource "a" b {\n  x = f(1, [y.z[0]]) # note\n}\n').body.blocks;
    const [attribute] = block.body.attributes;
    expect([block.header, block.typeRange, ...block.labelRanges].map(textOf)).toEqual([
      'resource "a" b',
      "resource",
      '"a"',
      "b",
    ]);
    expect([attribute, attribute.nameRange, attribute.expression.arguments[1]].map(textOf)).toEqual([
      "x = f(1, [y.z[0]])",
      "x",
      "[y.z[0]]",
    ]);
  });

  test("a number keeps all its digits", () => {
    expect(expression("123456789012345678901234567890.5e-3").text).toBe("123456789012345678901234567890.5e-3");
  });

  test.each([
    ["1 + 2 * 3 - 4 - 1", 2],
    ["true || false && false", true],
    ["false ? 1 : true ? 2 : 3", 2],
    ['"a ${~ "b" ~} c"', "abc"],
    ['"$${a} %%{b} \\u00e9\\n"', "${a} %{b} é\n"],
    ['"%{ for x in [1, 2] }${x}%{ if x == 1 },%{ else }.%{ endif }%{ endfor }"', "1,2."],
    ["<<-E\n    a\n\n      b\n    E", "a\n\n  b\n"],
    ["<<E\r\n a\r\nE\r", " a\r\n"],
    ["[{ a = [1] }, { a = [2] }][*].a[0]", [1, 2]],
    ["[{ a = [1] }, { a = [2] }].*.a[0]", [1]],
    ['{ for x in ["a", "a"] : x => 1... }', { a: [1, 1] }],
  ])("%j means %j", (text, value) => {
    expect(constant(text)).toEqual(value);
  });

  test.each([
    ["a = 1 b = 2\n", 1, "a new line"],
    ['a = "x\ny"\n', 1, "not closed on its line"],
    ["a = 'x'\n", 1, "straight double quotes"],
    ["a = “x”\n", 1, "straight double quotes"],
    ["a = 1\rb = 2\r", 1, "lone carriage return"],
    ["a =\u00a01\n", 1, "no-break"],
    ["a = 1.2.3\n", 1, "Put versions"],
    ['a = "C:\\dir"\n', 1, "Write a backslash"],
    ["a = <<E\nx\nE", 3, "must end with a line break"],
    ["x {\n  a = [1,\n  2\n", 2, '"[" is closed'],
    ["\nx {\n  a = 1\n", 2, '"{" is closed'],
    ['a = "%{ if x }"\n', 1, "endif"],
    ["a = 1\na = 2\n", 2, "only once"],
  ])("%j is refused on line %i", (text, line, advice) => {
    const { diagnostics, lines } = parse(text);
    expect(lines).toEqual([line]);
    expect(diagnostics[0].detail).toContain(advice);
  });

  test.each([
    ["brackets", (n) => `a = ${"[".repeat(n)}${"]".repeat(n)}\n`, 240],
    ["blocks", (n) => "a {\n".repeat(n) + "}\n".repeat(n), 240],
    ["templates", (n) => `a = ${'"${'.repeat(n)}1${'}"'.repeat(n)}\n`, 240],
    ["directives", (n) => `a = "${"%{if a}".repeat(n)}${"%{endif}".repeat(n)}"\n`, 240],
    ["negations", (n) => `a = ${"!".repeat(n)}b\n`, 240],
    ["splats", (n) => `a = b${"[*]".repeat(n)}\n`, 200],
    ["conditions", (n) => `a = ${"b ? 1 : ".repeat(n)}2\n`, 900],
    ["operators", (n) => `a = ${"1 + ".repeat(n)}2\n`, 1900],
    ["attributes", (n) => `a = b${".c".repeat(n)}\n`, 1900],
  ])("nested %s are read up to a limit, and refused beyond it", (_, make, allowed) => {
    expect(parse(make(allowed)).diagnostics).toEqual([]);
    expect(parse(make(100_000)).diagnostics.map(({ code }) => code)).toEqual(["nesting-too-deep"]);
  });
});

describe("JSON syntax", () => {
  test("arrays of blocks, repeated keys and comments give the same blocks as native syntax", () => {
    const { body } = parse(
      '[{"//":"x","r":{"a":[{"n":1},{"n":2}],"a":{"n":3}}},{"r":[{"b":{"//":1,"n":4}}]}]',
      "a.tf.json",
    );
    const { blocks } = readBody(body, { blocks: { r: ["name"] } }, fail);
    expect(blocks.map((block) => `${block.labels} ${block.body.attributes.map(textOf)}`)).toEqual([
      'a "n":1',
      'a "n":2',
      'a "n":3',
      'b "n":4',
    ]);
  });

  test.each([
    ['{"a":1,}', "no comma after"],
    ["{/* x */}", "no comments"],
    ["\ufeff{}", "byte order mark"],
    ["[".repeat(100_000), "levels"],
  ])("a malformed file is refused with its cause (%#)", (text, advice) => {
    expect(parse(text, "a.tf.json").diagnostics.map(({ detail }) => detail)).toEqual([expect.stringContaining(advice)]);
  });

  test("references inside a string have ranges in the file", () => {
    const [attribute] = parse('{"a": ["x ${var.y[0]}"]}', "a.tf.json").body.attributes;
    expect(referencesIn(attribute.expression).map(textOf)).toEqual(["var.y[0]"]);
  });
});

test("references stop at a computed key and leave out the names that a for binds", () => {
  const found = referencesIn(expression('[for k, v in a.b["c"][d.e].f : "${v.x}${g[*].h}" if k != i.0.j]'));
  expect(found.map(formatReference)).toEqual(['a.b["c"]', "d.e", "g", "i[0].j"]);
});

test("a position counts what a reader sees, and bytes as they are in the file", () => {
  const text = `\ufeffa\r\n${"é🚀e\u0301".repeat(300)}x\n`;
  const source = new Source("a", text);
  expect(source.position(text.indexOf("x"))).toEqual({ line: 2, column: 901, byte: 6 + 9 * 300 });
  expect(source.position(1)).toEqual({ line: 1, column: 1, byte: 3 });
  expect(source.position(text.length)).toMatchObject({ line: 3, column: 1 });
});

test.each([
  ["a.tf", () => `a = [${"1,".repeat(3e6)}]\n`],
  ["a.tf", () => "a {}\n".repeat(5e5)],
  ["a.tf", () => `a = <<E\n${"\n".repeat(3e6)}E\n`],
  ["a.tf.json", () => `{"a": "\${[${"1,".repeat(6e6)}]}"}`],
])("a file with too much syntax is refused whole (%#)", (name, make) => {
  const { body, diagnostics } = parse(make(), name);
  expect(diagnostics.map(({ code }) => code)).toEqual(["file-too-large"]);
  expect(body).toMatchObject({ attributes: [], blocks: [], truncated: true });
});

test("the files of one module share the limit", () => {
  const locals = (name) => `locals { ${name} = [${"1,".repeat(1e6)}] }\n`;
  const fileSystem = new MemoryFileSystem({ "a.tf": locals("a"), "b.tf": locals("b") });
  const { diagnostics, complete } = loadConfig(".", { fileSystem, env: {} });
  expect([diagnostics.map(({ code }) => code), complete]).toEqual([["file-too-large"], false]);
});
