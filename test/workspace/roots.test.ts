import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MemoryFileSystem, Workspace } from "../../src/index.js";
import { diskFileSystem } from "../../src/load/files/file-system.js";
import { BACKEND, call, EMPTY, testRun } from "../support/code.js";
import { tempTree, writeTree } from "../support/folders.js";
import { commitAll, git } from "../support/git.js";
import { names, workspaceOf } from "./support.js";

const modules = (...folders) => Object.fromEntries(folders.map((folder) => [`${folder}/main.tf`, EMPTY]));

function found(files, { start = ".", ...options } = {}) {
  const top = tempTree(files);
  return names(top, new Workspace(join(top, start), options).folders());
}

/** The disk, with a record of what was asked of it. */
function spy() {
  const asked = { listed: [], read: [] };
  const fileSystem = {
    ...diskFileSystem,
    readDirectory: (path) => asked.listed.push(path) && diskFileSystem.readDirectory(path),
    readFile: (path, most) => asked.read.push(path) && diskFileSystem.readFile(path, most),
  };
  return { asked, fileSystem };
}

describe("the search", () => {
  test("finds each kind of configuration file, also in hidden and oddly named folders", () => {
    const odd = [".github/infra", "a [1] (b) {c,d} !*", "back\\slash", "line\nbreak", "модуль"];
    const others = { "j/x.tf.json": "{}", "o/x.tofu": "", "no/.hidden.tf": "", "no/x.tfvars": "", "no/d.tf/x": "" };
    expect(found({ ...modules(...odd), ...others })).toEqual([...odd, "j", "o"].sort());
  });

  test("never enters a skipped folder, and lists no folder twice", () => {
    const skipped = [".terraform", ".git", "node_modules", ".terragrunt-cache", "ignored", "excluded"];
    const top = tempTree({ ...modules("a", ...skipped.map((name) => `a/${name}/m`)), "a/.gitignore": "ignored/" });
    const { asked, fileSystem } = spy();
    expect(names(top, new Workspace(top, { fileSystem, exclude: ["excluded"] }).roots())).toEqual(["a"]);
    expect(
      names(
        top,
        asked.listed.filter((path) => path.startsWith(top)),
      ),
    ).toEqual([".", "a"]);
  });

  test("agrees with Git on nested rules, negation, private rules and tracked files", () => {
    const top = tempTree({
      ...modules("a/build", "b/build/deep", "b/build/tmp", "c/keep", "c/drop", "d", "e/forced", "e/not", "private"),
      ...modules("Tmp", "sub/top-only", "top-only"),
      "generated/x.gen.tf": "",
      ".gitignore": "\uFEFFbuild/\r\ntmp\r\nc/*\r\n!c/keep\r\n*.gen.tf\r\ne/\r\n/top-only",
      "b/.gitignore": "!build/",
      "e/.gitignore": "!not",
      ".git/info/exclude": "private\n",
    });
    git(top, "init", "-q");
    git(top, "add", "-f", "e/forced");
    const byGit = git(top, "ls-files", "-co", "--exclude-standard", "*.tf").trim().split("\n");
    const expected = byGit.map((path) => path.replace("/main.tf", "")).sort();
    expect(expected).toEqual(["Tmp", "b/build/deep", "c/keep", "d", "e/forced", "sub/top-only"]);
    expect(names(top, new Workspace(top).folders())).toEqual(expected);
    expect(names(top, new Workspace(join(top, "c")).folders())).toEqual(["c/keep"]);
  });

  test("agrees with Git on random rules", () => {
    const words = ["a", "ab", "b", "b c"];
    const folders = words.flatMap((first) => [first, ...words.map((second) => `${first}/${second}`)]);
    const top = tempTree(modules(...folders));
    git(top, "init", "-q");
    const part = fc.constantFrom(...words, "*", "**", "a*", "?b", "[ab]", "\\a", "*.tf");
    const rule = fc
      .tuple(
        fc.constantFrom("", "", "!", "/", "#"),
        fc.array(part, { minLength: 1, maxLength: 3 }),
        fc.constantFrom("", "/", " "),
      )
      .map(([start, parts, end]) => start + parts.join("/") + end);
    const property = fc.property(fc.array(rule, { maxLength: 5 }), (rules) => {
      writeTree(top, { ".gitignore": rules.join("\n") });
      const byGit = git(top, "ls-files", "-o", "--exclude-standard", "*.tf").split("\n").filter(Boolean);
      expect(names(top, new Workspace(top).folders())).toEqual(byGit.map(dirname).sort());
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("is incomplete if Git cannot say whether an ignored folder is tracked", () => {
    const top = commitAll(tempTree({ ...modules("a", "env/b") }));
    writeTree(top, { ".gitignore": "env/", ".git/index": "damaged" });
    expect(new Workspace(top)).toMatchObject({ complete: false, diagnostics: [{ code: "unsearched-folder" }] });
  });

  test("searches an ignored folder that is asked for, and a nested repository by its own rules", () => {
    const files = { ...modules("out/a", "inner/out"), ".git/HEAD": "", "inner/.git/HEAD": "", ".gitignore": "out" };
    expect(found(files, { start: "out" })).toEqual(["out/a"]);
    expect(found(files)).toEqual(["inner/out"]);
  });

  test("reads the private rules of a linked working tree", () => {
    const top = commitAll(tempTree({ ...modules("a"), ".git/info/exclude": "b\n" }));
    const other = tempTree();
    git(top, "worktree", "add", "-q", other);
    const workspace = new Workspace(other);
    workspace.setText(join(other, "b/main.tf"), EMPTY);
    expect(names(other, workspace.folders())).toEqual(["a"]);
  });

  test.each([
    ["examples", ["envs/dev", "envs/prod"]],
    ["examples/**", ["envs/dev", "envs/examples", "envs/prod"]],
    ["./examples/", ["envs/dev", "envs/examples", "envs/prod"]],
    ["**/examples/**", ["envs/dev", "envs/prod"]],
    ["envs/{dev,prod}", ["envs/examples", "examples", "examples/a"]],
    ["envs/*", ["examples", "examples/a"]],
  ])("excludes %s", (glob, expected) => {
    const files = modules("envs/dev", "envs/examples", "envs/prod", "examples", "examples/a");
    expect(found(files, { exclude: [glob] })).toEqual(expected);
  });

  test("follows links out of the folder once, and survives loops", () => {
    const files = {
      ...modules("live/a", "stacks/b", "unrelated"),
      "live/again": { link: "a" },
      "live/b": { link: "../stacks/b" },
      "live/c": { link: "../stacks/b" },
      "live/a/up": { link: "../.." },
      "stacks/b/back": { link: "../../live" },
      "live/self": { link: "self" },
      "live/dead": { link: "nowhere" },
    };
    expect(found(files, { start: "live" })).toEqual(["live/a", "stacks/b"]);
  });

  test("does not follow a link out of the repository", () => {
    const files = { ...modules("repo/a", "outside"), "repo/.git/HEAD": "", "repo/b": { link: "../outside" } };
    expect(found(files, { start: "repo" })).toEqual(["repo/a"]);
  });

  test("says which folder it could not read", () => {
    const top = tempTree(modules("a", "locked"));
    const readDirectory = (path) => {
      if (path.endsWith("locked")) throw Object.assign(new Error(), { code: "EACCES" });
      return diskFileSystem.readDirectory(path);
    };
    const workspace = new Workspace(top, { fileSystem: { ...diskFileSystem, readDirectory } });
    expect(names(top, workspace.folders())).toEqual(["a"]);
    expect(workspace.diagnostics.map(({ code }) => code)).toEqual(["unsearched-folder"]);
  });

  test("works on a tree in memory", () => {
    const fileSystem = new MemoryFileSystem({ "/r/a/main.tf": call("../m"), "/r/m/main.tf": EMPTY });
    expect(new Workspace("/r", { fileSystem }).roots()).toMatchObject([{ directory: "/r/a", reason: "not-called" }]);
  });
});

describe("roots", () => {
  function survey(files, options = {}) {
    const top = tempTree(files);
    const workspace = new Workspace(top, options);
    const roots = workspace.roots().map((root) => `${names(top, [root])} ${root.reason}`);
    return { roots, entries: names(top, workspace.entryPoints()) };
  }

  test("are the folders that nothing calls, or that keep a state", () => {
    const { roots } = survey({
      "app/main.tf": ["plain", "backend", "cloud", "stray"].map((name) => call(`../${name}`, name)).join(""),
      "backend/main.tf": BACKEND,
      "cloud/main.tf": "terraform {\n  cloud {}\n}\n",
      "locked/.terraform.lock.hcl": "",
      "stray/.terraform.lock.hcl": "",
      ...modules("locked", "plain", "stray"),
    });
    expect(roots).toEqual(["app not-called", "backend backend", "cloud cloud", "locked lock-file"]);
  });

  const PROVIDER = 'provider "aws" { region = "a" }\n';
  const ALIASES = "terraform {\n  required_providers {\n    aws = { configuration_aliases = [aws.b] }\n  }\n}\n";

  test.each([
    ["a provider and automatic variables", { "main.tf": PROVIDER, "a.auto.tfvars": "" }, "provider-and-variables"],
    ["a provider and a state", { "main.tf": PROVIDER, "terraform.tfstate": "" }, "provider-and-state"],
    ["a provider alone", { "main.tf": PROVIDER, "example.tfvars": "" }, undefined],
    ["an empty provider block", { "main.tf": 'provider "aws" {}', "terraform.tfvars": "" }, undefined],
    ["a lock file", { "main.tf": EMPTY, ".terraform.lock.hcl": "" }, undefined],
  ])("a folder that is called, or lies under modules, with %s", (_, files, reason) => {
    const at = (folder) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
    const { roots } = survey({ ...at("lib"), ...at("x/modules/deep/m"), "example/main.tf": call("../lib") });
    const deployed = reason ? [`lib ${reason}`, `x/modules/deep/m ${reason}`] : [];
    expect(roots).toEqual(["example not-called", ...deployed]);
  });

  test("leave out a module that needs a configuration from its caller, which is still loaded for a linter", () => {
    const own = `${ALIASES}provider "aws" { alias = "b" }`;
    expect(survey({ "lib/main.tf": ALIASES, "own/main.tf": own, ...modules("modules/spare") })).toEqual({
      roots: ["own not-called"],
      entries: ["lib", "modules/spare", "own"],
    });
  });

  test("do not depend on the folders above the repository", () => {
    const top = tempTree({ "modules/repo/.git/HEAD": "", ...modules("modules/repo/a") });
    expect(names(top, new Workspace(join(top, "modules/repo")).roots())).toEqual(["modules/repo/a"]);
  });

  test.each([
    ["are all linked", { "base/a.tf": BACKEND }, false],
    [
      "are linked with their variables",
      { "base/a.tf": EMPTY, "base/v.tfvars": "", "prod/v.tfvars": { link: "../base/v.tfvars" } },
      false,
    ],
    [
      "have calls that work only where they are linked",
      { "base/a.tf": call("./inner"), "base/spare.tf": EMPTY },
      false,
    ],
    ["have variables of their own", { "base/a.tf": BACKEND, "base/terraform.tfvars": "" }, true],
    ["are shared only in part", { "base/a.tf": EMPTY, "base/own.tf": EMPTY }, true],
  ])("with a folder whose files %s", (_, files, isRoot) => {
    const { roots, entries } = survey({ ...files, "prod/a.tf": { link: "../base/a.tf" }, "prod/main.tf": EMPTY });
    expect(roots.some((root) => root.startsWith("base "))).toBe(isRoot);
    expect(entries).toEqual(isRoot ? ["base", "prod"] : ["prod"]);
  });

  test("take in Stacks and units, but not what those are made of", () => {
    const found = survey({
      "stack/a.tfcomponent.hcl": 'component "a" { source = "../component" }\nstack "b" { source = "../embedded" }',
      "embedded/a.tfcomponent.hcl": "",
      "live/terragrunt.hcl": 'terraform { source = "..//source" }',
      "source/main.tf": BACKEND + call("../inner"),
      ...modules("component", "inner"),
    });
    expect(found).toEqual({ roots: ["live terragrunt", "stack stack"], entries: ["live", "stack"] });
  });

  test("leave out modules that are called through a link, JSON, an override or a computed source", () => {
    const { roots, entries } = survey({
      "app/main.tofu": `variable "v" {}\n${call("../alias")}${call("../${var.v}", "b")}${call("../old", "c")}`,
      "app/override.tf": call("../new", "c"),
      "app/more.tf.json": '{"module": {"d": {"source": "../json"}}}',
      "app/terraform.tfvars": 'v = "computed"',
      alias: { link: "linked" },
      ...modules("linked", "computed", "json", "old", "new"),
    });
    expect(roots).toEqual(["app not-called", "old not-called"]);
    expect(entries).toEqual(["app", "old"]);
  });

  test.each([true, false])("leave out the helpers of tests, with tests: %s", (tests) => {
    const files = {
      "app/main.tf": call("../lib"),
      "app/tests/a.tftest.hcl": testRun("./tests/wrapper"),
      "app/tests/wrapper/main.tf": call("../.."),
      "lib/a.tftest.hcl": testRun("./setup"),
      ...modules("lib", "lib/setup"),
    };
    expect(survey(files, { tests })).toEqual({
      roots: ["app not-called"],
      entries: tests ? ["app", "lib"] : ["app", "app/tests/wrapper", "lib/setup"],
    });
  });

  test("are not all that a linter has to load", () => {
    const files = { "a/main.tf": call("../b"), "b/main.tf": call("../a") + call("../c", "c"), ...modules("c") };
    expect(survey({ ...files, "self/main.tf": call("./") })).toEqual({
      roots: ["self not-called"],
      entries: ["a", "self"],
    });
  });

  test("share one reading of each file", () => {
    const top = tempTree({ "y/main.tofu": call("../m"), "z/main.tofu": call("../m"), ...modules("m") });
    const { asked, fileSystem } = spy();
    const [first, second] = new Workspace(top, { fileSystem }).loadRoots();
    expect(first.config.children.get("child").module).toBe(second.config.children.get("child").module);
    expect(names(top, asked.read).sort()).toEqual(["m/main.tf", "y/main.tofu", "z/main.tofu"]);
  });
});

test("the module of a Stack's removed component is no root", () => {
  const workspace = workspaceOf({
    "s/main.tfcomponent.hcl": 'removed {\n  from   = component.old\n  source = "./old"\n}\n',
    "s/old/main.tf": EMPTY,
  });
  expect(names("/repo", workspace.roots())).toEqual(["s"]);
  expect(workspace.loadRoots()[0].valid).toBe(true);
});

test("a module that only one deployment's computed source names is no root", () => {
  const workspace = workspaceOf({
    "app/main.tofu": `${BACKEND}variable "kind" { default = "a" }\n${call("../${var.kind}")}`,
    "app/envs/dev.tfvars": 'kind = "a"',
    "app/envs/prod.tfvars": 'kind = "b"',
    "a/main.tf": EMPTY,
    "b/main.tf": EMPTY,
  });
  expect(names("/repo", workspace.roots())).toEqual(["app"]);
  expect(names("/repo", workspace.affected(["/repo/b/main.tf"]).roots)).toEqual(["app"]);
});
