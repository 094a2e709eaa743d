import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatRange } from "../../src/diagnostics/source.js";
import { check, Workspace } from "../../src/index.js";
import { backend, call, remoteState } from "../support/code.js";
import { tempTree, writeTree } from "../support/folders.js";
import { commitAll } from "../support/git.js";
import { apply, edits, repositories } from "../workspace/generated.js";

const SETTINGS = { endOnFailure: true, numRuns: Number(process.env.RUNS ?? 15), seed: Number(process.env.SEED ?? 1) };

/** Named roots are all checked on both sides, and of a workspace only what the change reaches. */
function expectSameNewFindings(top, options) {
  const described = ({ diagnostics }) =>
    diagnostics.map(({ severity, code, range, detail }) => [range && formatRange(range), severity, code, detail]);
  const whole = new Workspace(top, options);
  const expected = check(whole.entryPoints(), { loader: whole.loader, since: "HEAD" });
  expect(described(check(new Workspace(top, options), { since: "HEAD" }))).toEqual(described(expected));
}

const oneOf = (...texts) => fc.constantFrom(...texts);
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join("\n"));
const state = (key) => `bucket = "b"\nkey = "${key}"`;
const VARIABLES = 'variable "n" {\n  type = number\n  default = 1\n}\nvariable "unused" { default = 1 }';

const rootText = (name) =>
  joined(
    oneOf(backend("s3", state(name)), backend("s3", state(name)), backend("s3", state("net"))),
    oneOf(VARIABLES),
    oneOf("", 'output "id" { value = 1 }', 'output "other" { value = 1 }'),
    oneOf("", call("../modules/m", "m", "n = var.n"), call("../modules/m", "m", "n = 5"), call("../modules/wrap")),
    oneOf("", `${remoteState("s3", state("net"))}locals { id = data.terraform_remote_state.other.outputs.id }`),
    oneOf("", 'locals { size = jsondecode(file("../data/c.json")).size }', 'locals { made = file("../build/x") }'),
  );
const tfvars = oneOf("n = 0", "n = 5", 'n = "x"', "n = 0\nunused = 2", "n = 0\nnone = 1", "n = ", null);
const FILES = {
  "net/main.tf": fc.option(rootText("net"), { freq: 8 }),
  "app/main.tf": rootText("app"),
  "web/main.tf": fc.option(rootText("web"), { freq: 3 }),
  "app/envs/dev.tfvars": tfvars,
  "app/envs/prod.tfvars": tfvars,
  "web/terraform.tfvars": tfvars,
  "modules/m/main.tf": joined(
    oneOf('variable "n" { default = 0 }', 'variable "n" {}', 'variable "renamed" { default = 0 }'),
    oneOf("", "locals { item = [1, 2][var.n] }", 'resource "random_id" "x" {}'),
  ),
  "modules/wrap/main.tf": oneOf(call("../m"), call("../m", "m", "n = 7"), ""),
  "modules/alone/main.tf": oneOf("", "locals { a = var.nope }", null),
  "data/c.json": oneOf('{"size": 1}', "{}", "{", null),
  "live/root.hcl": oneOf("inputs = { n = 1 }", "inputs = { n = 9 }", "locals { a = local.b }"),
  "live/a/terragrunt.hcl": oneOf('terraform { source = "../../net" }', null),
  "live/b/terragrunt.hcl": joined(
    oneOf('terraform { source = "../../modules//m" }'),
    oneOf("", 'include "root" { path = "../root.hcl" }'),
    oneOf("", 'dependency "a" { config_path = "../a" }\ninputs = { n = dependency.a.outputs.id }'),
  ),
  ".gitignore": oneOf("build/", null),
  ".tftree.hcl": oneOf(null, 'rule "undeclared-provider" { severity = "off" }', 'roots "app" { ignores = ["**"] }'),
};
const entries = Object.entries(FILES).map(([name, text]) => fc.tuple(fc.constant(name), text));

test("checking what a change reaches finds what two whole checks do: values, outputs and settings", () => {
  const write = (top, files) => {
    for (const [name, text] of files) {
      if (text === null) rmSync(join(top, name), { force: true });
      else writeTree(top, { [name]: text });
    }
    return top;
  };
  const change = fc.array(fc.oneof(...entries), { minLength: 1, maxLength: 2 });
  const property = fc.property(fc.tuple(...entries), change, (before, after) =>
    expectSameNewFindings(write(commitAll(write(tempTree(), before)), after), { env: {} }),
  );
  fc.assert(property, SETTINGS);
}, 600_000);

test("checking what a change reaches finds what two whole checks do: links, tests and computed sources", () => {
  const property = fc.property(repositories, edits, ({ setUp, options }, edit) => {
    const top = tempTree();
    for (const step of setUp.slice(1)) apply(top, step);
    apply(commitAll(top), edit);
    expectSameNewFindings(top, options);
  });
  fc.assert(property, SETTINGS);
}, 600_000);
