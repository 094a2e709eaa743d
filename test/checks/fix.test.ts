import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { applyFix, planFixes } from "../../src/index.js";
import { tempTree } from "../support/folders.js";
import { NEW_ENTRIES, NEW_SOURCES } from "./fix-cases.js";
import { calls, inMemory, installed, locks, REMOTE, requires, uses } from "./support.js";

/** The files that change, once it is checked that a second run changes nothing. */
function fixed(files, { roots = ".", ...options } = {}) {
  const changed = Object.fromEntries(
    planFixes(roots, inMemory(files, { within: ".", ...options })).map(({ path, after }) => [
      relative(".", path),
      after,
    ]),
  );
  expect(planFixes(roots, inMemory({ ...files, ...changed }, { within: ".", ...options }))).toEqual([]);
  return changed;
}

const DD = requires({ dd: { source: "acme/dd" } });
const crlf = (text) => text?.replaceAll("\n", "\r\n");

test.each(NEW_ENTRIES)("adds an entry to %j", (before, after) => {
  const tree = (change) => ({ "main.tf": change(uses("aws_vpc")), ...(before && { "versions.tf": change(before) }) });
  expect(fixed(tree((text) => text))).toEqual({ "versions.tf": after });
  expect(fixed(tree((text) => `\ufeff${crlf(text)}`))).toEqual({
    "versions.tf": `${before ? "\ufeff" : ""}${crlf(after)}`,
  });
});

test.each(NEW_SOURCES)("adds a source to %j", (before, after) => {
  expect(fixed({ "main.tf": DD + calls("a"), "a/main.tf": before })).toEqual({ "a/main.tf": after });
});

test("gives a block on one line both a source and a new entry", () => {
  const main = `terraform {\n  required_providers { dd = "1.0.0" }\n}\n${uses("aws_vpc")}`;
  expect(fixed({ "main.tf": DD + calls("a"), "a/main.tf": main })["a/main.tf"]).toMatch(
    /acme\/dd[\s\S]*hashicorp\/aws/,
  );
});

test("edits JSON", () => {
  const settings = (entries) => JSON.stringify({ terraform: { required_providers: entries } }, null, 2);
  const changed = fixed({
    "main.tf": DD + calls("a"),
    "a/main.tf": uses("aws_vpc"),
    "a/v.tf.json": settings({ dd: "1.0.0" }),
  });
  expect(JSON.parse(changed["a/v.tf.json"]).terraform.required_providers).toEqual({
    aws: { source: "hashicorp/aws" },
    dd: { source: "acme/dd", version: "1.0.0" },
  });
});

test.each([
  ["a name that may not be HashiCorp's", { "main.tf": uses("datadog_monitor") }],
  [
    "two sources in the tree",
    {
      "main.tf": DD + calls("a") + calls("b"),
      "a/main.tf": uses("dd_x"),
      "b/main.tf": requires({ dd: { source: "b/dd" } }),
    },
  ],
  [
    "a fork that only one module prefers",
    { "main.tf": uses("aws_vpc") + calls("a"), "a/main.tf": requires({ aws: { source: "acme/aws" } }) },
  ],
  ["a downloaded module", { "main.tf": DD + calls("far", REMOTE), ...installed("far", uses("dd_x")) }],
  ["a module with a syntax error", { "main.tf": uses("aws_vpc"), "more.tf": "terraform {" }],
  ["an ignored finding", { "main.tf": `# tftree-ignore: undeclared-provider\n${uses("aws_vpc")}` }],
  [
    "an ignored mismatch",
    { "main.tf": DD + calls("a"), "a/main.tf": `# tftree-ignore: provider-source-mismatch\n${uses("dd_x")}` },
  ],
  ["a file that is not UTF-8", { "main.tf": Buffer.from(`# \xe9\n${DD}${uses("aws_vpc")}`, "latin1") }],
])("leaves alone %s", (_, files) => {
  expect(fixed(files)).toEqual({});
});

test("obeys disable, and trusts the lock file", () => {
  const files = { "main.tf": uses("rare_thing"), ".terraform.lock.hcl": locks("rare", "1.0.0") };
  expect(fixed(files)["versions.tf"]).toContain('"hashicorp/rare"');
  expect(fixed(files, { disable: ["undeclared-provider"] })).toEqual({});
});

test("roots must agree on a shared module, and what one settles holds for the next", () => {
  const files = { "r1/main.tf": DD + calls("a", "../a"), "a/main.tf": uses("dd_x") };
  const roots = ["r1", "r2"];
  expect(
    fixed({ ...files, "r2/main.tf": requires({ dd: { source: "b/dd" } }) + calls("a", "../a") }, { roots }),
  ).toEqual({});
  expect(Object.keys(fixed({ ...files, "r2/main.tf": uses("dd_x") + calls("a", "../a") }, { roots }))).toEqual([
    "a/versions.tf",
    "r2/versions.tf",
  ]);
});

test("does not write through a link that leads out of the folder, nor over a file that has changed; it keeps a file's mode", () => {
  const folder = tempTree({
    "shared.tf": DD,
    "a/versions.tf": { link: "../shared.tf" },
    "a/main.tf": uses("aws_vpc"),
    "b/main.tf": DD + uses("aws_vpc"),
  });
  expect(planFixes(join(folder, "a"))).toEqual([]);
  const [fix] = planFixes(join(folder, "b"));
  writeFileSync(fix.path, "# Edited.\n");
  expect(applyFix(fix)).toBe(false);
  writeFileSync(fix.path, fix.before);
  chmodSync(fix.path, 0o640);
  expect(applyFix(fix)).toBe(true);
  expect([readFileSync(fix.path, "utf8"), statSync(fix.path).mode & 0o777]).toEqual([fix.after, 0o640]);
});
