import { describe, expect, test } from "vitest";
import { compareInstances, instancesOf } from "../../src/index.js";
import { load } from "../support/memory.js";

/** `r(a) { … }` is a resource of the type x_y, and `;` ends a line. */
const hcl = (text) => `${text.replace(/\br\((\w+)\)/g, 'resource "x_y" "$1"').replaceAll(";", "\n")}\n`;
const moved = (from, to) => `moved {;from = ${from};to = ${to};};`;
const call = (name, more = "", source = "./m") => `module "${name}" {;source = "${source}";${more};};`;
const remote = (name, more = "", ref = "v1") => call(name, more, `git::https://example.com/m.git?ref=${ref}`);

/** Each side is the root's text, or that and the text of ./m. */
function compare(before, after, engine = "terraform") {
  const side = (texts) => {
    const [root, child = "r(in) {}"] = [texts].flat();
    return instancesOf(load({ "main.tf": hcl(root), "m/main.tf": hcl(child) }, { engine }));
  };
  return compareInstances(side(before), side(after));
}

function actions(before, after, engine?) {
  const { changes, unexpanded } = compare(before, after, engine);
  const listed = changes.map(({ action, address, previousAddress, arguments: names }) =>
    [action, address, previousAddress && `< ${previousAddress}`, ...names].filter(Boolean).join(" "),
  );
  return [...listed, ...unexpanded.map(({ status, address }) => `? ${status} ${address}`)].map((line) =>
    line.replaceAll("x_y.", ""),
  );
}

const DATA = (name, filter) => `data "x_z" "${name}" { filter = "${filter}" };r(a) { v = data.x_z.${name}.id }`;
const USING = (value) => `variable "v" {};r(a) {};r(b) {};r(c) { v = ${value} };`;
const IGNORING = (list, body) => `r(a) {;${body};lifecycle { ignore_changes = ${list} };}`;
const TRIGGERED = (trigger, body) => `r(a) {;${body};};r(b) {;lifecycle { replace_triggered_by = [${trigger}] };}`;
const DYNAMIC = (content) =>
  `variable "v" {};r(a) {;dynamic "rule" {;for_each = var.v;content { port = ${content} };};}`;

describe("arguments", () => {
  test.each([
    [USING("x_y.a.id"), USING("x_y.b.id")],
    [USING("x_y.a.id"), USING("x_y.a.arn")],
    [USING("upper(x_y.a.id)"), USING("lower(x_y.a.id)")],
    [USING('"a-${var.v}"'), USING('"b-${var.v}"')],
    [USING("var.v ? 1 : 2"), USING("var.v ? 1 : 3")],
    [USING("[for x in var.v : x.a]"), USING("[for x in var.v : x.b]")],
    [USING("jsonencode({ a = var.v, b = 1 })"), USING("jsonencode({ a = var.v, b = 2 })")],
    [USING("{ a = 1 }[var.v]"), USING("{ a = 2 }[var.v]")],
    [USING("try(var.v.a, 1)"), USING("try(var.v.a, 2)")],
    [USING('sensitive("a")'), USING('sensitive("b")')],
    [USING("1"), USING("null")],
  ])("differ: %s, and %s", (before, after) => expect(actions(before, after)).toEqual(["update c v"]));

  test.each([
    [USING("upper( x_y.a.id )"), `${USING("upper(local.id)")}locals { id = x_y.a["id"] }`],
    [USING("[for x in var.v : x.a]"), USING("[for y in var.v : y.a]")],
    [USING('"${x_y.a.id}"'), USING("(x_y.a.id)")],
    [USING("{ a = 1, b = null }"), USING('tomap({ a = "1" })')],
    [USING("timestamp()"), USING("timestamp()")],
    ["r(a) { v = null }", 'r(a) {;dynamic "rule" {;for_each = [];content {};};}'],
    ["r(a) {;rule { port = 1 };}", 'r(a) {;dynamic "rule" {;for_each = [1];content { port = rule.value };};}'],
    [DYNAMIC("rule.value.a"), DYNAMIC("rule.value.a")],
    [DATA("old", "a"), DATA("new", "a")],
    [IGNORING("all", "v = 1"), IGNORING("all", "v = 2")],
    ["r(a) { v = 1 }", IGNORING("[v]", "v = 2")],
    [IGNORING('[tags["a"]]', "tags = { a = 1 }"), IGNORING('[tags["a"]]', "")],
    [IGNORING("[disk[0].size]", "disk { size = 1 }"), IGNORING("[disk[0].size]", "disk { size = 2 }")],
  ])("are the same: %s, and %s", (before, after) => expect(actions(before, after)).toEqual([]));

  test.each([
    [DATA("d", "a"), DATA("d", "b"), ["update a v"]],
    [DYNAMIC("rule.value.a"), DYNAMIC("rule.value.b"), ["update a rule"]],
    ["r(a) { v = 1 };r(b) { v = x_y.a.id }", "r(a) { v = 2 };r(b) { v = x_y.a.id }", ["update a v"]],
    ["r(a) { v = 1 };r(b) { v = x_y.a.v }", "r(a) { v = 2 };r(b) { v = x_y.a.v }", ["update a v", "update b v"]],
    [
      IGNORING("[tags.a]", "tags = { a = 1, b = 1 }"),
      IGNORING("[tags.a]", "tags = { a = 1, b = 2 }"),
      ["update a tags"],
    ],
    [TRIGGERED("x_y.a", "v = 1"), TRIGGERED("x_y.a", "v = 2"), ["update a v", "update b replace_triggered_by"]],
    [TRIGGERED("x_y.a.w", "v = 1"), TRIGGERED("x_y.a.w", "v = 2"), ["update a v"]],
    [TRIGGERED("x_y.a", "count = 1"), TRIGGERED("x_y.a", "count = 2"), ["create a[1]"]],
    [
      'provider "x" {;alias = "b";region = 1;};r(a) {}',
      'provider "x" {;alias = "b";region = 1;};r(a) { provider = x.b }',
      ["update a provider"],
    ],
  ])("%s, and %s", (before, after, expected) => expect(actions(before, after)).toEqual(expected));
});

describe("ignore_changes", () => {
  test.each([
    ["[v]", "v = N", "v = x_y.a.v", []],
    ["all", "v = N", "v = upper(x_y.a.v)", []],
    ["[v]", "v = N", "count = x_y.a.v", []],
    ["[v]", 'v = "N${x_y.c.id}"', "v = x_y.a.v", []],
    ["[w]", "v = N", "v = x_y.a.v", ["update a v", "update b v"]],
    ['[tags["k"]]', "tags = { k = N, j = 0 }", "v = x_y.a.tags", []],
    ['[tags["k"]]', "tags = { k = N, j = N }", "v = x_y.a.tags.k", ["update a tags"]],
    ['[tags["k"]]', "tags = { k = N, j = N }", "v = x_y.a.tags.j", ["update a tags", "update b v"]],
    ["[disk[0].size]", "disk { size = N }", "v = x_y.a.disk[0].size", []],
    ["[disk[0].size]", "disk { size = N }", "v = x_y.a.disk.size", []],
    ["[list[0]]", "list = [N, 0]", "v = x_y.a.list", []],
    ["[disk]", "disk { size = N }", "v = x_y.a.disk[0].size", []],
  ])("%s on %s keeps the old value for %s", (list, body, use, expected) => {
    const side = (n) => `r(c) {};${IGNORING(list, body.replaceAll("N", n))};r(b) {;${use};}`;
    expect(actions(side(1), side(2))).toEqual(expected);
    const inModule = (n) => [call("m", "count = 1"), side(n)];
    expect(actions(inModule(1), inModule(2))).toEqual(expected.map((line) => line.replace(" ", " module.m[0].")));
  });

  test("keeps the old value of a sensitive map sensitive", () => {
    const side = (n) =>
      `${IGNORING('[tags["k"]]', `tags = sensitive({ k = "a${n}" })`)};r(b) { v = [x_y.a.tags.k, ${n}] }`;
    expect(compare(side(1), side(2)).changes[0].after.value("v", 0)).toMatchObject({ value: "a1", sensitive: true });
  });

  // As Terraform 1.15 and OpenTofu 1.11 plan them.
  test.each([
    ['input["k"]', "{ k = 0, j = N }", false],
    ['input["k"]', "{ j = N }", false],
    ["input.k", "{ k = 0, j = N }", true],
    ["input.k", "{ k = N, j = 0 }", false],
    ['input["k"]', "tomap({ k = 0, j = N })", true],
    ["input.k", "tomap({ k = N, j = 0 })", true],
    ['input.n["k"]', "{ n = { k = 0, j = N } }", false],
    ['input.n["k"]', "{ n = { k = 0 }, j = N }", true],
    ['input["n"].k', "{ n = { k = N } }", true],
  ])("[%s] of terraform_data, with input = %s, updates: %s", (path, input, updates) => {
    const side = (n) =>
      IGNORING(`[${path}]`, `input = ${input.replace("N", n)}`).replace("r(a)", 'resource "terraform_data" "a"');
    expect(actions(side(1), side(2))).toEqual(updates ? ["update terraform_data.a input"] : []);
  });
});

describe("moves, removals and imports", () => {
  const IMPORT = (more) => `import {;${more};id = "1";};`;
  test.each([
    ["r(a) {};r(u) { v = x_y.a.id }", `r(b) {};r(u) { v = x_y.b.id };${moved("x_y.a", "x_y.b")}`, ["move b < a"]],
    ["r(a) {};r(u) { v = x_y.a.id }", "r(b) {};r(u) { v = x_y.b.id }", ["delete a", "update u v", "create b"]],
    ["r(a) {}", `r(c) { v = 1 };${moved("x_y.b", "x_y.c")}${moved("x_y.a", "x_y.b")}`, ["move c < a v"]],
    ["r(a) { count = 2 }", "r(a) {}", ["delete a[1]", "move a < a[0]"]],
    ["r(a) {}", `r(b) { count = 1 };${moved("x_y.a", "x_y.b")}`, ["delete b < a", "create b[0]"]],
    ["r(a) {};r(b) {}", `r(b) {};${moved("x_y.a", "x_y.b")}`, ["delete a"]],
    [
      call("a"),
      [call("b") + moved("module.a", "module.b"), `r(new) {};${moved("x_y.in", "x_y.new")}`],
      ["move module.b.new < module.a.in"],
    ],
    [call("a"), call("a", "count = 1"), ["delete module.a.in", "create module.a[0].in"]],
    [call("a", "count = 1"), "removed {;from = module.a;lifecycle { destroy = false };}", ["forget module.a[0].in"]],
    ["r(a) {}", "removed { from = x_y.a }", ["delete a"]],
    ["", `r(a) { count = 2 };${IMPORT("to = x_y.a[1]")}`, ["import a[1]", "create a[0]"]],
    ["r(a) {}", `r(a) {};${IMPORT("to = x_y.a")}`, []],
    ["", `variable "v" {};r(a) { count = 1 };${IMPORT("for_each = var.v;to = x_y.a[each.key]")}`, ["? added a[0]"]],
  ])("%s, and %s", (before, after, expected) => expect(actions(before, after)).toEqual(expected));

  test("OpenTofu forgets by default, and follows a call that gains count", () => {
    expect(actions("r(a) {}", "removed { from = x_y.a }", "opentofu")).toEqual(["forget a"]);
    expect(actions(call("a"), call("a", "count = 1"), "opentofu")).toEqual(["move module.a[0].in < module.a.in"]);
  });

  test.each([true, false])("a computed prevent_destroy of %s is read", (flag) => {
    const side = (count) => [
      call("m", `keep = ${flag}`),
      `variable "keep" {};r(a) {;count = ${count};lifecycle { prevent_destroy = var.keep };}`,
    ];
    expect(compare(side(2), side(1), "opentofu").changes).toMatchObject([{ preventDestroy: flag }]);
  });

  test("prevent_destroy holds only while its block is there", () => {
    const guarded = (count) => `r(a) {;count = ${count};lifecycle { prevent_destroy = true };}`;
    expect(compare(guarded(2), guarded(1)).changes).toMatchObject([{ preventDestroy: true }]);
    expect(compare(guarded(1), "").changes).toMatchObject([{ preventDestroy: false }]);
  });
});

describe("what cannot be listed", () => {
  const open = (body = "", name = "a") => `variable "n" {};r(${name}) {;count = var.n;${body};};`;
  const openCall = `variable "n" {};${call("a", "count = var.n")}`;
  test.each([
    [open(), open(), []],
    [open(), open("", "b") + moved("x_y.a", "x_y.b"), ["? changed b"]],
    [
      open("v = each.key").replace("count", "for_each"),
      open("v = each.value").replace("count", "for_each"),
      ["? changed a"],
    ],
    [remote("a"), remote("b") + moved("module.a", "module.b"), []],
    [open() + moved("x_y.a", "x_y.a[0]"), open() + moved("x_y.a", "x_y.a[0]"), []],
    [open("v = 1"), open("v = 2"), ["? changed a"]],
    [open(), open().replace("var.n", "var.n + 1"), ["? changed a"]],
    ["r(a) { count = 2 }", open(), ["? changed a"]],
    [open(), "r(a) { count = 2 }", ["? changed a"]],
    [open(), "", ["? removed a"]],
    [openCall, openCall, []],
    [openCall, [openCall, "r(in) { v = 1 }"], ["? changed module.a"]],
    [remote("a", "v = 1"), `${remote("a", "v = 1")}r(b) {}`, ["create b"]],
    [remote("a", "v = 1"), remote("a", "v = 2"), ["? changed module.a"]],
    [remote("a"), remote("a", "", "v2"), ["? changed module.a"]],
    [remote("a", "count = 2"), remote("a", "count = 1"), ["? removed module.a[1]"]],
    [`${remote("a")}r(b) {}`, remote("a") + moved("x_y.b", "module.a.x_y.b"), ["? changed module.a.b"]],
    [remote("a"), `${remote("a")}r(b) {};${moved("module.a.x_y.b", "x_y.b")}`, ["? changed b"]],
    ["r(a) {};r(b) {}", 'r(a) { v = "', ["update a v", "? changed "]],
  ])("%s, and %s", (before, after, expected) => expect(actions(before, after)).toEqual(expected));
});

describe("suggested moves", () => {
  const keyed = (name, keys, value) => `r(${name}) {;for_each = toset(${JSON.stringify(keys)});${value};};`;
  const linked = (a, b) => `r(${a}) { name = "${a[0]}" };resource "x_link" "${b}" { to = x_y.${a}.id };`;
  test.each([
    ['r(a) { v = "x" }', 'r(b) { v = "x" }', ["a b"]],
    ['r(a) { name = "x" }', 'r(b) {;name = "x";tags = { a = 1 };}', ["a b"]],
    ['r(a) { name = "x" }', 'r(b) { name = "y" }', []],
    ['r(a) { v = "x" }', 'resource "x_z" "a" { v = "x" }', []],
    ["r(a) {};r(b) {}", "r(c) {};r(d) {}", []],
    ['r(a) { v = "x" }', 'r(b) { v = "x" };removed { from = x_y.a }', []],
    [keyed("a", ["x"], "v = each.key"), keyed("a", ["y"], "v = each.key"), []],
    ["r(a) { count = 2 }", "r(b) { count = 2 }", ["a[0] b[0]", "a[1] b[1]"]],
    [
      linked("a1", "p") + linked("b1", "q"),
      linked("a2", "s") + linked("b2", "r"),
      ["x_link.p x_link.s", "x_link.q x_link.r", "a1 a2", "b1 b2"],
    ],
    [linked("a", "p"), linked("b", "q"), []],
    ['r(db) { length = 8 };r(a) { name = "x" }', 'r(cache) { length = 8 };r(b) { name = "y" }', []],
  ])("%s, and %s", (before, after, expected) => {
    const { suggestedMoves } = compare(before, after);
    expect(suggestedMoves.map(({ from, to }) => `${from} ${to}`.replaceAll("x_y.", ""))).toEqual(expected);
  });

  test("a long chain of references is paired whole", () => {
    const link = (name, index) =>
      `r(${name}${index}) { v = [${index}, ${index > 0 ? `x_y.${name}${index - 1}.id` : '"x"'}] }`;
    const chain = (name) => Array.from({ length: 100 }, (_, index) => link(name, index)).join(";");
    expect(compare(chain("a"), chain("b")).suggestedMoves).toHaveLength(100);
  });

  test("a renamed module that is not loaded is paired too", () => {
    const { suggestedMoves, unexpanded } = compare(remote("a", 'v = "x"'), remote("b", 'v = "x"'));
    expect([suggestedMoves, unexpanded[0]]).toMatchObject([[], { address: "module.a", renamedTo: "module.b" }]);
  });
});
