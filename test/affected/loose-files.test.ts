import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { changeSince, type GitChange, Workspace } from "../../src/index.js";
import { BACKEND, backend, call, EMPTY } from "../support/code.js";
import { writeTree } from "../support/folders.js";
import { repository } from "../support/git.js";
import { inMemory, local, onDisk, resource, variable } from "./support.js";

/** Commits some files, changes them, and gives what that affects. Undefined removes a file or a folder. */
function afterChange(files, changes) {
  const top = repository(files);
  for (const [name, text] of Object.entries(changes)) {
    if (text === undefined) rmSync(join(top, name), { recursive: true });
    else writeTree(top, { [name]: text });
  }
  const { paths, before } = changeSince("HEAD", top) as GitChange;
  const { roots, deleted } = new Workspace(top, { env: {} }).affected(paths, { before });
  const names = (folders) => folders.map((folder) => relative(top, folder)).join(" ");
  const result = { roots: names(roots.map(({ directory }) => directory)), deleted: names(deleted) };
  const deployments = roots.flatMap((root) => [
    names([root.directory]),
    ...root.deployments,
    ...root.deletedDeployments.map((name) => `-${name}`),
  ]);
  return { ...result, deployments: deployments.join(" ") };
}

describe("a tfvars file", () => {
  const roots = { "net/main.tf": variable("size"), "db/main.tf": variable("tier") };

  test.each([
    ["env/a.tfvars", "size = 1", "net"],
    ["env/a.tfvars.json", '{"size": 1, "tier": 2}', "db net"],
    ["terraform.tfvars", "tier = 1", "db"],
    ["env/a.tfvars", "unknown = 1", ""],
    ["env/a.tfvars", "size = <YOUR SIZE>", "net"],
    ["env/a.tfvars", "\0GITCRYPT\0", "db net"],
    ["db/env/a.tfvars", "size = 1\ntier = 1", "db"],
  ])("%s with %j reaches %j", (path, text, expected) => {
    expect(inMemory({ ...roots, [path]: text })(path)).toBe(expected);
  });

  test.each([
    ["net/example.tfvars", ""],
    ["net/terraform.tfvars.example", ""],
    ["net/envs/prod.tfvars.tpl", ""],
    ["net/launch-template.tfvars", "net"],
    ["net/example.auto.tfvars", "net"],
  ])("that may be only a model, %s, reaches %j", (path, expected) => {
    expect(inMemory({ ...roots, [path]: "size = 1" })(path)).toBe(expected);
  });

  test("that is named like a model counts where it is read or declared", () => {
    const files = {
      "a/main.tf": local('file("x.tfvars.tpl")'),
      "b/main.tf": variable("size"),
      "b/example.tfvars": "size = 1",
    };
    const project = { ".tftree.hcl": 'roots "b" { var_files = ["b/example.tfvars"] }', "a/x.tfvars.tpl": "" };
    expect(inMemory({ ...files, ...project })("a/x.tfvars.tpl", "b/example.tfvars")).toBe("a b");
  });

  test("is reached through its folder", () => {
    expect(inMemory({ ...roots, "env/a.tfvars": "size = 1" })("env")).toBe("net");
  });

  test("that is gone reaches each root with variables, if nothing says what it set", () => {
    expect(inMemory(roots)("env/gone.tfvars")).toBe("db net");
  });

  test("reaches the roots that declare what it set before", () => {
    const files = { ...roots, "db/use.tf": local("var.tier"), "env/a.tfvars": "size = 1" };
    expect(afterChange(files, { "env/a.tfvars": "" }).roots).toBe("net");
    expect(afterChange(files, { "env/a.tfvars": "tier = 1" }).roots).toBe("db net");
    expect(afterChange(files, { env: undefined }).roots).toBe("net");
  });

  test("of a root reaches the roots below it, if it sets what only they declare", () => {
    const files = { ...roots, "main.tf": variable("top"), "env/top.tfvars": "top = 1", "env/net.tfvars": "size = 1" };
    expect(["env/top.tfvars", "env/net.tfvars"].map((path) => inMemory(files)(path))).toEqual([".", ". net"]);
  });

  test("that the project file gives to one root reaches no other", () => {
    const project = 'roots "net" { var_files = ["env/a.tfvars"] }';
    const affected = inMemory({ ...roots, ".tftree.hcl": project, "env/a.tfvars": "size = 1\ntier = 1" });
    expect(affected("env/a.tfvars")).toBe("net");
  });
});

describe("a backend file", () => {
  const roots = { "aws/main.tf": backend("s3"), "az/main.tf": backend("azurerm"), "local/main.tf": BACKEND };

  test.each([
    ["config/prod.tfbackend", 'bucket = "b"', "aws"],
    ["config/prod.tfbackend", 'key = "k"', "aws az"],
    ["config/prod.azurerm.tfbackend", 'key = "k"', "az"],
    ["backend.hcl", 'storage_account_name = "s"', "az"],
    ["backends/prod.conf", 'bucket = "b"', "aws"],
    ["env/prod.backend.tfvars", 'bucket = "b"', "aws"],
    ["env/prod.hcl", 'bucket = "b"\nkey = "k"', "aws"],
    ["az/prod.tfbackend", 'key = "k"', "az"],
    ["env/prod.tfvars", 'bucket = "b"\nkey = "k"', ""],
    ["backend/nginx.conf", "server { listen 80; }", ""],
  ])("%s with %j reaches %j", (path, text, expected) => {
    expect(inMemory({ ...roots, [path]: text })(path)).toBe(expected);
  });
});

describe("a version file", () => {
  const files = { "envs/a/main.tf": EMPTY, "envs/b/main.tf": EMPTY, "envs/b/.terraform-version": "1.9.8" };

  test.each([
    ["envs/.terraform-version", "1.15.5", "envs/a"],
    [".opentofu-version", "1.11.5", "envs/a other"],
    [".tool-versions", "terraform 1.15.5", "envs/a other"],
    [".config/mise.toml", '[tools]\nterraform = "1.15.5"', "envs/a other"],
    [".tool-versions", "nodejs 22.0.0", ""],
    ["docs/.terraform-version", "1.15.5", ""],
  ])("%s with %j reaches %j", (path, text, expected) => {
    expect(inMemory({ ...files, [path]: text })(path)).toBe(expected);
  });

  test("that is shared with other tools matters only for the engines' lines", () => {
    const all = { ...files, ".tool-versions": "nodejs 20.0.0\nterraform 1.15.5\n" };
    expect(afterChange(all, { ".tool-versions": "nodejs 22.0.0\nterraform 1.15.5\n" }).roots).toBe("");
    expect(afterChange(all, { ".tool-versions": "nodejs 20.0.0\n" }).roots).toBe("envs/a");
  });
});

describe("the project file", () => {
  test("adds reads, and takes out changes unless a function reads just that file", () => {
    const affected = inMemory({
      ".tftree.hcl": 'roots "{a,b}" {\n reads = ["ci/**", "*.mk"]\n ignores = ["**/*.txt"]\n}',
      "a/main.tf": local('file("banner.txt")'),
      "b/main.tf": variable("v") + local("file(var.v)"),
    });
    expect(["ci/deep/plan.sh", "all.mk", "a/banner.txt"].map((path) => affected(path))).toEqual(["a b", "a b", "a"]);
    expect(affected("a/notes.txt", "ci/notes.txt")).toBe("");
  });

  test("reaches the roots whose settings it changes", () => {
    const files = { "a/main.tf": EMPTY, "b/main.tf": EMPTY, ".tftree.hcl": "" };
    expect(afterChange(files, { ".tftree.hcl": 'roots "a" { workspaces = ["x"] }' }).roots).toBe("a");
    expect(afterChange(files, { ".tftree.hcl": 'rule "unpinned-module" { severity = "off" }' }).roots).toBe("");
    expect(inMemory(files)(".tftree.hcl")).toBe("a b other");
  });
});

test("a deleted root is told from a deleted module", () => {
  const files = { "a/main.tf": call("../m"), "b/main.tf": call("../n"), "m/main.tf": EMPTY, "n/main.tf": EMPTY };
  expect(afterChange(files, { a: undefined, m: undefined, n: undefined })).toMatchObject({ roots: "b", deleted: "a" });
});

describe("a Terragrunt unit", () => {
  const unit = (body) => `include "root" { path = find_in_parent_folders("root.hcl") }\n${body}`;
  const source = (more = "") => `terraform {\n source = "../../modules//app"\n${more}\n}\n`;
  const varFile =
    'extra_arguments "v" {\n commands = ["plan"]\n required_var_files = ["${get_repo_root()}/a.tfvars"]\n}';
  const files = {
    "root.hcl": "",
    "a.tfvars": 'name = "a"',
    "sizes.yaml": "a: 1",
    "live/a/terragrunt.hcl": unit(`${source(varFile)}inputs = { size = file("../../sizes.yaml") }`),
    "live/a/extra.tf": call("./own", "own"),
    "live/a/own/main.tf": EMPTY,
    "live/b/terragrunt.hcl": unit(`${source()}inputs = { name = "b", code = "\${get_repo_root()}/src" }`),
    "live/b/inner/terragrunt.hcl": "",
    "live/b/inner/main.tf": EMPTY,
    "live/remote/terragrunt.hcl": unit(
      'terraform { source = "tfr:///acme/f/aws?version=1.0.0" }\ninputs = { code = "${get_repo_root()}/lambda" }',
    ),
    "modules/app/main.tf":
      variable("name") +
      variable("code", 'default = ""') +
      call("../inner") +
      resource('x = var.code\n y = file("${path.module}/../data/${var.name}.json")'),
    "modules/inner/main.tf": EMPTY,
  };

  test.each([
    ["root.hcl", "live/a live/b live/remote"],
    ["modules/app/main.tf", "live/a live/b"],
    ["modules/inner/main.tf", "live/a live/b"],
    ["modules/data/b.json", "live/b"],
    ["a.tfvars", "live/a"],
    ["sizes.yaml", "live/a"],
    ["live/a/own/main.tf", "live/a"],
    ["live/b/inner/terragrunt.hcl", "live/b/inner"],
    ["src/x", "live/b"],
    ["lambda/x", "live/remote"],
    [".terragrunt-version", "live/a live/b live/b/inner live/remote"],
    ["modules/unused/main.tf", ""],
    ["live/a/README.md", ""],
    ["README.md", ""],
  ])("%s reaches %j", (path, expected) => {
    expect(inMemory(files)(path)).toBe(expected);
  });

  const generate = (contents) => `generate "g" {\n path = "g.tf"\n if_exists = "overwrite"\n contents = ${contents}\n}`;

  test.each([
    ["a source that is missing", 'terraform { source = "../../gone" }', "gone/main.tf"],
    ["a file that is missing", generate('file("../../gone.txt")'), "gone.txt"],
    ["a file that it tries in vain", 'inputs = try(yamldecode(file(find_in_parent_folders("x.yaml"))), {})', "x.yaml"],
  ])("with %s depends on that alone", (_, text, read) => {
    const affected = inMemory({ "live/a/terragrunt.hcl": text, "live/a/main.tf": EMPTY });
    expect([affected(read), affected("README.md")]).toEqual(["live/a", ""]);
  });

  test("whose text a program writes depends on the files above it, up to that block", () => {
    const affected = inMemory({
      "live/root.hcl": generate('run_cmd("./providers.py")'),
      "live/eu/a/terragrunt.hcl": unit(""),
      "live/eu/a/main.tf": EMPTY,
    });
    const changes = ["live/eu/account.json", "live/providers.py", "live/us/account.json", "README.md"];
    expect(changes.map((path) => affected(path))).toEqual(["live/eu/a", "live/eu/a", "", ""]);
  });

  test.each([
    ["an unknown source", 'terraform { source = run_cmd("where") }'],
    ["an unknown path", 'inputs = { x = file(run_cmd("where")) }'],
    ["a syntax error", 'inputs = { x = file("../../x" }'],
    ["a block that tftree does not know", "future {}"],
  ])("with %s is listed for any change", (_, text) => {
    const { roots } = inMemory({ "live/a/terragrunt.hcl": text, "live/a/main.tf": EMPTY }).result("README.md");
    expect(roots).toMatchObject([{ directory: "/r/live/a", diagnostics: [{ code: "unknown-path" }] }]);
  });

  test("that is deleted is reported", () => {
    expect(afterChange(files, { "live/remote": undefined })).toMatchObject({ roots: "", deleted: "live/remote" });
  });
});

describe("the deployments that a change reaches", () => {
  const rule = 'validation {\n condition = abs(var.spare) < 5\n error_message = "Too many."\n}';
  const main = `${BACKEND}${variable("size")}${variable("spare", `type = number\ndefault = 0\n${rule}`)}${local("var.size")}`;
  const files = { "app/main.tf": main, "app/dev.tfvars": "size = 1", "app/prod.tfvars": "size = { a = 1, b = 2 }" };

  test.each([
    [{ "app/dev.tfvars": "size = 2" }, "app dev"],
    [{ "app/main.tf": `${main}\n` }, "app dev prod"],
    [{ "app/prod.tfvars": "# Tidied.\nsize = {\n  b = 2.0\n  a = 1\n}\n" }, ""],
    [{ "app/dev.tfvars": "size = 1\nspare = 1" }, ""],
    [{ "app/dev.tfvars": 'size = 1\nspare = "x"' }, "app dev"],
    [{ "app/dev.tfvars": "size = 1\nspare = 9" }, "app dev"],
    [{ "app/dev.tfvars": "size = 1\nslip = 1" }, "app dev"],
    [{ "app/dev.tfvars": "size = (" }, "app dev"],
    [{ "app/qa.tfvars": "size = 1" }, "app qa"],
    [{ "app/common.tfvars": "size = 5" }, "app dev prod"],
    [{ "app/terraform.tfvars": "size = 5" }, ""],
    [{ "app/dev.tfvars": undefined }, "app -dev"],
    [{ "app/backends/prod.hcl": 'path = "x"' }, "app prod"],
    [{ ".tftree.hcl": 'roots "app" { deployments = ["dev"] }' }, "app dev"],
  ])("%j reaches %j", (changes, expected) => {
    expect(afterChange(files, changes).deployments).toBe(expected);
  });

  test("one that is no longer declared is deleted", () => {
    const project = (names) => ({ ".tftree.hcl": `roots "app" { workspaces = ${JSON.stringify(names)} }` });
    expect(afterChange({ ...files, ...project(["dev", "prod"]) }, project(["prod"])).deployments).toBe("app -dev");
  });

  test("a file that one deployment's value names reaches that one", () => {
    const reader = variable("stage") + local('file("../conf/${var.stage}.yaml")');
    const { result } = inMemory({
      "app/main.tf": reader,
      "app/dev.tfvars": 'stage = "d"',
      "app/prod.tfvars": 'stage = "p"',
    });
    expect(result("conf/p.yaml").roots).toMatchObject([{ deployments: ["prod"] }]);
  });

  test("a file that one deployment's link leads to reaches that one", () => {
    const { result } = onDisk({
      ...files,
      "app/qa.tfvars": { link: "../shared/x.tfvars" },
      "shared/x.tfvars": "size = 1",
    });
    expect(result("shared/x.tfvars").roots).toMatchObject([{ deployments: ["qa"] }]);
  });

  test("a tfvars file that a function reads reaches them all", () => {
    const { result } = inMemory({ ...files, "app/read.tf": 'output "o" { value = file("dev.tfvars") }' });
    expect(result("app/dev.tfvars").roots).toMatchObject([{ deployments: ["dev", "prod"] }]);
  });

  test.each(['exclude = ["new.tfvars"]', 'roots "app" { ignores = ["app/new.tfvars"] }'])(
    "%s silences a file",
    (project) => {
      const affected = inMemory({ ...files, "app/new.tfvars": 'size = <"../x">', ".tftree.hcl": project });
      expect([affected("README.md"), affected("app/new.tfvars")]).toEqual(["", ""]);
    },
  );
});

test.each([
  ["conf/dev.yaml", "app dev"],
  ["conf/all.yaml", "app dev prod"],
])("`reads` makes %s reach %s", (path, expected) => {
  const project =
    'roots "app" {\ndeployments = ["dev", "prod"]\nreads = ["conf/${deployment}.yaml", "conf/all.yaml"]\n}';
  const files = { ".tftree.hcl": project, "app/main.tf": BACKEND, [path]: "a" };
  expect(afterChange(files, { [path]: "b" }).deployments).toBe(expected);
});
