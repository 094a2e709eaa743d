import { describe, expect, test } from "vitest";
import { Loader, Workspace } from "../../src/index.js";
import { workspaceOf } from "../../src/load/deployments/index.js";
import { ruleSeverity } from "../../src/load/project/project.js";
import { repositoryAt } from "../support/memory.js";

function loaderOf(files, options = {}) {
  return new Loader(repositoryAt("/repo", files, options));
}

function rootsOf(files, options = {}) {
  const workspace = new Workspace("/repo", { loader: loaderOf(files), ...options });
  return workspace.roots().map(({ directory }) => directory.slice("/repo/".length));
}

const modules = (...folders) => Object.fromEntries(folders.map((folder) => [`${folder}/main.tf`, ""]));

describe("a mistake in .tftree.hcl", () => {
  test.each([
    ['exlcude = ["a"]', "exlcude", 'Did you mean "exclude"?'],
    ['engine = "opentofo"', '"opentofo"', 'Did you mean "opentofu"?'],
    ["engine = 1", "1", "a string"],
    ['engine_version = "~> 1.9"', '"~> 1.9"', "one release"],
    ['exclude = "a"', '"a"', "a list of strings"],
    ['modules = ["a", 2]', "2", "a list of strings"],
    ['modules = ["/lib"]', '"/lib"', "starts at the folder of this file"],
    ['modules = ["!lib"]', '"!lib"', "cannot be negated"],
    ['platforms = ["linux"]', '"linux"', "linux_amd64"],
    ["roots {}", "roots", 'the label "glob"'],
    ['roots "a" { var_file = [] }', "var_file", 'Did you mean "var_files"?'],
    ['roots "a" { reads = [root.nmae] }', ".nmae", 'Did you mean "name"?'],
    ['roots "a" { reads = [file("x")] }', "file", "a constant"],
    ['rule "undeclared-provder" { severity = "off" }', '"undeclared-provder"', '"undeclared-provider"'],
    ['rule "unused-provider" { severity = "warn" }', '"warn"', '"off", "warning" or "error"'],
    ['rule "unused-provider" {}', "{", 'needs "severity"'],
  ])("%s", (text, blamed, advice) => {
    const { diagnostics, valid } = loaderOf({ ".tftree.hcl": text, ...modules("a") }).loadConfig("/repo/a");
    expect(valid).toBe(false);
    expect(diagnostics).toHaveLength(1);
    const [{ range, detail }] = diagnostics;
    expect(text.slice(range.start, range.end)).toContain(blamed);
    expect(detail.toLowerCase()).toContain(advice.toLowerCase());
  });

  test("loses no other setting", () => {
    const project = loaderOf({ ".tftree.hcl": 'exclude = [\nplatforms = 1 +\n]\nengine = "opentofu"\n' }).project(
      "/repo",
    );
    expect(project.diagnostics.length).toBeGreaterThan(0);
    expect(project.engine).toBe("opentofu");
  });

  test("a roots block that fits nothing gets a warning from a whole search only", () => {
    const loader = loaderOf({ ".tftree.hcl": 'roots "stakcs/*" {}', ...modules("stacks/a") });
    expect(new Workspace("/repo", { loader }).diagnostics).toMatchObject([{ code: "unknown-root" }]);
    expect(new Workspace("/repo", { loader, exclude: ["x"] }).diagnostics).toEqual([]);
    expect(new Workspace("/repo/stacks", { loader }).diagnostics).toEqual([]);
  });
});

test("the file is read as people save it", () => {
  const project = loaderOf({ ".tftree.hcl": '\uFEFFengine = "opentofu"\r\nplatforms = ["linux_arm64"]' }).project(
    "/repo",
  );
  expect(project).toMatchObject({ engine: "opentofu", platforms: ["linux_arm64"], diagnostics: [] });
});

test("the search for the file ends at the top of the repository", () => {
  const loader = loaderOf({
    ".tftree.hcl": 'engine = "opentofu"',
    "inner/.git/HEAD": "",
    ...modules("a/b", "inner/c"),
  });
  expect(loader.root("/repo/a/b").project.file).toBe("/repo/.tftree.hcl");
  expect(loader.root("/repo/inner/c").project.file).toBeUndefined();
});

test("roots blocks add up, and know each root's name and path", () => {
  const project = `
    roots "./stacks/*/" {
      var_files  = ["conf/\${root.name}.json", "\${root.path}/x.tfvars"]
      workspaces = ["dev"]
      after      = ["stacks/net"]
    }
    roots "stacks/db" {
      workspaces = ["dev", "prod"]
      reads      = ["ci"]
      ignores    = ["**/*.md"]
    }`;
  const loader = loaderOf({ ".tftree.hcl": project, ...modules("stacks/db", "stacks/net") });
  const db = loader.root("/repo/stacks/db");
  expect(db.variableFiles.map(({ file }) => file)).toEqual(["/repo/conf/db.json", "/repo/stacks/db/x.tfvars"]);
  expect(db).toMatchObject({ workspaces: ["dev", "prod"], after: [{ directory: "/repo/stacks/net" }] });
  expect(db.reads[0].covers("/repo/ci/steps/plan.sh")).toBe(true);
  expect(["/repo/README.md", "/repo/.x/a.md", "/repo/a.tf"].map((path) => db.ignores[0].covers(path))).toEqual([
    true,
    true,
    false,
  ]);
  expect(loader.root("/repo/stacks/net")).toMatchObject({ workspaces: ["dev"], after: [], reads: [] });
});

test.each([
  ['["prod"]', {}, "prod"],
  ['["prod"]', { TF_WORKSPACE: "dev" }, "dev"],
  ['["dev", "prod"]', {}, "default"],
])("with the workspaces %s and the environment %j, the workspace is %s", (workspaces, env, expected) => {
  const files = { ".tftree.hcl": `roots "a" { workspaces = ${workspaces} }`, ...modules("a") };
  expect(workspaceOf(loaderOf(files, { env }).root("/repo/a")) ?? "default").toBe(expected);
});

test("var_files beat the automatic files, and options beat them", () => {
  const files = {
    ".tftree.hcl": 'engine = "opentofu"\nroots "app" { var_files = ["app.json", "absent.json"] }',
    "app/main.tf": 'variable "to" {}\nmodule "m" { source = "../${var.to}" }',
    "app/terraform.tfvars": 'to = "automatic"',
    "app.json": '{"to": "project"}',
    ...modules("automatic", "project", "option"),
  };
  const load = (options = {}) => loaderOf(files, options).loadConfig("/repo/app");
  expect(load().config.children.get("m").sourceText).toBe("../project");
  expect(load()).toMatchObject({ valid: true, diagnostics: [{ code: "missing-variable-file" }] });
  expect(load({ variables: [{ name: "to", value: "option" }] }).config.children.get("m").sourceText).toBe("../option");
});

test.each(["../secrets.json", ".git/secrets.json"])("var_files cannot name %s", (path) => {
  const files = { ".tftree.hcl": `roots "a" { var_files = ["${path}"] }`, [path]: "{}", ...modules("a") };
  expect(loaderOf(files).loadConfig("/repo/a").diagnostics).toMatchObject([{ code: "invalid-project-setting" }]);
});

test.each([
  ['modules = ["lib/*"]', ["examples/a", "live"]],
  ['modules = ["lib"]\nroots "lib/*/deploy" {}', ["examples/a", "lib/a/deploy", "live"]],
  ['modules = ["lib/**"]\nroots "lib/a" {}', ["examples/a", "lib/a", "live"]],
  ['modules = ["lib/**"]\nroots "**" {}', ["examples/a", "live", "modules/m"]],
  ['exclude = ["examples", "lib/*/deploy"]', ["lib/a", "live"]],
])("%s decides the roots", (project, expected) => {
  const files = modules("examples/a", "lib/a", "lib/a/deploy", "live", "modules/m");
  expect(rootsOf({ ".tftree.hcl": project, ...files })).toEqual(expected);
});

test("the exclude option adds to the file's", () => {
  expect(rootsOf({ ".tftree.hcl": 'exclude = ["a"]', ...modules("a", "b", "c") }, { exclude: ["b"] })).toEqual(["c"]);
});

test("a later rule block wins where its paths fit", () => {
  const text = 'rule "x" { severity = "error" }\nrule "x" {\n  severity = "off"\n  paths = ["legacy/**"]\n}';
  const project = loaderOf({ ".tftree.hcl": text }).project("/repo");
  expect(ruleSeverity(project, "x", "/repo/legacy/a/main.tf")).toBe("off");
  expect(ruleSeverity(project, "x", "/repo/new/main.tf")).toBe("error");
  expect(ruleSeverity(project, "y", "/repo/legacy/main.tf")).toBeUndefined();
});
