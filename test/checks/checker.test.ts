import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BUILT_IN_RULES } from "../../src/checks/rules/index.js";
import { check, planFixes, setAttribute, textOf, walkModule } from "../../src/index.js";
import { loadFiles, runRule } from "../../src/testing/config.js";
import { calls, inMemory, installed, lineOf, places, REMOTE, uses } from "./support.js";

const codes = (files, options?) => check(".", inMemory(files, options)).diagnostics.map(({ code }) => code);

test("load diagnostics come with the findings, and any can be disabled", () => {
  const files = { "main.tf": uses("aws_vpc") + calls("far", REMOTE) };
  expect(codes(files)).toEqual(["undeclared-provider", "module-not-installed"]);
  expect(check(".", inMemory(files, { disable: codes(files) }))).toEqual({
    diagnostics: [],
    valid: true,
    complete: false,
  });
});

test("in a downloaded module, only errors and gaps are reported", () => {
  const text = `provider "aws" { version = "1.0.0" }\n${uses("aws_vpc", "provider = aws.west")}${calls("b", REMOTE)}`;
  expect(codes({ "main.tf": calls("far", REMOTE), ...installed("far", text) })).toEqual([
    "undefined-provider-configuration",
    "module-not-installed",
  ]);
});

const CODE = "unpinned-module";
const IGNORE = `# tftree-ignore: ${CODE}`;
const CALL = calls("a", "acme/net/aws");

test.each([
  ["above the block", `${IGNORE}\n${CALL}`, 0],
  ["above other comments", `${IGNORE}\n# Why.\n${CALL}`, 0],
  ["above a comment of several lines", `${IGNORE}\n/* Why,\n   at length. */\n${CALL}`, 0],
  ["that goes on over several lines", `/* tftree-ignore: ${CODE}\n   We track main. */\n${CALL}`, 0],
  ["at the end of the file", `${CALL}${IGNORE}`, 1],
  ["above the line", CALL.replace("  source", `  ${IGNORE}\n  source`), 0],
  ["after the line", CALL.replace('aws"', `aws" ${IGNORE}`), 0],
  ["after the block's first line", CALL.replace("{", `{ ${IGNORE}`), 0],
  [
    "inside a block that another covers",
    `${IGNORE}\n${CALL.replace("  source", `  ${IGNORE}\n  count = 1\n  source`)}`,
    0,
  ],
  ["in a list, with a reason", `// tftree-ignore: other, ${CODE} we track main\n${CALL}`, 0],
  ["with a byte order mark and CRLF", `\ufeff${IGNORE}\n${CALL}`.replaceAll("\n", "\r\n"), 0],
  ["for another code", `${IGNORE}s\n${CALL}`, 1],
  ["above another block", `${IGNORE}\nlocals {}\n${CALL}`, 1],
  ["after the line before", `locals {} ${IGNORE}\n${CALL}`, 1],
  ["inside a string", calls("a", "acme/net/aws").replace('"acme/net/aws"', `"github.com/a/b?x=${IGNORE}"`), 1],
])("an ignore comment %s", (_, text, count) => {
  expect(places(CODE, { "main.tf": text })).toHaveLength(count);
});

test("walkModule visits each part once, with overrides applied", () => {
  const { module } = loadFiles({
    "main.tf": 'locals { a = var.x }\nresource "a_b" "c" {\n  n = var.old\n  inner { m = [for i in var.y : i] }\n}\n',
    "check.tf": 'check "c" {\n  data "a_b" "d" { n = var.z }\n}\n',
    "override.tf": 'resource "a_b" "c" { n = var.new }',
  }).config;
  const seen = [];
  walkModule(module, {
    reference: (reference, blocks) => seen.push([...blocks.map(({ type }) => type), textOf(reference)].join(" ")),
  });
  expect(seen).toEqual(["check data var.z", "resource var.new", "resource inner var.y", "var.x"]);
});

const page = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), "utf8");

test("a rule for modules runs once for a folder, and obeys ignore comments", () => {
  const module = (module, report) => walkModule(module, { reference: (reference) => report(reference, "No.") });
  const rule = { code: "no-remote-state", severity: "warning", summary: "Reads a state", module };
  const line = "  id = data.terraform_remote_state.net.outputs.id";
  const text = `locals {\n${line}\n${line.replace("id", "b")} # tftree-ignore: no-remote-state\n}`;
  expect(runRule(rule, { "main.tf": calls("a") + calls("b", "./a"), "a/main.tf": text }).map(lineOf)).toEqual([
    "a/main.tf:2",
  ]);
});

test("runRule refuses files that do not load", () => {
  expect(() => runRule(BUILT_IN_RULES[0], { "main.tf": "locals {" })).toThrow("main.tf:1");
});

test.each(BUILT_IN_RULES)("$code has its entry in the docs", ({ code }) => {
  expect(page("rules.md")).toContain(`### \`${code}\``);
});

const ownerTag = {
  code: "bucket-without-owner",
  severity: "warning",
  summary: "Bucket has no Owner tag",
  resource(bucket, report) {
    if (!bucket.value("tags", "Owner")) report(bucket.range, bucket.address);
  },
};

test("a rule runs for each instance, with values that come through calls, also in a downloaded module", () => {
  const tagsByName = '{ a = { Owner = "x" }, b = {} }';
  const files = {
    "main.tf": calls("far", REMOTE, `buckets = ${tagsByName}`),
    ...installed(
      "far",
      'variable "buckets" {}\nresource "aws_s3_bucket" "all" {\n  for_each = var.buckets\n  tags = each.value\n}',
    ),
  };
  expect(runRule(ownerTag, files).map(({ detail }) => detail)).toEqual(['module.far.aws_s3_bucket.all["b"]']);
});

test("a rule sees a resource with an unknown count once, and an unknown tag is not a missing one", () => {
  const text = `data "a_b" "c" { tags = { Owner = 1 } }
resource "a_b" "counted" { count = data.a_b.c.size }
resource "a_b" "computed" { tags = data.a_b.c.more }`;
  expect(runRule(ownerTag, { "main.tf": text }).map(lineOf)).toEqual(["main.tf:2"]);
});

test("a finding in generated text is reported once for all units, where it is written", () => {
  const unit = 'include "root" { path = find_in_parent_folders("root.hcl") }';
  const files = {
    "root.hcl": 'generate "p" {\n  path = "p.tf"\n  if_exists = "overwrite"\n  contents = <<E\nprovider "aws" {}\nE\n}',
    "a/terragrunt.hcl": unit,
    "b/terragrunt.hcl": unit,
  };
  expect(places("undeclared-provider", files, { roots: ["a", "b"] })).toEqual(["root.hcl:5"]);
  const ignoring = {
    ...files,
    "root.hcl": files["root.hcl"].replace("provider", "# tftree-ignore: undeclared-provider\n$&"),
  };
  expect(places("undeclared-provider", ignoring, { roots: ["a", "b"] })).toEqual([]);
});

test("an edit that a rule offers for many instances is made once, and not where it is ignored", () => {
  const addsOwner = {
    ...ownerTag,
    resource(bucket, report) {
      const edit = setAttribute(bucket.resource.block, "input", '{ Owner = "x" }');
      if (!bucket.value("input", "Owner")) report(bucket.range, bucket.address, { edit });
    },
  };
  const ignored = `# tftree-ignore: ${ownerTag.code}\nresource "terraform_data" "b" {}\n`;
  const files = { "main.tf": `resource "terraform_data" "a" {\n  count = 3\n}\n${ignored}` };
  expect(planFixes(".", inMemory(files, { rules: [addsOwner] })).map(({ after }) => after)).toEqual([
    `resource "terraform_data" "a" {\n  count = 3\n  input = { Owner = "x" }\n}\n${ignored}`,
  ]);
});
