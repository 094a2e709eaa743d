import { load } from "js-yaml";
import { expect, test } from "vitest";
import { formatAtlantis } from "../../src/reports/roots/atlantis.js";
import { backend, call, remoteState } from "../support/code.js";
import { workspaceOf } from "../workspace/support.js";

function atlantis(files) {
  const { text, diagnostics } = formatAtlantis(workspaceOf(files));
  return { ...load(text), text, warnings: diagnostics.map(({ code }) => code) };
}

test("has a project for each root and workspace, with what it reads and its place in the order", () => {
  const file = atlantis({
    ".tftree.hcl": 'roots "app" {\n  workspaces = ["dev", "no"]\n  ignores = ["**/*.{md,png}"]\n}',
    "app/main.tf": call("../modules/web") + remoteState("s3", 'key = "net"'),
    "modules/web/main.tf": 'output "a" { value = file("${path.module}/../../policy.json") }',
    "net/main.tf": backend("s3", 'key = "net"'),
    "net/.opentofu-version": "1.9.1",
    "policy.json": "{}",
  });
  expect(file).toMatchObject({ version: 3, warnings: [] });
  expect(file.projects).toMatchObject([
    { name: "app-dev", dir: "app", workspace: "dev", execution_order_group: 1 },
    { name: "app-no", dir: "app", workspace: "no", execution_order_group: 1 },
    { dir: "net", execution_order_group: 0, terraform_distribution: "opentofu", terraform_version: "v1.9.1" },
  ]);
  const globs = file.projects[0].autoplan.when_modified;
  expect(globs).toEqual(expect.arrayContaining(["**/*", "../modules/web/**/*", "../policy.json"]));
  expect(globs.slice(-2)).toEqual(["!../**/*.md", "!../**/*.png"]);
  expect(file.projects[2].autoplan.when_modified.join()).not.toContain("modules");
});

test("names are unique and safe in a URL, and a folder's name is never read as a glob", () => {
  const folders = [".", "a b", "a+b", "a-c", "a/c", "on", "x[1]"];
  const { projects, text } = atlantis(Object.fromEntries(folders.map((folder) => [`${folder}/main.tf`, ""])));
  expect(projects.map(({ dir }) => dir)).toEqual([".", "a b", "a+b", "a-c", "a/c", "on", "x\\[1]"]);
  expect(text).toContain('dir: "on"');
  expect(projects.map(({ name }) => name)).toEqual(["root", "a_b", "a_b~2", "a-c", "a/c~2", "on", undefined]);
});

test("leaves out what Atlantis would refuse, and says so", () => {
  const { projects, warnings } = atlantis({
    ".tftree.hcl": 'roots "app" { workspaces = ["a/b", "prod"] }',
    "app/main.tf": "",
    "a..b/main.tf": "",
    "stack/a.tfcomponent.hcl": "",
  });
  expect(projects).toMatchObject([{ dir: "app", workspace: "prod" }]);
  expect(warnings).toEqual(["not-for-atlantis", "not-for-atlantis", "not-for-atlantis"]);
});

test("names the engine wherever the repository does", () => {
  const { projects } = atlantis({ "a/main.tf": "", "a/.terraform-version": "latest", "b/main.tf": "" });
  expect(projects.map((project) => project.terraform_distribution)).toEqual(["terraform", undefined]);
});

test("plans the units of a Terragrunt stack from its folder, since theirs are not in the checkout", () => {
  const unit = (name) => `unit "${name}" {\n  source = "../units/${name}"\n  path = "${name}"\n}\n`;
  const { projects } = atlantis({
    "live/terragrunt.stack.hcl": unit("a") + unit("b"),
    "units/a/terragrunt.hcl": "",
    "units/a/main.tf": "",
    "units/b/terragrunt.hcl": 'dependencies { paths = ["../a"] }',
    "units/b/main.tf": "",
  });
  expect(projects).toMatchObject([{ dir: "live", execution_order_group: 0 }]);
  expect(projects[0].autoplan.when_modified).toEqual(
    expect.arrayContaining(["../units/a/**/*", "../units/b/**/*", "terragrunt.stack.hcl"]),
  );
});
