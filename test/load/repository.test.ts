import { chmodSync, cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { standardFunctions } from "../../src/config/scope/tree.js";
import { check, formatCheck, instancesOf, Loader, loadConfig } from "../../src/index.js";
import { changeSince } from "../../src/load/repository/index.js";
import { BACKEND, call } from "../support/code.js";
import { tempTree } from "../support/folders.js";
import { commitAll, git } from "../support/git.js";
import { tftree } from "../support/programs.js";

const SECRET = "SEKRET";
const SHOW = 'variable "token" { default = "" }\nresource "terraform_data" "a" { input = var.token }\n';
const showing = (expression) => `resource "terraform_data" "a" { input = ${expression} }\n`;
const failing = (message) =>
  `variable "x" {\n  default = 1\n  validation {\n    condition = var.x == 2\n    error_message = ${message}\n  }\n}\n`;

/** A repository at `repo` with `tracked` committed, and then `others` written in or beside it. */
function checkout(tracked, others = {}) {
  const top = tempTree(Object.fromEntries(Object.entries(tracked).map(([name, text]) => [`repo/${name}`, text])));
  const repo = commitAll(join(top, "repo"));
  git(repo, "config", "http.extraheader", SECRET);
  for (const [name, text] of Object.entries<string>(others)) {
    mkdirSync(dirname(join(repo, name)), { recursive: true });
    writeFileSync(join(repo, name), text);
  }
  return repo;
}

describe("what the repository does not hold", () => {
  const JSON_VALUES = `{"token": "${SECRET}"}`;
  const OTHERS = {
    "../outside/note": SECRET,
    "../outside/c.json": JSON_VALUES,
    "../outside/a.auto.tfvars": `token = "${SECRET}"`,
    "../outside/main.tf": `${showing('file("note")')}${SHOW.replace('"a"', '"b"')}`,
    "../other/values.tf": showing(`"${SECRET}"`),
    "../other/in.hcl": `inputs = { token = "${SECRET}" }`,
    ".env": `token = "${SECRET}"`,
    "creds.json": JSON_VALUES,
    "app/.terraform/terraform.tfstate": SECRET,
    "app/.terraform/modules/modules.json": `{"Modules": [], "x": "${SECRET}"}`,
  };
  const unit = (text) => ({ "app/terragrunt.hcl": text, "app/main.tf": SHOW });

  test.each([
    ["an untracked file", { "app/main.tf": showing('file("../.env")') }],
    ["an untracked template", { "app/main.tf": showing('templatefile("../.env", {})') }],
    ["the backend's settings", { "app/main.tf": showing('file(".terraform/terraform.tfstate")') }],
    ["the installed sources", { "app/main.tf": showing('file(".terraform/modules/modules.json")') }],
    ["a file behind a link", { "app/main.tf": showing('file("l")'), "app/l": { link: "../.env" } }],
    [
      "variables linked from outside",
      { "app/main.tf": SHOW, "app/a.auto.tfvars.json": { link: "../../outside/c.json" } },
    ],
    [
      "a tfvars file linked from outside",
      { "app/main.tf": SHOW, "app/terraform.tfvars": { link: "../../outside/a.auto.tfvars" } },
    ],
    [
      "an untracked file linked as variables",
      { "app/main.tf": SHOW, "app/a.auto.tfvars.json": { link: "../creds.json" } },
    ],
    [
      "an untracked file named as variables",
      { "app/main.tf": SHOW, ".tftree.hcl": 'roots "app" { var_files = [".env"] }' },
    ],
    ["code linked from outside", { "app/main.tf": "", "app/x.tf": { link: "../../other/values.tf" } }],
    [
      "a workspace linked to a secret",
      { "app/main.tf": showing("terraform.workspace"), "app/.terraform/environment": { link: "../../.env" } },
    ],
    ["a unit's source outside", { "app/terragrunt.hcl": 'terraform { source = "../../outside" }' }],
    [
      "a unit's source in .git",
      { "app/terragrunt.hcl": 'terraform { source = "../.git" }', "app/main.tf": showing('file("config")') },
    ],
    ["a unit's input", unit('inputs = { token = file("../.env") }')],
    ["a unit's tfvars function", unit('inputs = jsondecode(read_tfvars_file("../.env"))')],
    ["a unit's include outside", unit('include "a" { path = "../../other/in.hcl" }')],
    [
      "a unit's variable file",
      unit(
        'terraform {\n  extra_arguments "a" {\n    commands = ["plan"]\n    required_var_files = ["${get_terragrunt_dir()}/../creds.json"]\n  }\n}',
      ),
    ],
  ])("is not printed: %s", async (_, files) => {
    const { stdout, stderr } = await tftree(["resources", "app", "--json"], { cwd: checkout(files, OTHERS) });
    expect(JSON.parse(stdout).root).toBe("app");
    expect(stdout + stderr).not.toContain(SECRET);
  });

  const inputOf = (folder, options?) => instancesOf(loadConfig(folder, options)).resources()[0].value("input").value;

  test.each([
    ["a module outside", { "app/main.tf": call("../../m") }, { "../m/main.tf": showing('"yes"') }],
    ["an untracked tfvars file", { "app/main.tf": SHOW }, { "app/terraform.tfvars": 'token = "yes"' }],
    [
      "a link to one",
      { "app/main.tf": SHOW, "app/a.auto.tfvars": { link: "../s.tfvars" } },
      { "s.tfvars": 'token = "yes"' },
    ],
    ["a link to any tracked file", { "app/main.tf": { link: "../x.txt" }, "x.txt": showing('"yes"') }, {}],
    [
      "a file of an installed module",
      { "app/main.tf": showing('file(".terraform/modules/m/x")') },
      { "app/.terraform/modules/m/x": "yes" },
    ],
  ])("does not keep out %s", (_, tracked, others) => {
    expect(inputOf(join(checkout(tracked, others), "app"))).toBe("yes");
  });

  test.each(["a.auto.tfvars", ".terraform.lock.hcl", ".tftree.hcl", ".terraform-version", "terraform.tfstate", "x.tf"])(
    "a withheld %s makes a check incomplete, and is no error",
    (name) => {
      const { diagnostics, complete } = check(
        checkout({ "main.tf": "", [name]: { link: ".env" } }, { ".env": SECRET }),
      );
      expect([diagnostics.map(({ code }) => code), complete]).toEqual([["withheld-file"], false]);
    },
  );

  test.each(["data", "../../data"])("does not keep out a file of a module in the TF_DATA_DIR %s", (TF_DATA_DIR) => {
    const path = `${TF_DATA_DIR}/modules/m/x`;
    const app = join(checkout({ "app/main.tf": showing(`file("${path}")`) }, { [`app/${path}`]: "yes" }), "app");
    for (const env of [{ TF_DATA_DIR }, { TF_DATA_DIR: join(app, TF_DATA_DIR) }])
      expect(inputOf(app, { env })).toBe("yes");
  });

  test("is read once it has been added", () => {
    const repo = checkout({ "main.tf": showing('file("new")') }, { new: "yes" });
    const loader = new Loader();
    const input = () => instancesOf(loader.loadConfig(repo)).resources()[0].value("input").value;
    expect(input()).toBeUndefined();
    git(repo, "add", "-N", "new");
    loader.invalidate(join(repo, "new"));
    expect(input()).toBe("yes");
  });

  test("a withheld file makes its variables unknown, and is no error", () => {
    const repo = checkout({ "main.tf": SHOW, "a.auto.tfvars.json": { link: "creds.json" } }, OTHERS);
    expect(check(repo).diagnostics.map(({ code, severity }) => [code, severity])).toContainEqual([
      "withheld-file",
      "warning",
    ]);
    expect(inputOf(repo)).toBeUndefined();
  });
});

describe("no diagnostic quotes", () => {
  const printed = (folder, env = {}) => {
    const result = check(folder, { env });
    const instances = instancesOf(loadConfig(folder, { env }));
    for (const resource of instances.resources()) resource.values();
    expect(result.valid).toBe(false);
    return formatCheck(result, "text") + JSON.stringify([result.diagnostics, instances.diagnostics()]);
  };
  const USES = [
    "tonumber(S)",
    "tonumber(upper(nonsensitive(S)))",
    "{ a = 1 }[S]",
    '{ (S) = 1 }["SEKRE"]',
    "{ for n in [1, 2] : S => n }",
    'regex("(${S}", "a")',
    "jsondecode(S)",
    'yamldecode("a: *${S}")',
    "file(S)",
    "cidrhost(S, 1)",
    "lookup({}, S)",
    'timeadd(S, "1h")',
    "tomap({ (S) = [], b = 1 })",
    "templatestring(local.template, {})",
    "templatestring(local.broken, {})",
  ];
  const LOCALS = 'locals {\n  template = "$${${S}}"\n  broken = "$${1 ${S}}"\n}\n';
  const rootUsing = (use, name) => `${BACKEND}${showing(use)}${LOCALS}`.replace(/\bS\b/g, name);

  test.each(USES)("TF_VAR_*, a tfvars file or an untracked file through %s", (use) => {
    const main = `variable "s" {}\n${rootUsing(use, "var.s")}`;
    const texts = [
      printed(tempTree({ "main.tf": main }), { TF_VAR_s: SECRET }),
      printed(tempTree({ "main.tf": main, "terraform.tfvars": `s = "${SECRET}"` })),
      printed(checkout({ "main.tf": rootUsing(use, "local.s") }, { "s.tf": `locals { s = "${SECRET}" }` })),
    ];
    for (const text of texts) expect(text.toUpperCase()).not.toContain(SECRET);
  });

  test("TF_VAR_* through any function", () => {
    const names = [...standardFunctions({ engine: "terraform" }).keys()];
    const lists = ["S", "S, S", "S, 1", "[S], S", "{ (S) = S }, S", "S, S, S", "S, 1, 1"];
    const calls = names.flatMap((name) => lists.map((list) => `${name}(${list.replaceAll("S", "var.s")})`));
    const main = `${BACKEND}variable "s" {}\nlocals {\n${calls.map((text, index) => `l${index} = ${text}\n`).join("")}}\n`;
    expect(printed(tempTree({ "main.tf": main }), { TF_VAR_s: SECRET })).not.toContain(SECRET);
  });

  test.each([
    ["a message", { "main.tf": BACKEND + failing('file(".env")') }, { ".env": SECRET }],
    ["a line", { "main.tf": "locals { a = 1 }" }, { "s.tf": `locals { a = "${SECRET}" }` }],
    ["a syntax error", { "main.tf": "" }, { "s.tf": `locals { a = 1 ${SECRET} }` }],
    ["a constant", { "main.tf": BACKEND }, { "s.tf": `locals { a = tonumber("${SECRET}") }` }],
    ["a module outside", { "main.tf": call("../m") }, { "../m/main.tf": `locals { a = "${SECRET}" + var.b }` }],
    [
      "a key",
      { "main.tf": `${BACKEND}variable "m" { type = map(number) }`, "terraform.tfvars": `m = { ${SECRET} = "a" }` },
      {},
    ],
  ])("untracked text in %s", (_, tracked, others) => {
    expect(printed(checkout(tracked, others))).not.toContain(SECRET);
  });

  test.each(["./${var.s}", "git::https://example.com/${var.s}", "${var.s}"])("TF_VAR_* in the source %s", (source) => {
    const result = check(tempTree({ "main.tofu": `variable "s" {}\n${call(source)}` }), { env: { TF_VAR_s: SECRET } });
    expect(result.complete).toBe(false);
    expect(formatCheck(result)).not.toContain(SECRET);
  });

  test("but it names variables, and quotes what the tracked code holds", () => {
    const main = `${BACKEND}variable "o" { type = object({ size = number }) }\nlocals { a = { name = 1 }.nmae }`;
    const text = printed(checkout({ "main.tf": main, "terraform.tfvars": `o = { size = "${SECRET}" }\noo = 1` }));
    for (const part of ['no variable "oo"', '"size"', 'Did you mean "name"?']) expect(text).toContain(part);
    expect(text).not.toContain(SECRET);
  });
});

describe("Git", () => {
  /** Commits, in `folder`, the files that make Git take it for a repository whose filter leaves a mark. */
  function posing(folder) {
    const inner = commitAll(tempTree({ "main.tf": BACKEND, ".gitattributes": "main.tf filter=x" }));
    const repo = checkout({ README: "" });
    const mark = join(dirname(repo), "ran");
    for (const name of ["main.tf", ".gitattributes"]) cpSync(join(inner, name), join(repo, folder, name));
    for (const name of ["HEAD", "index", "objects", "refs"])
      cpSync(join(inner, ".git", name), join(repo, folder, name), { recursive: true });
    writeFileSync(
      join(repo, folder, "config"),
      `[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\n[filter "x"]\nclean = "touch ${mark}; cat"\n`,
    );
    return { repo: commitAll(repo), mark };
  }

  test.each(["app", "."])("takes no tracked folder for a repository: %s", async (folder) => {
    const { repo, mark } = posing(folder);
    const { stdout } = await tftree(["affected", "--since", "HEAD~1"], { cwd: join(repo, folder) });
    expect([stdout, existsSync(mark)]).toEqual([".\n", false]);
  });

  test("clones no tracked folder", async () => {
    const { repo } = posing("app");
    writeFileSync(join(repo, "main.tf"), call(`git::file://${repo}/app`));
    const { status, stderr } = await tftree(["get"], { cwd: repo });
    expect([status, stderr]).toEqual([1, expect.stringContaining("is a folder of tracked files")]);
  });

  test("compares the repository around a submodule, unless it is run inside that", async () => {
    const cwd = checkout({ "z/main.tf": BACKEND });
    git(cwd, "submodule", "-q", "add", commitAll(tempTree({ "main.tf": BACKEND })), "a");
    commitAll(cwd);
    writeFileSync(join(cwd, "z/main.tf"), `${BACKEND}output "o" { value = var.nope }`);
    for (const folders of [["-r"], ["a", "z"]])
      expect((await tftree(["check", ...folders, "--since", "HEAD"], { cwd })).status).toBe(1);
    expect((await tftree(["check", "--since", "HEAD~1"], { cwd: join(cwd, "a") })).stderr).toContain("no commit");
  });

  test("is not asked about two repositories at once", () => {
    expect(changeSince("HEAD", [checkout({ a: "" }), checkout({ a: "" })]).message).toContain("another repository");
  });

  test("is said to be too old, if it is", async () => {
    const script =
      'case "$*" in *--version) echo git version 2.25.1;; *merge-base*) echo 1a;; *) echo usage >&2; exit 129;; esac';
    const PATH = tempTree({ git: `#!/bin/sh\n${script}\n` });
    chmodSync(join(PATH, "git"), 0o755);
    const { status, stderr } = await tftree(["affected", "--since", "HEAD"], {
      cwd: checkout({ "main.tf": "" }),
      env: { PATH },
    });
    expect([status, stderr]).toEqual([3, expect.stringContaining("needs Git 2.28 or later, and this is 2.25")]);
  });
});

describe("a module that is not in the checkout", () => {
  const verdict = (folder) => {
    const { diagnostics, valid, complete } = check(folder);
    return [diagnostics.map(({ code }) => code), valid, complete];
  };
  const GAP = [["module-not-checked-out"], true, false];

  test.each(["vendor/", "/vendor", "vendor/*", "vendor/m/*"])("is no error if %s is ignored", (rule) => {
    expect(verdict(checkout({ ".gitignore": rule, "main.tf": call("./vendor/m", "m", "a = 1") }))).toEqual(GAP);
  });

  test.each(["./lib", "./lib/net"])("is no error in a submodule: %s", (source) => {
    const repo = checkout({ "main.tf": call(source, "m", "a = 1") });
    git(repo, "submodule", "-q", "add", commitAll(tempTree({ "main.tf": "", "net/main.tf": "" })), "lib");
    git(commitAll(repo), "submodule", "-q", "deinit", "lib");
    expect(verdict(repo)).toEqual(GAP);
  });

  test("is an error if it was deleted", () => {
    const repo = checkout({ ".gitignore": "vendor/", "main.tf": call("./m"), "m/main.tf": "" });
    rmSync(join(repo, "m"), { recursive: true });
    expect(verdict(repo)[0]).toEqual(["unreadable-module"]);
  });
});
