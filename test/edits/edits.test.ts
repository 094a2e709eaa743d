import { describe, expect, test } from "vitest";
import { ignoreProblems } from "../../src/diagnostics/diagnostic.js";
import { Source } from "../../src/diagnostics/source.js";
import {
  addBlock,
  applyEdits,
  removeAttribute,
  replaceText,
  setAttribute,
  stringLiteral,
} from "../../src/hcl/index.js";
import { parseBody } from "../../src/hcl/parse-body.js";

function edited(text, change, name = "main.tf") {
  const source = new Source(name, text);
  return applyEdits(source, [change(parseBody(source, ignoreProblems))].flat());
}

/** Also with a byte order mark and CRLF. */
function expectEdit(before, change, after) {
  expect(edited(before, change)).toBe(after);
  if (!before.includes("\n")) return;
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  expect(edited(windows(before), change)).toBe(windows(after));
}

const block = (...lines) => `b {\n${lines.map((line) => line && `  ${line}`).join("\n")}\n}\n`;
const first = (body) => body.blocks[0];
const value = (body) => body.attributes[0].expression;

describe("setAttribute", () => {
  test.each([
    [block("name = 1"), block("name = 22")],
    [block("a = 1"), block("a    = 1", "name = 22")],
    [block("longer = 1"), block("longer = 1", "name   = 22")],
    [block("name = 1 # é", "b    = 2 // two"), block("name = 22 # é", "b    = 2  // two")],
    [block('a = "#" # one'), block('a    = "#" # one', "name = 22")],
    [block("a = {", "  b = 1", "}"), block("a = {", "  b = 1", "}", "name = 22")],
    [block("a = 1", "", "c {}"), block("a    = 1", "name = 22", "", "c {}")],
    [block("c {}"), block("name = 22", "", "c {}")],
    [block("a = 1 /* x", "y */"), block("a    = 1 /* x", "y */", "name = 22")],
    ["b {\n  a = <<X\nlong = 1 # no\nX\n}\n", "b {\n  a    = <<X\nlong = 1 # no\nX\n  name = 22\n}\n"],
    ["b {}\n", block("name = 22")],
    ["b { a = 1 }\n", block("a    = 1", "name = 22")],
  ])("in %j", (before, after) => {
    expectEdit(before, (body) => setAttribute(first(body), "name", "22"), after);
  });

  test("leaves lines alone that were not lined up before", () => {
    const before = block("a=1", "name   = 1", "", "b = 1", "ccc = 2");
    expectEdit(before, (body) => setAttribute(first(body), "name", "22"), before.replace("= 1", "= 22"));
  });

  test.each([
    ["t = {}", 't = { "a b" = 1 }'],
    ["t = { x = 2 }", 't = { x = 2, "a b" = 1 }'],
    ['t = { "a b" : 2 }', 't = { "a b" : 1 }'],
    ["t = {\n  x = 2, # c\n}\n", 't = {\n  x     = 2, # c\n  "a b" = 1\n}\n'],
  ])("in the object %j", (before, after) => {
    expectEdit(before, (body) => setAttribute(value(body), "a b", "1"), after);
  });

  test("takes a place, and indents a value of several lines", () => {
    const before = block("a = 1", "c = 3");
    for (const place of [{ after: "a" }, { before: "c" }]) {
      const change = (body) => setAttribute(first(body), "b", "{\n  x = 1\n}", place);
      expectEdit(before, change, block("a = 1", "b = {", "  x = 1", "}", "c = 3"));
    }
  });

  test("a value that grows to several lines is lined up with nothing", () => {
    const change = (body) => setAttribute(first(body), "a", "[\n  1,\n]");
    expectEdit(block("a    = 1", "long = 2"), change, block("a = [", "  1,", "]", "long = 2"));
  });

  test("ends the last line of a file", () => {
    expectEdit("a = 1", (body) => setAttribute(body, "b", "2"), "a = 1\nb = 2\n");
  });

  test("refuses a value that is no expression", () => {
    expect(() => edited("", (body) => setAttribute(body, "a", "1 }\nb {"))).toThrow(RangeError);
  });
});

describe("removeAttribute", () => {
  test.each([
    [block("a    = 1", "name = 2 # gone", "b    = 3"), block("a = 1", "b = 3")],
    ["b { name = 2 }\n", "b {}\n"],
  ])("from %j", (before, after) => {
    expectEdit(before, (body) => removeAttribute(first(body), "name"), after);
  });

  test.each([
    ["t = { name = 1, b = 2 }", "t = { b = 2 }"],
    ["t = { b = 2, name = 1 }", "t = { b = 2 }"],
    ["t = { name = 1 }", "t = {}"],
    ["t = {\n  b = 2 # c,\n  name = 1 }\n", "t = {\n  b = 2 # c,\n  }\n"],
  ])("from the object %j", (before, after) => {
    expectEdit(before, (body) => removeAttribute(value(body), "name"), after);
  });
});

test.each([
  ["", 'n "l" {\n  a   = 1\n  bbb = 2\n\n  m {}\n}\n'],
  ["x = 1\n", 'x = 1\n\nn "l" {\n  a   = 1\n  bbb = 2\n\n  m {}\n}\n'],
])("addBlock to %j", (before, after) => {
  const added = { type: "n", labels: ["l"], attributes: { a: "1", bbb: "2" }, blocks: [{ type: "m" }] };
  expectEdit(before, (body) => addBlock(body, added), after);
});

test("edits JSON", () => {
  const json = (text, change) => JSON.parse(edited(text, change, "main.tf.json"));
  const tags = '{ a = var.x, b = ["c", 1] }';
  for (const text of ["{}", '{ "//": "note" }', '{\n  "z": 1\n}']) {
    expect(json(text, (body) => setAttribute(body, "t", tags))).toEqual({
      ...JSON.parse(text),
      t: { a: "${var.x}", b: ["c", 1] },
    });
  }
  expect(json("{}", (body) => addBlock(body, { type: "r", labels: ["l"], attributes: { a: "1" } }))).toEqual({
    r: { l: { a: 1 } },
  });
  for (const name of ["a", "b"]) {
    expect(Object.keys(json('{\n  "a": 1,\n  "b": 2\n}', (body) => removeAttribute(body, name)))).toEqual([
      name === "a" ? "b" : "a",
    ]);
  }
});

test("equal edits count once, and overlapping ones are refused", () => {
  expect(edited("a = 1", (body) => [replaceText(value(body), "2"), replaceText(value(body), "2")])).toBe("a = 2");
  expect(() => edited("a = 1", (body) => [replaceText(value(body), "2"), replaceText(value(body), "3")])).toThrow(
    RangeError,
  );
});

test("a string literal has the value that it was made from", () => {
  const text = 'a "${b}" %{c} \\ \n \b é';
  expect(value(parseBody(new Source("a.tf", `a = ${stringLiteral(text)}`), ignoreProblems)).value).toBe(text);
});
