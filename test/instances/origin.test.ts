import { describe, expect, test } from "vitest";
import { instancesOf, textOf } from "../../src/index.js";
import { load } from "../support/memory.js";

const plan = (files) => {
  const root = load(typeof files === "string" ? { "main.tf": files } : files);
  expect(root.diagnostics).toEqual([]);
  return instancesOf(root);
};
const last = (files) => plan(files).resources({ type: "t", withUnexpanded: true }).at(-1);
const shown = (value) => value && JSON.parse(JSON.stringify(value));
const addresses = (items) => items.map(({ address }) => address);

describe("origin", () => {
  const NAMES = `
    locals {
      text  = "text"
      map   = { a = "map a", b = "map b" }
      list  = ["list z", "list a"]
      rows  = [{ n = "x", on = false }, { n = "y", on = true }]
      twins = [/* first */ "same", ( "same" )]
    }
    variable "given" { default = "default" }
    variable "unset" {}
    variable "typed" {
      type    = set(object({ port = string, how = optional(string, "fallback"), in = optional(object({ deep = optional(number, 7) }), {}) }))
      default = [{ port = 9 }, { port = 1, how = "own" }]
    }
    resource "other" "a" {
      name = "of other"
      disk { size = 20 }
    }`;

  test.each([
    ['"plain"', [], '"plain"'],
    ["local.text", [], '"text"'],
    ['"${local.text}"', [], '"text"'],
    ['"x-${local.text}"', [], '"x-${local.text}"'],
    ["upper(local.text)", [], "upper(local.text)"],
    ["var.given", [], '"default"'],
    ["var.unset", [], 'variable "unset"'],
    ["local.map", ["b"], '"map b"'],
    ['local.map[lower("A")]', [], '"map a"'],
    ['merge(local.map, { a = "later" })', ["a"], '"later"'],
    ['merge(local.map, null, { a = "later" })', ["b"], '"map b"'],
    ['merge([local.map, { c = "c" }]...)', ["b"], '"map b"'],
    ['lookup(local.map, "a", "else")', [], '"map a"'],
    ['lookup(local.map, "c", "else")', [], '"else"'],
    ['local.text == "" ? "no" : local.list[1]', [], '"list a"'],
    ['var.unset ? "a" : "b"', [], 'var.unset ? "a" : "b"'],
    ["try(local.map.c, local.map.b)", [], '"map b"'],
    ['coalesce(null, "", local.text)', [], '"text"'],
    ['concat(["one"], local.list)', [2], '"list a"'],
    ['flatten([["one"], [local.list]])', [1], '"list z"'],
    ["sort(local.list)", [0], '"list a"'],
    ["tolist(toset(local.list))[1]", [], '"list z"'],
    ["reverse(local.list)[0]", [], '"list a"'],
    ["slice(local.list, 1, 2)", [0], '"list a"'],
    ["element(local.list, 3)", [], '"list a"'],
    ["values(local.map)[1]", [], '"map b"'],
    ["keys(local.map)[1]", [], "b"],
    ['zipmap(["p", "q"], local.list)', ["q"], '"list a"'],
    ["one([for row in local.rows : row.n if row.on])", [], '"y"'],
    ["{ for row in local.rows : row.n => row }", ["x", "on"], "false"],
    ['{ for row in local.rows : "all" => row.n... }', ["all", 1], '"y"'],
    ["[for key, _ in local.map : key]", [0], "a"],
    ["local.rows[*].n", [1], '"y"'],
    ["jsondecode(jsonencode(local.map)).a", [], '"map a"'],
    ["var.typed[*].how", [1], '"own"'],
    ["var.typed[*].how", [0], '"fallback"'],
    ["var.typed[*].port", [0], "9"],
    ["tolist(var.typed)[0].in.deep", [], "7"],
    ["other.a.name", [], '"of other"'],
    ["other.a.disk[0].size", [], "20"],
    ["other.a.id", [], "other.a.id"],
    ["one(other.a[*].id)", [], "other.a[*].id"],
  ])("of %s at %j is %s", (expression, path, written) => {
    const ranges = last(`${NAMES}\nresource "t" "a" { x = ${expression} }`).origin("x", ...path);
    expect([textOf(ranges[0]), textOf(ranges.at(-1))]).toEqual([expression, written]);
  });

  test("tells equal elements apart", () => {
    const { source, start } = last(`${NAMES}\nresource "t" "a" { x = concat(local.twins)[1] }`).origin("x").at(-1);
    expect(source.text.slice(start - 2, start)).toBe("( ");
  });

  test("names each reference on the way through modules to a tfvars file", () => {
    const instance = last({
      "terraform.tfvars": 'stages = { a = { acl = "private" }, b = { acl = "public-read" } }',
      "main.tf": `
        variable "stages" {}
        module "pass" {
          source = "./pass"
          given  = var.stages
        }
        module "bucket" {
          source   = "./bucket"
          for_each = module.pass.same
          acl      = each.value.acl
        }`,
      "pass/main.tf": 'variable "given" {}\noutput "same" { value = var.given }',
      "bucket/main.tf": 'variable "acl" {}\nresource "t" "a" { acl = var.acl }',
    });
    expect(instance.origin("acl").map(textOf)).toEqual([
      "var.acl",
      "each.value.acl",
      "module.pass.same",
      "var.given",
      "var.stages",
      '"public-read"',
    ]);
  });

  test.each([
    ['for_each = toset(["z", "a"])\nx = each.key', '"z"'],
    ['for_each = toset(["z", "a"])\nx = each.value', '"z"'],
    ["for_each = { z = 1, a = 2 }\nx = each.key", "z"],
    ['for_each = { for n in ["z", "a"] : n => 1 }\nx = each.key', '"z"'],
    ['count = 2\nx = ["p", "q"][count.index]', '"q"'],
  ])("of an instance with %j is %s", (body, written) => {
    expect(textOf(last(`resource "t" "a" {\n${body}\n}`).origin("x").at(-1))).toBe(written);
  });

  test("goes through nested dynamic blocks", () => {
    const instance = last(`resource "t" "a" {
      dynamic "rule" {
        for_each = { web = [80, 443], ssh = [22] }
        content {
          dynamic "port" {
            for_each = rule.value
            iterator = it
            content { n = it.value }
          }
        }
      }
    }`);
    expect(textOf(instance.origin("rule", 1, "port", 1, "n").at(-1))).toBe("443");
    expect(textOf(instance.blocks("rule")[0].blocks("port")[0].origin("n").at(-1))).toBe("22");
    expect(instance.origin("rule").map(textOf)).toEqual(['dynamic "rule"']);
  });

  test("takes the default where a variable cannot be null, in JSON too", () => {
    const instance = last({
      "main.tf.json": '{ "module": { "m": { "source": "./m", "v": null } } }',
      "m/main.tf.json": `{ "variable": { "v": { "nullable": false, "default": "safe" } },
        "resource": { "t": { "a": { "x": "\${var.v}" } } } }`,
    });
    expect(textOf(instance.origin("x").at(-1))).toBe('"safe"');
  });

  test("is empty for what is not set", () => {
    const instance = last('resource "t" "a" { tags = { a = 1 } }');
    expect([instance.origin("acl"), instance.origin("tags", "b")]).toEqual([[], []]);
  });

  test.each(["a = local.b\nb = local.a", "a = local.a.b", "a = [for x in local.a : x]"])(
    "ends in the circle %j",
    (locals) => {
      const instance = last(`locals {\n${locals}\n}\nresource "t" "a" { x = local.a }`);
      expect(textOf(instance.origin("x")[0])).toBe("local.a");
      expect(instance.referenced("x")).toEqual([]);
    },
  );
});

describe("referenced", () => {
  const RESOURCES = `
    variable "unset" {}
    resource "b" "one" { name = "known" }
    resource "b" "two" { name = "x-\${b.one.id}" }
    resource "b" "many" { count = 2 }
    resource "b" "keyed" { for_each = toset(["p", "q"]) }
    resource "b" "open" { for_each = var.unset }
    data "d" "doc" { text = b.one.arn }
    module "m" {
      source = "./m"
      count  = 2
      given  = b.many[count.index].id
    }`;
  const MODULE = `variable "given" {}
    resource "b" "in" {}
    output "own" { value = b.in.id }
    output "same" { value = var.given }`;
  const instance = (body) => last({ "main.tf": `${RESOURCES}\nresource "t" "a" {\n${body}\n}`, "m/main.tf": MODULE });

  test.each([
    ['x = "text"', []],
    ["x = b.one.id", ["b.one"]],
    ["x = b.one.name", ["b.one"]],
    ['x = "${b.one.name}/*"', ["b.one"]],
    ["x = b.two.name", ["b.two", "b.one"]],
    ["x = data.d.doc.json", ["data.d.doc"]],
    ["x = b.many[*].id", ["b.many[0]", "b.many[1]"]],
    ["x = element(b.many[*].id, 1)", ["b.many[1]"]],
    ["x = concat([b.one.id], b.many[*].id)[2]", ["b.many[1]"]],
    ["x = b.many[var.unset].id", ["b.many[0]", "b.many[1]"]],
    ["x = [for item in b.keyed : item.id][0]", ['b.keyed["p"]']],
    ["x = true ? b.one.id : b.many[0].id", ["b.one"]],
    ["x = var.unset ? b.one.id : b.many[0].id", ["b.one", "b.many[0]"]],
    ["x = try(b.many[5].id, b.one.id)", ["b.one"]],
    ["x = { a = b.one.id, b = b.many[0].id }.b", ["b.many[0]"]],
    ["x = jsonencode({ a = b.one.arn })", ["b.one"]],
    ['x = [for s in ["a"] : s if b.one.on]', ["b.one"]],
    ['x = [for s in b.one.ids : "a"]', ["b.one"]],
    ["x = module.m[1].own", ["module.m[1].b.in"]],
    ["x = module.m[1].same", ["b.many[1]"]],
    ["for_each = b.keyed\nx = each.value.id", ['b.keyed["q"]']],
    ["for_each = b.keyed\nx = b.keyed[each.key].id", ['b.keyed["q"]']],
    ["for_each = b.open\nx = each.value.id", ["b.open"]],
    ["x { y = b.one.id }", ["b.one"]],
  ])("by %j are %j", (body, expected) => {
    expect(addresses(instance(body).referenced("x"))).toEqual(expected);
  });

  test("by a part are only those of that part", () => {
    expect(addresses(instance("x = b.many[*].id").referenced("x", 1))).toEqual(["b.many[1]"]);
  });

  test("are found at once where each local uses the one before twice", () => {
    const locals = Array.from({ length: 60 }, (_, n) => `l${n + 1} = max(local.l${n}, local.l${n})`).join("\n");
    const found = last(`resource "b" "a" {}\nlocals {\nl0 = b.a.n\n${locals}\n}\nresource "t" "a" { x = local.l60 }`);
    expect(addresses(found.referenced("x"))).toEqual(["b.a"]);
  });
});

describe("nested blocks", () => {
  const json = (body) => ({ "main.tf.json": `{ "resource": { "t": { "a": ${body} } } }` });

  test.each([
    ["blocks", 'resource "t" "a" {\ningress {\nrule { port = 22 }\n}\n}', "ingress"],
    ["an argument", 'resource "t" "a" { ingress = [{ rule = [{ port = 22 }] }] }', "{ rule = [{ port = 22 }] }"],
    ["a JSON array", json('{ "ingress": [{ "rule": [{ "port": 22 }] }] }'), '{ "rule": [{ "port": 22 }] }'],
    ["a JSON object", json('{ "ingress": { "rule": { "port": 22 } } }'), '{ "rule": { "port": 22 } }'],
  ])("are the same when written as %s", (_, files, range) => {
    const instance = last(files);
    const [ingress, ...others] = instance.blocks("ingress");
    const [rule] = ingress.blocks("rule");
    expect([others, textOf(ingress.range)]).toEqual([[], range]);
    expect(shown([instance.value("ingress", 0, "rule", 0, "port"), rule.value("port"), rule.values()])).toEqual([
      22,
      22,
      { port: 22 },
    ]);
    expect([rule.origin("port").at(-1), rule.attribute("port").expression].map(textOf)).toEqual(["22", "22"]);
    expect([rule.value("other"), instance.value("ingress", 1), rule.blocks("other")]).toEqual([
      undefined,
      undefined,
      [],
    ]);
  });

  test("may be written twice in JSON", () => {
    const blocks = last(json('{ "ingress": { "port": 1 }, "ingress": { "port": 2 } }')).blocks("ingress");
    expect(shown(blocks.map((block) => block.value("port")))).toEqual([1, 2]);
  });

  test("are seen beside a dynamic block whose collection is unknown", () => {
    const dynamic = 'dynamic "ingress" {\nfor_each = var.v\ncontent {\nport = ingress.value\nopen = true\n}\n}';
    const instance = last(`variable "v" {}\nresource "t" "a" {\ningress { port = 22 }\n${dynamic}\n}`);
    expect(instance.blocks("ingress").map((block) => [block.isExpanded, shown(block.values())])).toEqual([
      [true, { port: 22 }],
      [false, { port: "(unknown)", open: true }],
    ]);
    expect(shown([0, 1].map((index) => instance.value("ingress", index, "port")))).toEqual([22, "(unknown)"]);
    expect(last(`variable "v" {}\nresource "t" "a" {\n${dynamic}\n}`).blocks("ingress")).toBeUndefined();
  });
});

describe("document", () => {
  const policy = (text) => last(`resource "b" "a" {}\nlocals { action = "s3:*" }\nresource "t" "a" {\nx = ${text}\n}`);

  test.each([
    ["jsonencode({ S = [{ A = local.action, R = b.a.arn }] })", '"s3:*"'],
    ['<<-E\n{ "S": [{ "A": "s3:*", "R": "${b.a.arn}" }] }\nE', '"s3:*"'],
    ["yamlencode({ S = [{ A = local.action, R = b.a.arn }] })", '"s3:*"'],
    ['<<-E\n{ "S": [{ "A": "${local.action}", "R": "${b.a.arn}/*" }] }\nE', expect.stringMatching(/^<<-E/)],
  ])("of %j is unknown only where the text is", (text, written) => {
    const instance = policy(text);
    expect(shown(instance.document("x"))).toEqual({ S: [{ A: "s3:*", R: "(unknown)" }] });
    expect([shown(instance.document("x", "S", 0, "A")), instance.document("x", "S", 1)]).toEqual(["s3:*", undefined]);
    expect(textOf(instance.origin("x", "S", 0, "A").at(-1))).toEqual(written);
    expect(addresses(instance.referenced("x", "S", 0, "R"))).toEqual(["b.a"]);
  });

  test("leads from one part of a heredoc to only the instances in that part", () => {
    const text = '<<E\n{ "A": "${b.a.arn}/*", "B": "${b.b.name}", "C": ["${b.c.id}"], "D": "own" }\nE';
    const others = 'resource "b" "a" {}\nresource "b" "b" { name = "known" }\nresource "b" "c" {}';
    const instance = last(`${others}\nresource "t" "a" {\nx = ${text}\n}`);
    expect([..."ABCD"].map((key) => addresses(instance.referenced("x", key)))).toEqual([["b.a"], ["b.b"], ["b.c"], []]);
  });

  test("that is wholly unknown leads from each part to where the text comes from", () => {
    expect(addresses(policy("tostring(b.a.json)").referenced("x", "S", 0))).toEqual(["b.a"]);
  });

  test.each([
    ["b.a.json", "(unknown)"],
    ['"plain"', undefined],
    ["null", undefined],
  ])("of %s is %s", (text, expected) => {
    expect(shown(policy(text).document("x", "S"))).toBe(expected);
  });
});
