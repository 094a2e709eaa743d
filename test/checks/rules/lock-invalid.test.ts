import { expect, test } from "vitest";
import { locks, places, uses } from "../support.js";

const CODE = "lock-invalid";

const entry = (more) => locks("aws", "5.0.0").replace("}", `  ${more}\n}`);
const inLock = (text) => places(CODE, { "main.tf": uses("aws_vpc"), ".terraform.lock.hcl": text });

test.each([
  [locks("aws", "5.0"), 2],
  [locks("aws", "v5.0.0"), 2],
  ['provider "hashicorp/aws" { version = "5.0.0" }', 1],
  ['provider "terraform.io/builtin/terraform" { version = "5.0.0" }', 1],
  ['provider "registry.terraform.io/hashicorp/aws" {}', 1],
  [locks("aws", "5.0.0").repeat(2), 4],
  [entry('constraints = "~>5.0"'), 3],
  [entry('constraints = "< 6.0.0, >= 5.0.0"'), 3],
  [entry("hashes = []"), 3],
  [entry('hashes = ["abc"]'), 3],
  [entry("other = 1"), 3],
  ["<<<<<<< HEAD\n", 1],
])("refuses %j", (text, line) => {
  expect(inLock(text)).toEqual([`.terraform.lock.hcl:${line}`]);
});

test.each([
  entry('constraints = ""'),
  entry('constraints = "< 2.0.0"'),
  entry('hashes = ["future:abc"]'),
  `\ufeff${locks("aws", "5.0.0").replaceAll("\n", "\r\n").trimEnd()}`,
])("accepts %j", (text) => {
  expect(inLock(text)).toEqual([]);
});
