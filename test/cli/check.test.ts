import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { calls, providerAddress, REMOTE, requires, stateOf, uses } from "../checks/support.js";
import { tempTree } from "../support/folders.js";
import { run, tftree } from "../support/programs.js";
import { tempRegistry } from "../support/registry.js";

const FILES = {
  "fine/main.tf": requires({ aws: "~> 5.7" }) + uses("aws_vpc"),
  "untidy/main.tf": uses("aws_vpc"),
  "clash/main.tf": requires({ aws: ">= 6.0" }) + calls("a", "../fine"),
  "partial/main.tf": calls("far", REMOTE),
};

test.each([
  ["check fine --strict", 0],
  ["check untidy", 0],
  ["check untidy --strict", 1],
  ["check clash", 1],
  ["check clash --disable unused-provider,constraint-conflict", 0],
  ["check clash --disable constraint-conflicts", 2],
  ["check partial", 3],
  ["check partial --allow-incomplete", 0],
  ["check absent", 2],
  ["check fine untidy --state -", 2],
  ["why aws@5.8.0 fine", 0],
  ["why aws@6.0.0 fine", 1],
  ["why aws clash", 1],
  ["why aws@6.0.0 partial", 3],
  ["why aws@six fine", 2],
  ["why awz fine", 2],
  ["why aws fine --suggest", 2],
  ["why --core @1.9.0 fine", 0],
])("%s exits with %i", async (line, status) => {
  expect((await tftree(line.split(" "), { cwd: tempTree(FILES) })).status).toBe(status);
});

test("why -r --json answers for the repository", async () => {
  const { stdout } = await tftree(["why", "aws@6.0.0", "-r", "--json"], { cwd: tempTree(FILES) });
  expect(JSON.parse(stdout)).toMatchObject({
    allowed: false,
    complete: false,
    blockers: [{ constraints: "~> 5.7", range: { filename: "fine/main.tf" }, roots: ["clash"] }],
  });
});

test("why --suggest adds the upgrade that unblocks a version", async () => {
  const registry = await tempRegistry();
  registry.addModule("acme/net/aws", "1.0.0", { "main.tf": requires({ aws: "< 6.0" }) });
  registry.addModule("acme/net/aws", "2.0.0", { "main.tf": requires({ aws: ">= 5.0" }) });
  const cwd = tempTree({ "main.tf": calls("net", "acme/net/aws", 'version = "1.0.0"') });
  const { status, stdout } = await tftree(["why", "aws@6.0.0", "--get", "--suggest", "--json"], {
    cwd,
    env: registry.env,
  });
  expect(status).toBe(1);
  expect(JSON.parse(stdout).suggestions).toMatchObject([{ unblocks: true, modules: [{ version: "2.0.0" }] }]);
});

test("--dry-run prints a diff that applies, and --fix makes the same change", async () => {
  const [patched, fixed] = [tempTree(FILES), tempTree(FILES)];
  const { stdout: input } = await tftree(["check", "-r", "--fix", "--dry-run"], { cwd: patched });
  expect(existsSync(join(patched, "untidy/versions.tf"))).toBe(false);
  expect((await run("git", ["apply"], { cwd: patched, input })).status).toBe(0);
  const { stdout, stderr } = await tftree(["check", "untidy", "--fix"], { cwd: fixed });
  expect(stderr).toBe("Fixed untidy/versions.tf\n");
  expect(stdout).not.toContain("undeclared-provider");
  expect(readFileSync(join(fixed, "untidy/versions.tf"))).toEqual(readFileSync(join(patched, "untidy/versions.tf")));
});

test("providers shows the local state, or one from stdin in its place", async () => {
  const cwd = tempTree({ "main.tf": "", "terraform.tfstate": stateOf(providerAddress("tls")) });
  expect((await tftree(["providers"], { cwd })).stdout).toContain(
    "required by state:\n  provider[registry.terraform.io/hashicorp/tls]",
  );
  const piped = await tftree(["providers", "--json", "--state", "-"], { cwd, input: stateOf(providerAddress("aws")) });
  expect(JSON.parse(piped.stdout).state.providers).toEqual(["registry.terraform.io/hashicorp/aws"]);
  expect((await tftree(["providers", "--state", "-"], { cwd, input: "{" })).status).toBe(1);
});

test("the pre-commit hook's command fails on an error, and not on a missing module", async () => {
  const [{ entry }] = load(readFileSync(new URL("../../.pre-commit-hooks.yaml", import.meta.url), "utf8"));
  const hook = async (files) => (await tftree(entry.split(" ").slice(1), { cwd: tempTree(files) })).status;
  expect([await hook(FILES), await hook({ ...FILES, "clash/main.tf": "" })]).toEqual([1, 0]);
});
