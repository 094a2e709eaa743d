import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../src/index.js";
import { writeTree } from "../support/folders.js";
import { commitAll, git, repository } from "../support/git.js";
import { tftree } from "../support/programs.js";
import { calls, requires, uses } from "./support.js";

const commit = (folder, files) => commitAll(writeTree(folder, files));

/** The new findings after a change that writes some files and removes those that are null. */
function newFindings(before, change, roots = ["."]) {
  const folder = repository(before);
  for (const [path, text] of Object.entries(change)) {
    if (text === null) rmSync(join(folder, path), { recursive: true });
    else writeTree(folder, { [path]: text });
  }
  const { diagnostics } = check(
    roots.map((root) => join(folder, root)),
    { since: "main", env: {}, disable: ["missing-moved-block"] },
  );
  return diagnostics.map(
    ({ code, range: { source, start } }) =>
      `${code} ${relative(folder, source.filename)}:${source.position(start).line}`,
  );
}

const VPC = uses("aws_vpc");
const gone = (name) => calls(name, "./gone");

test.each([
  ["moved lines", { "main.tf": VPC }, { "main.tf": `# New.\n\n${VPC}` }],
  ["a renamed file", { "main.tf": VPC }, { "main.tf": null, "network.tf": VPC }],
  ["a block that moved to another file", { "main.tf": gone("a") + VPC }, { "main.tf": VPC, "calls.tf": gone("a") }],
  ["a renamed block", { "main.tf": gone("a") }, { "main.tf": gone("b") }],
  ["an earlier use of an undeclared provider", { "main.tf": VPC }, { "a.tf": uses("aws_subnet") }],
  ["a module that was not called before", { "main.tf": "", "a/main.tf": VPC }, { "main.tf": calls("a") }],
  [
    "a renamed module",
    { "main.tf": calls("a"), "a/main.tf": VPC },
    { "main.tf": calls("b"), a: null, "b/main.tf": VPC },
  ],
  [
    "a renamed file that the message names",
    { "main.tf": requires({ aws: "< 5" }) + VPC + calls("a"), "a/main.tf": requires({ aws: ">= 5" }) + VPC },
    { "a/main.tf": null, "a/aws.tf": requires({ aws: ">= 5" }) + VPC },
  ],
])("nothing is new after %s", (_, before, change) => {
  expect(newFindings(before, change)).toEqual([]);
});

test("a renamed root keeps its older findings", () => {
  const text = gone("a") + VPC;
  expect(newFindings({ "old/main.tf": text }, { old: null, "new/main.tf": text }, ["new"])).toEqual([]);
});

test("one more of the same finding is new, and is reported where it was added", () => {
  expect(newFindings({ "main.tf": gone("a") }, { "main.tf": gone("b") + gone("a") })).toEqual([
    "unreadable-module main.tf:2",
  ]);
});

test("mending a finding does not excuse the same one in another block, or in another root", () => {
  const mended = { "main.tf": calls("a") + gone("b"), "a/main.tf": "" };
  expect(newFindings({ "main.tf": gone("a") }, mended)).toEqual(["unreadable-module main.tf:5"]);
  const swapped = { "a/main.tf": "locals {}", "b/main.tf": `locals {}\n${VPC}` };
  expect(newFindings({ "a/main.tf": VPC, "b/main.tf": "locals {}" }, swapped, ["a", "b"])).toEqual([
    "undeclared-provider b/main.tf:2",
  ]);
});

test("a copy of a root has findings of its own", () => {
  expect(newFindings({ "b/main.tf": VPC }, { "a/main.tf": VPC }, ["a", "b"])).toEqual([
    "undeclared-provider a/main.tf:1",
  ]);
});

test("a change shows in a file that it did not touch", () => {
  const before = { "main.tf": calls("a"), "a/main.tf": 'variable "old" {}' };
  const [finding] = newFindings(before, { "a/main.tf": 'variable "new" {}' });
  expect(finding).toBe("missing-module-argument main.tf:1");
});

test("the command compares with the merge base, not with the tip of the branch", async () => {
  const cwd = repository({ "main.tf": VPC });
  git(cwd, "branch", "work");
  commit(cwd, { "main.tf": uses("tls_private_key") });
  git(cwd, "switch", "-q", "work");
  const quiet = await tftree(["check", "--since", "main", "--strict"], { cwd });
  expect(quiet).toMatchObject({ status: 0, stdout: "No new problems found. Not shown: 1 older finding.\n" });
  commit(cwd, { "tls.tf": uses("tls_private_key") });
  const { status, stdout } = await tftree(["check", "--since", "main", "--strict", "--json"], { cwd });
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { warning_count: 1, older_count: 1 }]);
});

test("a commit that is not there is never taken for no findings", async () => {
  const cwd = repository({ "main.tf": "" });
  expect(check(cwd, { since: "nope" })).toMatchObject({ valid: false, diagnostics: [{ code: "no-baseline" }] });
  expect((await tftree(["check", "--since", "nope"], { cwd })).status).toBe(2);
});

test("-r checks only what the change reaches, and says so", async () => {
  const root = `terraform {\n  backend "local" {}\n}\n${VPC}`;
  const cwd = repository({ "a/main.tf": root, "b/main.tf": `${root}locals { a = var.nope }` });
  writeTree(cwd, { "a/more.tf": "" });
  const { stdout, status } = await tftree(["check", "-r", "--since", "main"], { cwd });
  expect([status, stdout]).toEqual([
    0,
    "Checked the 1 of 2 folders that the change reaches. Older findings are counted only there.\nNo new problems found. Not shown: 1 older finding.\n",
  ]);
});

test("a mistake that spreads to another deployment is new, and one that a new deployment copies is not", () => {
  const main = 'terraform {\n  backend "local" {}\n}\nvariable "n" {}\nlocals { a = [1][var.n] }';
  const before = { "main.tf": main, "envs/dev.tfvars": "n = 1", "envs/prod.tfvars": "n = 0" };
  expect(newFindings(before, { "envs/prod.tfvars": "n = 1" })).toEqual(["invalid-index main.tf:5"]);
  expect(newFindings(before, { "envs/test.tfvars": "n = 1" })).toEqual([]);
});

test("a user's finding in a shared module is new when one more root brings it about", () => {
  const rule = {
    code: "own",
    severity: "error",
    summary: "Own",
    help: "Help",
    resource: (instance, report) => instance.value("open").value && report(instance.range, "Close it."),
  };
  const passing = (open) => calls("m", "../m", `open = ${open}`);
  const module = `variable "open" {}\n${uses("a", "open = var.open")}`;
  const folder = repository({ "m/main.tf": module, "a/main.tf": passing(true), "b/main.tf": passing(false) });
  const checkSince = () =>
    check([join(folder, "a"), join(folder, "b")], { since: "main", env: {}, rules: [rule], only: ["own"] });
  expect(checkSince().diagnostics).toEqual([]);
  writeTree(folder, { "b/main.tf": passing(true) });
  expect(checkSince()).toMatchObject({ diagnostics: [{ code: "own" }], rules: [{ help: "Help" }] });
});
