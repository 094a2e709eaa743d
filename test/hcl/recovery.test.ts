import { describe, expect, test } from "vitest";
import { nodeAt, parseBody, reportTo, Source, textOf } from "../../src/index.js";

function parse(text) {
  const diagnostics = [];
  const source = new Source("a.tf", text);
  const body = parseBody(source, reportTo(diagnostics));
  return { body, lines: diagnostics.map(({ range }) => source.position(range.start).line) };
}

/** The names in a body, with "!" after an argument whose value is an error, and "?" for what has no name. */
function outline({ attributes, blocks, errors = [] }) {
  const items = [
    ...attributes.map(({ start, name, expression }) => [start, expression.kind === "error" ? `${name}!` : name]),
    ...blocks.map(({ start, type, body }) => [start, `${type}{${outline(body)}}`]),
    ...errors.map(({ start }) => [start, "?"]),
  ];
  return items
    .sort(([a], [b]) => a - b)
    .map(([, text]) => text)
    .join(" ");
}

const BEFORE = 'resource "a" "b" {\n  x = 1\n  ';
const AFTER =
  '\n  z = 2\n  inner {\n    n = [\n      1,\n    ]\n  }\n  last = "}"\n}\n\noutput "o" {\n  value = 1\n}\n';

describe.each([
  ["LF", (text) => text],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["tabs", (text) => text.replaceAll("  ", "\t")],
])("with %s", (_, saved) => {
  test.each([
    "y = var.name[0].id",
    'y = lookup(var.a, "b ${local.c} d", { e = [1, 2] })',
    'y = { for k, v in var.a : k => "%{ if v }x%{ endif }" }',
    "y = var.a ? (1 + 2) : -3 # note",
    'dynamic "y" { for_each = [] }',
  ])("while %s is typed, the rest stays and there is one error at most", (line) => {
    for (let typed = 1; typed <= line.length; typed++) {
      const text = saved(BEFORE + line.slice(0, typed) + AFTER);
      const { body, lines } = parse(text);
      expect(outline(body), text).toMatch(/^resource\{x \S+( \S+\})? z inner\{n\} last\} output\{value\}$/);
      // The engines blame a second line for an index that is left open.
      expect(lines.length, text).toBeLessThanOrEqual(/name\[0?$/.test(line.slice(0, typed)) ? 2 : 1);
      expect(lines.length > 0, text).toBe(body.truncated);
    }
  });
});

test.each([
  ["x = 1\ny = var.\nz = 2\n", "x y! z", [2]],
  ["a {\n  y =\n  z = 2\n}\n", "a{y! z}", [2]],
  ["a {\n  na\n  z = 2\n}\n", "a{? z}", [2]],
  ["a {\n  b {\n    y = ]\n    z = 1\n  }\n  w = = 1\n  v = 1\n}\nc {}\n", "a{b{y! z} w! v} c{}", [3, 6]],
  ["a {\n  y = {\n    k = var.\n    l = 1\n  }\n  z = 2\n}\n", "a{y! z}", [3]],
  ["a {\ny = {\nk = var.\nl = 1\n}\nz = 2\n}\nb {}\n", "a{y! z} b{}", [3]],
  ["a {\n  y = {\n  z = 2\n}\nb {}\n", "a{y! z} b{}", [1]],
  ["a {\n  x = 1\n\nb {}\n", "a{x} b{}", [1]],
  ["a {\n  x = 1\n}\n}\nb {}\n", "a{x} ? b{}", [4]],
  ["a { x = ] }\nb {}\n", "a{x!} b{}", [1]],
  ['a {\n  x = = 1\n  y = <<E\ndecoy "x" {\nE\n  z = 1\n}\n', "a{x! y z}", [2]],
  ["a {\n  x = f(<<E\n  decoy = 1\nE\n  , ])\n  z = 1\n}\n", "a{x! z}", [5]],
  ["a {\n  x = = 1 /*\n  decoy = 1\n  */\n  z = 1\n}\n", "a{x! z}", [2]],
  ["a {\n  x = 1\n  y = <<E\n  decoy = 1\n}\n", "a{x y!}", [6]],
  ["x = 1\n/* y = 2\n", "x ?", [2]],
])("%j is read as %s", (text, expected, errorLines) => {
  const { body, lines } = parse(text);
  expect([outline(body), lines]).toEqual([expected, errorLines]);
});

test.each(["y = var.", "y = ", "y = f(a, ", 'y = "${var.', "na"])("an error node is at the cursor after %j", (line) => {
  const { node, blocks } = nodeAt(parse(BEFORE + line + AFTER).body, BEFORE.length + line.length);
  expect([node.kind, textOf(node), blocks.length]).toEqual(["error", line.replace("y = ", ""), 1]);
});

test.each([
  ["open brackets", "a = [\n"],
  ["open blocks", "a {\n  b = ]\n"],
  ["open strings", 'a = "${\n'],
  ["junk", "?\n"],
])("a file of nothing but %s is given up on", (_, line) => {
  const { body, lines } = parse(line.repeat(200_000));
  expect(body.truncated).toBe(true);
  expect(lines.length).toBeLessThan(20_000);
});
