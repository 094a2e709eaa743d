import { relative } from "node:path";
import { describe, expect, test } from "vitest";
import { check, Loader } from "../../src/index.js";
import { inMemory } from "../affected/support.js";
import { repositoryAt } from "../support/memory.js";

const PLAIN = "locals {}\n";
const TERRAMATE = {
  "globals.tm.hcl": "globals {}",
  "a/stack.tm.hcl": 'stack { after = ["/b"] }',
  "a/main.tf": PLAIN,
  "b/stack.tm": "stack {}",
  "b/main.tf": PLAIN,
};
const ATMOS = {
  "infra/atmos.yaml": "base_path: live\ncomponents: { terraform: { base_path: tf } }\n",
  "infra/live/tf/a/main.tf": 'variable "size" { default = 1 }',
};
const TERRASPACE = {
  "config/app.rb": "Terraspace.configure { |config| }",
  "config/terraform/backend.tf": 'terraform {\n  backend "s3" { key = "<%= expansion(":ENV") %>" }\n}',
  "app/stacks/a/main.tf": 'output "a" { value = var.shared }\nmodule "m" { source = "../../modules/fetched" }',
  "app/stacks/a/tfvars/dev.tfvars": 'id = <%= output("b.id") %>',
  "app/stacks/b/main.tf": PLAIN,
};
const CDKTF = { "app/cdktf.json": '{"output": "out"}', "app/out/stacks/a/cdk.tf.json": "{}" };

describe("another wrapper", () => {
  test.each([
    ["globals.tm.hcl", TERRAMATE, "a b"],
    ["imports/backend.tm", TERRAMATE, "a b"],
    ["b/main.tf", TERRAMATE, "b"],
    ["infra/live/stacks/prod/eu.yaml", ATMOS, "infra/live/tf/a"],
    ["infra/atmos.yaml", ATMOS, "infra/live/tf/a"],
    ["config/terraform/backend.tf", TERRASPACE, "app/stacks/a app/stacks/b"],
    ["Terrafile", TERRASPACE, "app/stacks/a app/stacks/b"],
    ["app/stacks/b/main.tf", TERRASPACE, "app/stacks/b"],
    ["scripts/run.sh", { ...TERRASPACE, "app/stacks/b/more.tf": "<% x %>" }, "app/stacks/b"],
    ["app/main.ts", CDKTF, "app/out/stacks/a"],
  ])("lets a change to %s reach its roots", (path, files, expected) => {
    const affected = inMemory(files);
    expect([affected(path), affected.workspace.complete]).toEqual([expected, true]);
  });

  test.each([
    ["Terramate", TERRAMATE],
    ["Atmos", ATMOS],
    ["Terraspace", TERRASPACE],
    ["CDKTF", CDKTF],
  ])("%s leaves the order incomplete", (title, files) => {
    const { complete, diagnostics } = inMemory(files).workspace.order();
    expect([complete, diagnostics[0].detail]).toEqual([false, expect.stringContaining(title)]);
  });

  test.each([
    ["stacks that Terramate does not order", { ...TERRAMATE, "a/stack.tm.hcl": "stack {}" }],
    ["an atmos.yaml that only makes a README", { "atmos.yaml": "import: [!include x]", "main.tf": PLAIN }],
    ["another program's config/app.rb", { "config/app.rb": "", "app/stacks/a/main.tf": PLAIN }],
  ])("is no matter with %s", (_, files) => {
    expect(inMemory(files).workspace.order().complete).toBe(true);
  });

  test("gives no false errors for what it would supply", () => {
    const { workspace } = inMemory(TERRASPACE);
    const result = check(workspace.entryPoints(), { loader: workspace.loader });
    expect(result).toMatchObject({ valid: true, complete: false, diagnostics: [{ code: "wrapper-not-followed" }] });
  });

  test.each([
    ["in a folder above", { "gen.tm": 'generate_hcl "_a.tf" {}' }, false],
    ["that Git ignores", { "lib/gen.tm": 'generate_hcl "_a.tf" {}', ".gitignore": "_*" }, false],
    ["that is there", { "gen.tm": 'generate_hcl "_a.tf" {}', "a/_a.tf": "", "b/_a.tf": "" }, true],
    ["under a condition", { "gen.tm": 'generate_hcl "_a.tf" { condition = false }' }, true],
  ])("tells whether a stack lacks a generated file %s", (_, files, complete) => {
    const main = { "a/main.tf": "locals { a = local.generated }", ".git/HEAD": "" };
    const { workspace } = inMemory({ ...TERRAMATE, ...main, ...files });
    const result = check(workspace.entryPoints(), { loader: workspace.loader });
    expect(result).toMatchObject({ valid: !complete, complete });
  });

  test("keeps its shared folders from being roots", () => {
    const files = { ...ATMOS, ...TERRASPACE, "infra/live/mixins/a.tf": PLAIN, ".terraspace-cache/a/main.tf": PLAIN };
    const roots = inMemory(files).workspace.roots();
    expect(roots.map(({ directory }) => relative("/r", directory)).join(" ")).toBe(
      "app/stacks/a app/stacks/b infra/live/tf/a other",
    );
  });

  test("does not take a module beside a CDKTF program for its stacks", () => {
    expect(inMemory({ "app/cdktf.json": "{}", "app/modules/a/main.tf": PLAIN }).workspace.complete).toBe(false);
  });

  test("may set any variable", () => {
    expect(inMemory(ATMOS).workspace.loadRoots()[0].workingFolder.hasUnknownInputs).toBe(true);
  });

  test.each(["app/cdktf.json", "app/stack.tm.hcl"])("says that the roots of %s are not generated", (marker) => {
    const { complete, diagnostics } = inMemory({ [marker]: "stack {}" }).workspace;
    expect([complete, diagnostics[0].detail]).toEqual([false, expect.stringContaining(marker)]);
  });
});

function rootIn(files) {
  const { fileSystem } = repositoryAt("/r", { "live/a/main.tf": "", ...files });
  return new Loader({ env: {}, fileSystem }).root("/r/live/a");
}

const mise = (version) => `[tools]\nterraform = "${version}"\n`;
const miseLock = (version) => `[[tools.terraform]]\nversion = "${version}"\n`;

test.each([
  [{ ".tool-versions": "terraform 1.5.7", "mise.toml": mise("1.9.8") }, "1.9.8", "mise.toml"],
  [{ ".mise/config.local.toml": mise("1.9.8"), ".mise.toml": mise("1.5.7") }, "1.9.8", ".mise/config.local.toml"],
  [
    { ".config/mise/conf.d/a.toml": mise("1.5.7"), ".config/mise/conf.d/b.toml": mise("1.9.8") },
    "1.9.8",
    ".config/mise/conf.d/b.toml",
  ],
  [{ ".mise.toml": mise("1.9"), "mise.lock": miseLock("1.9.8") }, "1.9.8", "mise.lock"],
  [{ "mise.toml": mise("latest"), "mise.lock": miseLock("1.9.8") }, "1.9.8", "mise.lock"],
  [{ "mise.toml": mise("1.1"), "mise.lock": miseLock("1.10.0") }, undefined, undefined],
  [{ ".tfswitchrc": "1.9.8\r\n" }, "1.9.8", ".tfswitchrc"],
  [{ ".tfswitch.toml": 'product = "opentofu"\nversion = "1.9.1"' }, "1.9.1", ".tfswitch.toml"],
])("the release of %j", (files, release, file) => {
  const { engineVersion, engineVersionEvidence } = rootIn(files);
  expect([engineVersion, engineVersionEvidence && relative("/r", engineVersionEvidence.file)]).toEqual([release, file]);
});

const lock = (host) => `provider "registry.${host}/hashicorp/null" {\n  version = "3.0.0"\n}\n`;
const unit = (folder, host?) => ({
  [`${folder}/terragrunt.hcl`]: "",
  ...(host && { [`${folder}/.terraform.lock.hcl`]: lock(host) }),
});

test.each([
  ["opentofu", { "live/a/main.tf": 'module "m" { source = "registry.opentofu.org/a/b/c" }' }],
  ["opentofu", { "live/a/main.tf": 'provider "aws" {\n  alias = "a"\n  for_each = {}\n}' }],
  ["opentofu", { "live/a/main.tf": 'output "a" { value = tofu.workspace }' }],
  [
    "opentofu",
    {
      "live/a/main.tf": 'module "m" { source = "../../m" }',
      "m/main.tf": 'resource "a_b" "c" {\n  lifecycle { enabled = true }\n}',
    },
  ],
  ["terraform", { "live/a/main.tf": '# registry.opentofu.org/a/b has tofu.workspace\nlocals { a = "urldecode(" }' }],
  ["terraform", { "live/a/main.tf": 'provider "aws" { for_each = {} }' }],
  [
    "terraform",
    { "live/a/main.tf": "terraform {\n  encryption {}\n}", "live/a/.terraform.lock.hcl": lock("terraform.io") },
  ],
  ["opentofu", { ...unit("live/a"), ...unit("live/b", "opentofu.org"), ...unit("old/c", "terraform.io") }],
  ["opentofu", { ...unit("live/a"), ...unit("prod/a", "opentofu.org") }],
  ["terraform", { ...unit("live/a"), ...unit("live/b", "opentofu.org"), ...unit("live/c", "terraform.io") }],
  [
    "opentofu",
    {
      ".tool-versions": "terraform 1.14.4\nopentofu 1.11.4",
      "live/a/main.tf": 'terraform { required_version = "1.11.4" }',
    },
  ],
])("the engine is %s with %j", (engine, files) => {
  expect(rootIn(files).engine).toBe(engine);
});
