import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { changeSince, formatResourceChanges, resourceChanges, Workspace } from "../../src/index.js";
import { BACKEND } from "../support/code.js";
import { tempTree, writeTree } from "../support/folders.js";
import { commitAll } from "../support/git.js";
import { tftree } from "../support/programs.js";

const data = (name, ...lines) => `resource "terraform_data" "${name}" {\n${lines.join("\n")}\n}\n`;
const call = (name, ...lines) => `module "${name}" {\nsource = "./m"\n${lines.join("\n")}\n}\n`;

const changed = (before, after) => writeTree(commitAll(tempTree(before)), after);
const since = (cwd, ...args) => tftree(["resources", "--since", "HEAD", ...args], { cwd });
const rowsOf = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("resources --since", () => {
  test("puts deletions first, and shows values with secrets masked on both sides", async () => {
    const guarded = (count) => data("z", `count = ${count}`, "lifecycle { prevent_destroy = true }");
    const cwd = changed(
      { "main.tf": guarded(2) + data("a", 'input = { size = 1, same = 1, key = "old secret" }') },
      { "main.tf": guarded(1) + data("a", 'input = { size = 2, same = 1, key = sensitive("new secret") }') },
    );
    expect(await since(cwd, "--values")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(
        [
          "  - delete  terraform_data.z[1]: has prevent_destroy, so the plan will fail",
          "  ~ update  terraform_data.a: input",
          "            input.key: (sensitive) -> (sensitive)",
          "            input.size: 1 -> 2",
          "",
          "This compares code with code.",
        ].join("\n"),
      ),
    });
  });

  test("hides old values that the same change may have marked as sensitive", async () => {
    const variable = (mark) => `variable "key" {\ndefault = "SECRET"\n${mark}\n}\n`;
    const cwd = changed(
      { "main.tf": variable("") + data("a", "input = upper(var.key)") + data("b", "triggers_replace = var.key") },
      { "main.tf": variable("sensitive = true") + data("b", 'triggers_replace = "plain"') },
    );
    const { stdout } = await since(cwd, "--values");
    expect(stdout).toContain("input = (hidden)");
    expect(stdout).toContain('triggers_replace: (hidden) -> "plain"');
    expect(stdout).not.toContain("SECRET");
  });

  test.each([
    ["a tracked tfvars file", "terraform.tfvars", "", '["blue"]'],
    ["an untracked tfvars file", "z.auto.tfvars", "", "[(hidden)]"],
    ["a sensitive variable", "terraform.tfvars", "sensitive = true", "[(hidden)]"],
  ])("missing-moved-block with a key from %s", async (_, file, mark, key) => {
    const variable = `variable "key" {\n${mark}\n}\n`;
    const tfvars = { [file]: 'key = "blue"' };
    const each = `for_each = toset([${mark ? "nonsensitive(var.key)" : "var.key"}])`;
    const cwd = changed(
      { "main.tf": variable + data("a", "input = 1"), ...(file === "terraform.tfvars" && tfvars) },
      { "main.tf": variable + data("a", each, "input = 1"), ...tfvars },
    );
    const { stdout, stderr } = await tftree(["check", "--since", "HEAD"], { cwd });
    expect(stdout + stderr).toContain(`terraform_data.a${key}`);
  });

  test("takes the deployments that a change reaches, with deleted ones and deleted roots", async () => {
    const app = `${BACKEND}variable "n" {}\n${data("a", "count = var.n")}`;
    const tfvars = Object.fromEntries(["dev", "prod", "test"].map((name) => [`app/${name}.tfvars`, "n = 1\n"]));
    const cwd = changed(
      { "app/main.tf": app, ...tfvars, "old/main.tf": BACKEND + data("b") },
      { "app/prod.tfvars": "n = 2\n" },
    );
    for (const path of ["old", "app/test.tfvars"]) rmSync(join(cwd, path), { recursive: true });
    const summary = (rows) =>
      rows.map(({ root, deployment, changes }) => [root, deployment, ...changes.map(({ action }) => action)]);
    const ofApp = [
      ["app", "prod", "create"],
      ["app", "test", "delete"],
    ];
    expect(summary(rowsOf(await since(cwd, "-r", "--json")))).toEqual([...ofApp, ["old", null, "delete"]]);
    expect(summary(rowsOf(await since(cwd, "app", "--json")))).toEqual(ofApp);
    expect(summary(rowsOf(await since(cwd, "old", "--json")))).toEqual([["old", null, "delete"]]);
    expect(summary(rowsOf(await since(cwd, "-r", "--json", "--deployment", "test")))).toEqual([ofApp[1]]);

    const found = resourceChanges(new Workspace(cwd), changeSince("HEAD", cwd));
    expect(formatResourceChanges(found, "HEAD")).toContain("2 to delete, 1 to create");
  });

  test("compares each of the deployments that become one", async () => {
    const main = `variable "n" {}\n${data("a", "count = var.n")}`;
    const cwd = changed(
      { "main.tf": main, "dev.tfvars": "n = 1", "prod.tfvars": "n = 2" },
      { "terraform.tfvars": "n = 1" },
    );
    for (const name of ["dev.tfvars", "prod.tfvars"]) rmSync(join(cwd, name));
    expect(rowsOf(await since(cwd, "--json"))).toMatchObject([
      { deployment: "dev", changes: [] },
      { deployment: "prod", changes: [{ action: "delete" }] },
    ]);
  });

  test.each([
    ["inputs", "# A note\ninputs", 0],
    ["ref=v1", "ref=v2", 3],
    ["n = 1", "n = 2", 3],
    ["outputs.id", "outputs.name", 3],
    ["../net", "../other", 3],
    ["locals {}", "locals { a = 1 }", 3],
  ])("with a unit's source not fetched, changing %j to %j exits with %i", async (from, to, status) => {
    const unit = `terraform { source = "git::https://git.example.com/a?ref=v1" }
      dependency "net" { config_path = "../net" }
      generate "a" {\npath = "a.tf"\nif_exists = "overwrite"\ncontents = "locals {}"\n}
      inputs = { n = 1, id = dependency.net.outputs.id }`;
    const others = { "net/terragrunt.hcl": "", "net/main.tf": "", "other/terragrunt.hcl": "", "other/main.tf": "" };
    const cwd = changed({ "app/terragrunt.hcl": unit, ...others }, { "app/terragrunt.hcl": unit.replace(from, to) });
    const result = await since(cwd, "app");
    expect([result.status, result.stderr.includes("--fetch")]).toEqual([status, status === 3]);
  });

  test("a root keeps its resources in another folder only if it keeps its state", async () => {
    const root = (key) => `terraform {\nbackend "s3" {\nbucket = "b"\nkey = "${key}"\n}\n}\n${data("a")}`;
    for (const [key, actions] of [
      ["same", []],
      ["other", ["create", "delete"]],
    ]) {
      const cwd = changed({ "old/main.tf": root("same") }, { "new/main.tf": root(key) });
      rmSync(join(cwd, "old"), { recursive: true });
      expect(
        rowsOf(await since(cwd, "-r", "--json")).flatMap(({ changes }) => changes.map(({ action }) => action)),
      ).toEqual(actions);
    }
  });

  test("a unit's input has changed if it takes another output of a dependency", async () => {
    const unit = (output) => ({
      "a/terragrunt.hcl": `dependency "n" { config_path = "../n" }\ninputs = { v = dependency.n.outputs.${output} }\n`,
    });
    const others = { "a/main.tf": `variable "v" {}\n${data("a", "input = var.v")}`, "n/terragrunt.hcl": "" };
    const cwd = changed({ ...unit("x"), ...others }, unit("y"));
    expect(rowsOf(await since(cwd, "a", "--json"))[0].changes).toMatchObject([{ action: "update" }]);
  });

  test("a change to any workspace counts where none is named", async () => {
    const sized = (size) => ({ "main.tf": data("a", `input = lookup({ prod = ${size} }, terraform.workspace, 1)`) });
    expect(rowsOf(await since(changed(sized(2), sized(3)), "--json"))[0].changes).toMatchObject([{ action: "update" }]);
  });

  test("a comment says so if the plan would fail", async () => {
    const cwd = changed({ "main.tf": data("a") }, { "main.tf": `${data("a")}removed { from = terraform_data.a }\n` });
    const stdout = expect.stringContaining("- unknown the rest: Removed block is misused");
    expect(await since(cwd, "--format", "markdown")).toMatchObject({ status: 1, stdout });
  });

  test("a comment fits, keeps the deletions, and has names only as code", async () => {
    const name = JSON.stringify("@team `x` <b>\n# y");
    const cwd = changed(
      { "main.tf": data("z", `for_each = toset([${name}])`, "input = 1") },
      { "main.tf": data("a", "count = 3000") },
    );
    const { stdout } = await since(cwd, "--format", "markdown");
    expect(stdout.length).toBeLessThan(65_536);
    expect(stdout).toContain(`- **delete** \`\` terraform_data.z[${name}] \`\``);
    expect(stdout).toMatch(/\d+ more lines did not fit/);
  });
});

describe("check --since --fix", () => {
  /** The blocks that it writes, as `file: from to`, and how many warnings remain. */
  async function fixed(before, after, args = [], env = {}) {
    const cwd = changed(before, after);
    const { stdout } = await tftree(["check", "--since", "HEAD", "--fix", "--json", ...args], { cwd, env });
    const blocks = Object.keys({ ...before, ...after }).flatMap((file) =>
      Array.from(
        readFileSync(join(cwd, file), "utf8").matchAll(/moved \{\n {2}from = (.*)\n {2}to {3}= (.*)\n\}/g),
        ([, from, to]) => `${file}: ${from} ${to}`.replaceAll("terraform_data.", ""),
      ),
    );
    return { blocks, warnings: JSON.parse(stdout).diagnostics.length };
  }

  const TWO = data("a", 'input = "a"') + data("b", 'input = "b"');
  const counted = (list) => data("u", `count = length(${list})`, `input = ${list}[count.index]`);
  const keyed = (list) => data("u", `for_each = toset(${list})`, "input = each.key");
  const NAMES = 'variable "names" {}\n';

  test.each([
    [
      "a block",
      { "main.tf": data("a", "count = 9", "input = count.index") },
      { "main.tf": data("b", "count = 9", "input = count.index") },
      ["main.tf: a b"],
    ],
    [
      "a call",
      { "main.tf": call("x", "count = 2"), "m/main.tf": TWO },
      { "main.tf": call("y", "count = 2") },
      ["main.tf: module.x module.y"],
    ],
    [
      "a call, and something in its module",
      { "main.tf": call("x"), "m/main.tf": TWO },
      { "main.tf": call("y"), "m/main.tf": TWO.replace('"b" {', '"c" {') },
      ["main.tf: module.x module.y", "m/main.tf: b c"],
    ],
    [
      "a resource of a module that is called twice",
      { "main.tf": call("x") + call("y", "count = 2"), "m/main.tf": TWO },
      { "m/main.tf": TWO.replace('"b" {', '"c" {') },
      ["m/main.tf: b c"],
    ],
    [
      "keys of the module's own",
      { "main.tf": call("x"), "m/main.tf": counted('["p"]') },
      { "m/main.tf": keyed('["p"]') },
      ['m/main.tf: u[0] u["p"]'],
    ],
    [
      "keys that the caller gives",
      { "main.tf": call("x", 'names = ["p"]'), "m/main.tf": NAMES + counted("var.names") },
      { "m/main.tf": NAMES + keyed("var.names") },
      ['main.tf: module.x.u[0] module.x.u["p"]'],
    ],
    [
      "a move into a module",
      { "main.tf": TWO, "moved.tf": "" },
      { "main.tf": call("x"), "m/main.tf": TWO },
      ["moved.tf: a module.x.a", "moved.tf: b module.x.b"],
    ],
  ])("writes the fewest blocks for %s", async (_, before, after, blocks) => {
    expect(await fixed(before, after)).toEqual({ blocks, warnings: 0 });
  });

  test("writes JSON where the module has nothing else", async () => {
    const named = (name) => ({
      "main.tf.json": JSON.stringify({ resource: { terraform_data: { [name]: { input: "x" } } } }),
    });
    expect(await fixed(named("a"), named("b"))).toMatchObject({ warnings: 0 });
  });

  test("writes no key that is wrong for a deployment which is left out, or that comes from the environment", async () => {
    const [before, after] = [counted, keyed].map((block) => ({ "main.tf": BACKEND + NAMES + block("var.names") }));
    const tfvars = { "dev.tfvars": 'names = ["p"]', "prod.tfvars": 'names = ["q"]' };
    const warned = { blocks: [], warnings: 1 };
    expect(await fixed({ ...before, ...tfvars }, after, ["--deployment", "dev"])).toEqual(warned);
    const [one, named] = [[], ["for_each = toset([var.names])"]].map((lines) => ({
      "main.tf": BACKEND + NAMES + data("a", "input = 1", ...lines),
    }));
    expect(await fixed(one, named, [], { TF_VAR_names: "secret" })).toEqual(warned);
  });

  test("takes two keys of one block that have no values for two things", async () => {
    const [before, after] = ["p", "q"].map((key) => ({ "main.tf": data("a", `for_each = toset(["${key}"])`) }));
    expect(await fixed(before, after)).toEqual({ blocks: [], warnings: 0 });
  });

  test("does not undo a block that is there with another", async () => {
    const moved = "moved {\nfrom = terraform_data.a\nto = terraform_data.b\n}\n";
    const [before, after] = ["b", "a"].map((name) => ({ "main.tf": data(name, "input = 1") + moved }));
    expect((await fixed(before, after)).blocks).toEqual([]);
  });

  test("only warns where the values differ, or where deployments would need different blocks", async () => {
    const renamed = await fixed(
      { "main.tf": data("orders_db", "input = 1") },
      { "main.tf": data("orders_db_main", "input = 2") },
    );
    expect(renamed).toEqual({ blocks: [], warnings: 1 });
    const before = {
      "main.tf": BACKEND + NAMES + counted("var.names"),
      "dev.tfvars": 'names = ["p"]',
      "prod.tfvars": 'names = ["q"]',
    };
    expect(await fixed(before, { "main.tf": BACKEND + NAMES + keyed("var.names") })).toEqual({
      blocks: [],
      warnings: 2,
    });
  });
});
