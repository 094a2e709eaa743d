import { expect, test } from "vitest";
import { calls, findings, places, REMOTE, uses } from "../../support.js";

const CODE = "unknown-module-output";

const TREE = {
  "calls.tf":
    calls("one", "./a") +
    calls("list", "./a", "count = 2") +
    calls("map", "./a", "for_each = {}") +
    calls("far", REMOTE),
  "a/main.tf": 'output "id" { value = 1 }',
};
const inLocal = (expression) => places(CODE, { ...TREE, "main.tf": `locals { x = ${expression} }` });

test.each([
  "module.one.no",
  'module.one["no"].deeper',
  "module.list[0].no",
  "module.list[count.index].no",
  "module.list[*].no[0]",
  "module.list.*.no",
  "module.map[each.key].no",
  "module.map.key.no",
  '"a${module.one.no}"',
  "[for x in module.one.no : x]",
  "var.a[module.one.no]",
  "true ? module.list[0].no : null",
  "values(module.map)[*].no",
  "(module\n  .one\n  .no)",
])("finds %s", (expression) => {
  expect(inLocal(expression)).toEqual(["main.tf:1"]);
});

test.each([
  "module.one.id.no",
  "module.one",
  "module.one[var.name]",
  "module.map.key",
  'module.map["key"].id',
  "module.map[*].key",
  "module.far.no",
  "try(module.one.no, null)",
  "false ? module.one.no : null",
  "var.a ? module.one.no : null",
  "[for x in var.a : module.one.no]",
  "can(module.one.no) ? module.one.no : null",
  "[for module in var.a : module.one.no]",
  "var.module.one.no",
  '"module.one.no"',
])("accepts %s", (expression) => {
  expect(inLocal(expression)).toEqual([]);
});

test.each([
  "moved {\n  from = module.one.aws_vpc.a\n  to = module.one.aws_vpc.b\n}",
  'import {\n  to = module.one.aws_vpc.a\n  id = "a"\n}',
  uses("aws_vpc", "depends_on = [module.one.no]"),
  'resource "a_b" "c" {\n  dynamic "module" {\n    for_each = []\n    content { a = module.one.no }\n  }\n}',
])("what is not evaluated is no reference: %s", (text) => {
  expect(places(CODE, { ...TREE, "main.tf": text })).toEqual([]);
});

test("looks in JSON, and not at what an override replaces", () => {
  const files = {
    ...TREE,
    "main.tf.json": '{"output": {"a": {"value": "${module.one.no}"}, "b": {"value": "${module.one.old}"}}}',
    "override.tf": 'output "b" { value = 1 }',
  };
  expect(findings(CODE, files).map(({ detail }) => detail)).toEqual([expect.stringContaining('"no"')]);
});

test.each([
  { resource: { a_b: { c: { lifecycle: { precondition: { "//": "${module.one.no}" } } } } } },
  { terraform: { backend: { local: { path: "${module.one.no}" } } } },
])("in JSON, comments and settings are plain text: %j", (json) => {
  expect(places(CODE, { ...TREE, "main.tf.json": JSON.stringify(json) })).toEqual([]);
});

test("says nothing of a module that was not read to its end", () => {
  expect(places(CODE, { ...TREE, "a/more.tf": "output {{", "main.tf": "locals { x = module.one.no }" })).toEqual([]);
});
