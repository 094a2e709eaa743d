import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import glob from "fast-glob";
import { describe, expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { ENGINES, run, tftree } from "../support/programs.js";

const TREES = join(import.meta.dirname, "../../testdata/export");
const BIN = (process.env.PATH ?? "").split(delimiter).find((folder) => existsSync(join(folder, "terraform"))) ?? "";
const PACKAGES = join(BIN, "../plugins/registry.terraform.io");

/** Parses JSON with each number as its digits, so that rounding cannot hide a difference. */
function parseExactly(text) {
  return JSON.parse(
    text.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.e+-]*)/g, (all, number) => (number ? `"#${number}"` : all)),
  );
}

/** Plans a folder, with the same providers under both engines' hosts. */
async function planned(program, cwd) {
  const links = glob
    .sync("hashicorp/{null,random}/*/*", { cwd: PACKAGES, onlyFiles: false })
    .flatMap((path) => ["terraform.io", "opentofu.org"].map((host) => [`registry.${host}/${path}`, path]));
  const mirror = tempTree();
  for (const [to, from] of links)
    cpSync(join(PACKAGES, from), join(mirror, to), { recursive: true, dereference: true });
  const engine = async (...args) => {
    const { status, stdout, stderr } = await run(program, args, { cwd });
    expect(status, stderr).toBe(0);
    return stdout;
  };
  await engine("init", `-plugin-dir=${mirror}`);
  await engine("plan", "-input=false", "-out=plan");
  const plan = parseExactly(await engine("show", "-json", "plan"));
  return { plan, configuration: plan.configuration, engine };
}

describe.each(ENGINES)("export --format configuration equals $program show -json", ({ engine, program }) => {
  const exported = async (cwd, ...args) => {
    const { status, stdout, stderr } = await tftree(["export", "--format=configuration", "--engine", engine, ...args], {
      cwd,
    });
    expect(status, stderr).toBe(0);
    return parseExactly(stdout);
  };

  test.each(["expressions", "providers", "syntaxes"])("%s", async (name) => {
    const cwd = tempTree();
    cpSync(join(TREES, name), cwd, { recursive: true });
    const beforeInit = await exported(cwd);
    const { configuration } = await planned(program, cwd);
    expect(beforeInit).toEqual(configuration);
    expect(parseExactly(readFileSync(join(TREES, `${name}.${engine}.json`), "utf8"))).toEqual(configuration);
  });

  test("schema versions, given the schemas", async () => {
    const cwd = tempTree({ "main.tf": 'resource "random_password" "a" { length = 8 }' });
    const real = await planned(program, cwd);
    writeFileSync(join(cwd, "schemas.json"), await real.engine("providers", "schema", "-json"));
    expect(real.configuration.root_module.resources[0].schema_version).not.toBe("#0");
    expect(await exported(cwd, "--schemas=schemas.json")).toEqual(real.configuration);
  });
});

const FIRST_PLAN = {
  "main.tf": `variable "names" { default = ["a", "b"] }
resource "random_pet" "name" { keepers = { size = 2 } }
resource "null_resource" "after" { triggers = { name = random_pet.name.id, on = true } }
module "site" {
  source   = "./site"
  for_each = toset(var.names)
  acl      = each.key == "a" ? "public-read" : "private"
  owner    = random_pet.name.id
}
output "known" { value = { ports = [80, 12345678901234567890] } }
output "partly" { value = { id = random_pet.name.id, n = 1 } }
output "unknown" { value = random_pet.name.id }
output "none" { value = null }`,
  "site/main.tf": `variable "acl" {}
variable "owner" {}
resource "null_resource" "bucket" {
  count    = 2
  triggers = { acl = var.acl, owner = var.owner }
}`,
  "policy/main.rego": `package main
import rego.v1

deny contains message if {
  some change in input.resource_changes
  "create" in change.change.actions
  change.change.after.triggers.acl == "public-read"
  message := sprintf("%s is public", [change.address])
}

warn contains message if {
  walk(input.planned_values, [_, resource])
  resource.values.triggers.acl == "private"
  some change in input.resource_changes
  change.address == resource.address
  change.change.after_unknown.triggers.owner
  message := sprintf("the owner of %s is not known", [resource.address])
}`,
};

describe.each(ENGINES)("export --format plan is a first plan of $program", ({ engine, program }) => {
  const exported = async (cwd, ...args) => {
    const { status, stdout, stderr } = await tftree(["export", "--format=plan", "--engine", engine, ...args], { cwd });
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const byAddress = (key, value) =>
    Array.isArray(value) && key !== "actions" ? value.toSorted((a, b) => a.address?.localeCompare(b.address)) : value;
  const comparable = ({ variables, planned_values, resource_changes, output_changes, configuration }) =>
    JSON.parse(
      JSON.stringify({ variables, planned_values, resource_changes, output_changes, configuration }),
      byAddress,
    );

  test("with the schemas, all is the same but the defaults that a provider fills in", async () => {
    const cwd = tempTree({
      ...FIRST_PLAN,
      "main_override.tf": 'resource "random_pet" "name" {\nlength = 2\nseparator = "-"\n}',
    });
    const real = await planned(program, cwd);
    writeFileSync(join(cwd, "schemas.json"), await real.engine("providers", "schema", "-json"));
    expect(comparable(parseExactly(await exported(cwd, "--schemas=schemas.json")))).toEqual(comparable(real.plan));
  });

  test("conftest finds the same in both, with no init", async () => {
    const cwd = tempTree(FIRST_PLAN);
    writeFileSync(join(cwd, "ours.json"), await exported(cwd));
    const real = await planned(program, cwd);
    writeFileSync(join(cwd, "real.json"), await real.engine("show", "-json", "plan"));
    const findings = async (file) => {
      const { status, stdout } = await run("conftest", ["test", "--output=json", file], { cwd });
      const [{ failures, warnings }] = JSON.parse(stdout);
      return { status, messages: [...failures, ...warnings].map(({ msg }) => msg).sort() };
    };
    const ours = await findings("ours.json");
    expect(ours.messages).toHaveLength(4);
    expect(ours).toEqual({ ...(await findings("real.json")), status: 1 });
  });
});
