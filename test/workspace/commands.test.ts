import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tempTree, writeTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";
import { BACKEND, call, commitAll, EMPTY, git } from "./support.js";

const FILES = {
  "envs/dev/main.tf": call("../../modules/net"),
  "envs/prod/main.tf": BACKEND + call("../../modules/db"),
  "envs/docs/README.md": "",
  "modules/net/main.tf": EMPTY,
  "modules/db/main.tf": EMPTY,
  "modules/db/schema.sql": "create table accounts (id integer);\n",
};

const lines = ({ stdout }) => stdout.split("\n").slice(0, -1);
const objects = (result) => lines(result).map((line) => JSON.parse(line));

test("roots prints one path a line, and the reasons as JSON", async () => {
  const cwd = tempTree(FILES);
  expect(await tftree(["roots"], { cwd })).toEqual({ status: 0, stdout: "envs/dev\nenvs/prod\n", stderr: "" });
  expect(objects(await tftree(["roots", "..", "--json"], { cwd: join(cwd, "envs") }))).toMatchObject([
    { format_version: "1.0", root: "dev", reason: "not-called", after: [] },
    { root: "prod", reason: "backend", engine: "terraform", engine_evidence: { kind: "default", file: null } },
  ]);
});

test("roots --order and graph --roots show the order, and a cycle fails the first", async () => {
  const cwd = tempTree({ ...FILES, ".tftree.hcl": 'roots "envs/dev" { after = ["envs/prod"] }' });
  expect(lines(await tftree(["roots", "--order"], { cwd }))).toEqual(["envs/prod", "envs/dev"]);
  const [graph] = objects(await tftree(["graph", "-r", "--roots", "--json"], { cwd }));
  expect(graph).toMatchObject({
    modules: [{ path: "envs/dev" }, { path: "envs/prod" }],
    after: [{ from: "m0", to: "m1" }],
  });
  writeTree(cwd, { ".tftree.hcl": 'roots "envs/*" { after = ["envs/*"] }' });
  expect(await tftree(["roots", "--order"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("envs/dev -> envs/prod -> envs/dev"),
  });
});

test("a mistake in the project file is printed once, from any folder below it", async () => {
  const cwd = join(tempTree({ ...FILES, ".tftree.hcl": "exlcude = []" }), "envs");
  for (const args of [["roots"], ["check", "-r"], ["providers", "-r"]]) {
    const { status, stdout, stderr } = await tftree(args, { cwd });
    expect([status, (stdout + stderr).match(/Did you mean "exclude"/g).length]).toEqual([1, 1]);
  }
});

describe("DIR arguments", () => {
  test.each([
    ["-r", "app[1] envs/dev envs/prod"],
    ["-r envs modules --exclude dev", "envs/prod modules/net"],
    ["-r e*", "envs/dev envs/prod"],
    ["modules/* envs/*/ envs/dev", "modules/db modules/net envs/dev envs/prod"],
    ["envs/{dev,prod,none}", "envs/dev envs/prod"],
    ["** --exclude modules", "app[1] envs/dev envs/prod"],
    ["envs/dev envs/prod --exclude envs/dev", "envs/prod"],
    ["app[1]", "app[1]"],
    ["-r app[1]", "app[1]"],
  ])("%s", async (args, expected) => {
    const cwd = tempTree({ ...FILES, "app[1]/main.tf": EMPTY, "envs/dev/loop": { link: ".." } });
    const result = await tftree(["modules", "--json", ...args.split(" ")], { cwd });
    expect(objects(result).map(({ root }) => root)).toEqual(expected.split(" "));
  });

  test.each([
    ["modules none/*", '"none/*" matches no folder.'],
    ["modules e*", "Pass -r to find the roots"],
    ["modules -r envs/docs", 'No folder in or below "envs/docs" has .tf files.'],
    ["roots none", "none does not exist."],
    ["affected", "--since REF or --files"],
    ["affected --since main", "cannot be listed"],
    ['affected --files "caf\\303\\251/main.tf"', "in quotes"],
  ])("%s is wrong usage", async (args, message) => {
    const { status, stderr } = await tftree(args.split(" "), { cwd: tempTree(FILES) });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

describe("affected --files", () => {
  test("takes any number of files after DIR", async () => {
    const cwd = tempTree({ ...FILES, ".git/HEAD": "" });
    const files = ["--files", "modules/net/main.tf", "modules/db/gone.sql"];
    expect(lines(await tftree(["affected", ...files], { cwd }))).toEqual(["envs/dev", "envs/prod"]);
    expect(lines(await tftree(["affected", "envs/prod", ...files], { cwd }))).toEqual(["envs/prod"]);
    expect(lines(await tftree(["affected", ...files], { cwd: join(cwd, "envs") }))).toEqual(["dev", "prod"]);
    expect(await tftree(["affected", "--files"], { cwd })).toEqual({ status: 0, stdout: "", stderr: "" });
  });

  test("explains each root", async () => {
    const cwd = tempTree({ ...FILES, "broken/main.tf": "module {{" });
    const args = ["affected", "--files", "modules/db/schema.sql"];
    expect(await tftree(args, { cwd })).toEqual({
      status: 0,
      stdout: "broken\nenvs/prod\n",
      stderr: expect.stringContaining("broken cannot be read in full"),
    });
    const chain = [
      { path: "modules/db", relation: "contains" },
      { path: "envs/prod", relation: "calls", range: { filename: "envs/prod/main.tf", start: { line: 4 } } },
    ];
    expect(objects(await tftree([...args, "--json"], { cwd }))).toMatchObject([
      { root: "broken", reason: "unknown-calls", changes: [] },
      { root: "envs/prod", reason: "changed", changes: [{ file: "modules/db/schema.sql", chain }] },
    ]);
  });
});

describe("affected --since", () => {
  const since = async (cwd, ref = "main") => lines(await tftree(["affected", "--since", ref], { cwd }));

  test("compares the merge base with the working tree", async () => {
    const top = commitAll(tempTree({ ...FILES, ".gitignore": "*.log" }));
    git(top, "branch", "work");
    commitAll(writeTree(top, { "modules/db/later.tf": EMPTY }));
    git(top, "switch", "-q", "work");
    git(top, "config", "diff.autoRefreshIndex", "false");
    utimesSync(join(top, "modules/db/main.tf"), 1, 1);
    writeTree(top, { "modules/db/x.log": "" });
    expect(await since(top)).toEqual([]);
    writeTree(top, { 'modules/net/"new"\nfile é': "" });
    expect(await since(top)).toEqual(["envs/dev"]);
    commitAll(top);
    git(top, "config", "diff.relative", "true");
    expect(await since(join(top, "envs"))).toEqual(["dev"]);
  });

  test("counts both names of a renamed file, and warns of a deleted root", async () => {
    const top = commitAll(tempTree({ ...FILES, "envs/old/main.tf": BACKEND }));
    git(top, "mv", "modules/db/schema.sql", "modules/net");
    git(top, "rm", "-rq", "envs/old");
    expect(await tftree(["affected", "--since", "HEAD"], { cwd: top })).toEqual({
      status: 0,
      stdout: "envs/dev\nenvs/prod\n",
      stderr: expect.stringContaining("envs/old was a root"),
    });
  });

  test("sees into a submodule, whatever the settings say", async () => {
    const library = commitAll(tempTree({ "m/main.tf": EMPTY }));
    const top = commitAll(tempTree({ ...FILES, "app/main.tf": call("../vendor/m") }));
    git(top, "submodule", "add", "-q", library, "vendor");
    git(top, "config", "-f", ".gitmodules", "submodule.vendor.ignore", "all");
    commitAll(top);
    expect(await since(top)).toEqual([]);
    writeTree(top, { "vendor/m/new.tf": EMPTY });
    expect(await since(top)).toEqual(["app"]);
    commitAll(join(top, "vendor"));
    expect(await since(top)).toEqual(["app"]);
  });

  test("says what a shallow clone lacks", async () => {
    const origin = commitAll(tempTree(FILES));
    git(origin, "branch", "work");
    commitAll(writeTree(origin, { x: "" }));
    git(origin, "switch", "-q", "work");
    commitAll(writeTree(origin, { y: "" }));
    const cwd = tempTree();
    git(cwd, "clone", "-q", "--depth=1", "--no-single-branch", `file://${origin}`, ".");
    for (const ref of ["origin/main", "HEAD~1"]) {
      const { status, stdout, stderr } = await tftree(["affected", "--since", ref], { cwd });
      expect([status, stdout, stderr]).toEqual([2, "", expect.stringMatching(/shallow clone.*fetch-depth: 0/)]);
    }
  });

  test.each(["--output=written", "^main", "main..main", ""])("takes %j for no commit", async (ref) => {
    const cwd = commitAll(tempTree(FILES));
    const { status, stderr } = await tftree(["affected", `--since=${ref}`], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining("Git has no commit")]);
    expect(existsSync(join(cwd, "written"))).toBe(false);
  });
});
