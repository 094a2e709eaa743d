// The example imports the built package, as its users do.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { textOf } from "tftree";
import { runRule } from "tftree/testing";
import { expect, test } from "vitest";
import { rules } from "../../examples/policy/rules.js";
import { tempTree } from "../support/folders.js";
import { run } from "../support/programs.js";

const resource = (type, body = "", name = "a") => `resource "${type}" "${name}" {\n${body.replaceAll("; ", "\n")}\n}\n`;
const SETTINGS = "block_public_acls = true; block_public_policy = true; ignore_public_acls = true";
const accessBlock = (body, last = true) =>
  resource("aws_s3_bucket_public_access_block", `${body}; ${SETTINGS}; restrict_public_buckets = ${last}`);
const SSH = 'from_port = 22; to_port = 22; protocol = "tcp"';
const document = (name, body) => `data "aws_iam_policy_document" "${name}" {\n${body}\n}\n`;
const policy = (text) => resource("aws_iam_policy", `policy = ${text}`);
const defaultTags = (tags) => `provider "aws" {\ndefault_tags { tags = ${tags} }\n}\n`;
const BUCKET = 'resource "aws_s3_bucket" "a"';
const INSTANCE = 'resource "aws_instance" "a"';

test.each([
  ["public-bucket", resource("aws_s3_bucket"), [BUCKET]],
  ["public-bucket", resource("aws_s3_bucket", 'acl = "public-read"'), [BUCKET, '"public-read"']],
  ["public-bucket", resource("aws_s3_bucket", 'acl = "public-read"') + accessBlock("bucket = aws_s3_bucket.a.id"), []],
  ["public-bucket", resource("aws_s3_bucket", 'bucket = "x"') + accessBlock('bucket = "x"', false), ["false"]],
  ["public-bucket", resource("aws_s3_bucket", "count = 2") + accessBlock("bucket = aws_s3_bucket.a[0].id"), [BUCKET]],
  [
    "public-bucket",
    resource("aws_s3_bucket", "for_each = var.v") + accessBlock("for_each = aws_s3_bucket.a; bucket = each.value.id"),
    [],
  ],
  [
    "open-security-group",
    resource("aws_security_group", `ingress {; ${SSH}; cidr_blocks = ["10.0.0.0/8", "0.0.0.0/0"]; }`),
    ['"0.0.0.0/0"'],
  ],
  [
    "open-security-group",
    resource("aws_security_group", `ingress = [{; ${SSH}; ipv6_cidr_blocks = ["::/0"]; }]`),
    ['"::/0"'],
  ],
  [
    "open-security-group",
    resource("aws_security_group_rule", `type = "egress"; ${SSH}; cidr_blocks = ["0.0.0.0/0"]`),
    [],
  ],
  [
    "open-security-group",
    resource("aws_vpc_security_group_ingress_rule", 'ip_protocol = "-1"; cidr_ipv4 = "0.0.0.0/0"'),
    ['"0.0.0.0/0"'],
  ],
  [
    "open-security-group",
    resource(
      "aws_vpc_security_group_ingress_rule",
      'ip_protocol = "tcp"; from_port = 443; to_port = 443; cidr_ipv4 = "0.0.0.0/0"',
    ),
    [],
  ],
  ["required-tags", defaultTags("{ Team = 1 }") + resource("aws_instance", "tags = { Name = 1 }"), [INSTANCE]],
  ["required-tags", defaultTags('{ Owner = "a" }') + resource("aws_instance"), []],
  ["required-tags", resource("aws_instance", "tags = merge(var.v, { Name = 1 })"), []],
  [
    "wildcard-policy",
    policy('jsonencode({ Statement = [{ Effect = "Allow", Action = ["s3:Get*", "s3:*"], Resource = var.v }] })'),
    ['"s3:*"'],
  ],
  ["wildcard-policy", policy('jsonencode({ Statement = { Effect = "Deny", Action = "*" } })'), []],
  [
    "wildcard-policy",
    document("a", 'statement { actions = ["*"] }') +
      document("b", "source_policy_documents = [data.aws_iam_policy_document.a.json]") +
      policy("data.aws_iam_policy_document.b.json"),
    ['"*"'],
  ],
  ["unencrypted-volume", resource("aws_ebs_volume", "encrypted = false"), ["false"]],
  ["unencrypted-volume", resource("aws_ebs_volume", "encrypted = var.v"), []],
  ["unencrypted-volume", resource("aws_ebs_volume") + resource("aws_ebs_encryption_by_default"), []],
  ["unencrypted-volume", resource("aws_instance", "ebs_block_device {}"), [INSTANCE, "ebs_block_device"]],
  ["public-database", resource("aws_db_instance", 'publicly_accessible = "true"'), ['"true"']],
  ["public-database", resource("aws_db_instance"), []],
  ["metadata-without-tokens", resource("aws_instance"), [INSTANCE]],
  ["metadata-without-tokens", resource("aws_instance", 'metadata_options { http_tokens = "required" }'), []],
])("%s in %j points at %j", (code, text, expected) => {
  const rule = rules.find((candidate) => candidate.code === code);
  const found = runRule(rule, { "main.tf": `variable "v" {}\n${text}` });
  expect(found.map(({ range }) => textOf(range))).toEqual(expected);
});

test("the guide's first rule prints what the guide shows, and the linter finds that bucket too", async () => {
  const guide = readFileSync("docs/linter.md", "utf8");
  const [files, program, output] = Array.from(guide.matchAll(/^```\w+\n([\s\S]*?)^```/gm), ([, text]) => text);
  const tree = Array.from(files.matchAll(/^# (.*)\n([^#]*)/gm), ([, name, text]) => [name, text]);
  const cwd = tempTree({
    ...Object.fromEntries(tree),
    "rule.mjs": program,
    "node_modules/tftree": { link: resolve() },
  });
  expect((await run(process.execPath, ["rule.mjs", "."], { cwd })).stdout).toBe(output);
  const { status, stdout } = await run(process.execPath, [resolve("examples/policy/lint.js"), ".", "line"], { cwd });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^envs\/dev.tfvars:1:7: .*\[public-bucket\]/m)]);
});
