import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";
import { tempRegistry } from "../support/registry.js";
import { generates, requires } from "./support.js";

test("a tfr:// source is read through the cache with --fetch, or installed by get", async () => {
  const registry = await tempRegistry();
  const release = (version) => ({
    "modules/a/main.tf": 'module "b" { source = "../b" }\nresource "null_resource" "a" { provider = null.made }',
    "modules/b/main.tf": requires("aws", version),
  });
  registry.addModule("acme/net/aws", "1.0.0", release("5.0.0")).addModule("acme/net/aws", "2.0.0", release("6.0.0"));
  const source = 'terraform { source = "tfr:///acme/net/aws//modules/a?version=1.0.0" }\n';
  const cwd = tempTree({ "terragrunt.hcl": source + generates('provider "null" { alias = "made" }') });
  const options = { cwd, env: { HOME: tempTree(), ...registry.env } };
  const providers = async (...args) => JSON.parse((await tftree(["providers", "--json", ...args], options)).stdout);
  const whole = {
    complete: true,
    diagnostics: [],
    providers: { "registry.terraform.io/hashicorp/aws": { constraints: "5.0.0" } },
  };

  expect(await providers()).toMatchObject({ complete: false, diagnostics: [{ code: "module-not-installed" }] });
  expect(await providers("--fetch")).toMatchObject(whole);
  expect(readdirSync(cwd)).toEqual(["terragrunt.hcl"]);

  expect((await tftree(["get"], options)).status).toBe(0);
  expect(await providers()).toMatchObject(whole);
  expect((await tftree(["modules"], options)).stdout).toBe(
    ".  registry.terraform.io/acme/net/aws//modules/a 1.0.0 (1.0.0)\n└── module.b  ../b\n",
  );
});

test("--fetch reads the remote units of a stack, through nested stacks, and not a copy on the disk", async () => {
  const registry = await tempRegistry();
  const component = (type, version) =>
    `${type} "a" {\n source = "tfr:///acme/${type}/aws//inner?version=${version}"\n path = "a"\n}\n`;
  registry.addModule("acme/stack/aws", "1.0.0", { "inner/terragrunt.stack.hcl": component("unit", "2.0.0") });
  registry.addModule("acme/unit/aws", "2.0.0", {
    "inner/terragrunt.hcl": 'inputs = { a = file("a.txt") }',
    "inner/a.txt": "new",
    "inner/main.tf": 'variable "a" {}\nresource "terraform_data" "a" { input = var.a }',
  });
  const cwd = tempTree({
    "terragrunt.stack.hcl": component("stack", "1.0.0"),
    ".terragrunt-stack/a/terragrunt.stack.hcl": component("unit", "1.0.0"),
  });
  const options = { cwd, env: { HOME: tempTree(), ...registry.env } };
  const unit = ".terragrunt-stack/a/.terragrunt-stack/a";

  expect(await tftree(["roots"], options)).toMatchObject({ status: 3 });
  expect(await tftree(["roots", "--fetch"], options)).toMatchObject({ status: 0, stdout: `${unit}\n` });
  const { stdout } = await tftree(["resources", "--fetch", "--json", unit], options);
  expect(JSON.parse(stdout)).toMatchObject({ complete: true, resources: [{ values: { input: "new" } }] });
});
