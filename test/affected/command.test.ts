import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BACKEND, call, EMPTY } from "../support/code.js";
import { tempTree, writeTree } from "../support/folders.js";
import { commitAll, git, repository } from "../support/git.js";
import { tftree } from "../support/programs.js";
import { FILES, lines, objects } from "../workspace/command-support.js";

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
      stderr: expect.stringContaining("every change lists broken"),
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
    const top = repository({ ...FILES, ".gitignore": "*.log" });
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
    const top = repository({ ...FILES, "envs/old/main.tf": BACKEND });
    git(top, "mv", "modules/db/schema.sql", "modules/net");
    git(top, "rm", "-rq", "envs/old");
    expect(await tftree(["affected", "--since", "HEAD"], { cwd: top })).toEqual({
      status: 0,
      stdout: "envs/dev\nenvs/prod\n",
      stderr: expect.stringContaining("envs/old was a root"),
    });
  });

  test("sees into a submodule, whatever the settings say", async () => {
    const library = repository({ "m/main.tf": EMPTY });
    const top = repository({ ...FILES, "app/main.tf": call("../vendor/m") });
    git(top, "submodule", "add", "-q", library, "vendor");
    git(top, "config", "-f", ".gitmodules", "submodule.vendor.ignore", "all");
    commitAll(top);
    expect(await since(top)).toEqual([]);
    writeTree(top, { "vendor/m/new.tf": EMPTY });
    expect(await since(top)).toEqual(["app"]);
    commitAll(join(top, "vendor"));
    expect(await since(top)).toEqual(["app"]);
  });

  test("lists every root if Git fails, and says that this is incomplete", async () => {
    const cwd = repository(FILES);
    const { status, stdout, stderr } = await tftree(["affected", "--since", "HEAD"], {
      cwd,
      env: { PATH: "/nonexistent" },
    });
    expect([status, stdout, stderr]).toEqual([
      3,
      "envs/dev\nenvs/prod\n",
      expect.stringContaining("Git cannot be run"),
    ]);
  });

  test("says what a shallow clone lacks", async () => {
    const origin = repository(FILES);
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
    const cwd = repository(FILES);
    const { status, stderr } = await tftree(["affected", `--since=${ref}`], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining("Git has no commit")]);
    expect(existsSync(join(cwd, "written"))).toBe(false);
  });
});

test.each([
  ["affected", "--since REF or --files"],
  ["affected --since main", "cannot be listed"],
  ['affected --files "caf\\303\\251/main.tf"', "in quotes"],
])("%s is wrong usage", async (args, message) => {
  const { status, stderr } = await tftree(args.split(" "), { cwd: tempTree(FILES) });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("a module outside DIR that is not checked out makes the answer incomplete", async () => {
  const cwd = repository({ ...FILES, "envs/dev/more.tf": call("../../vendor/m", "more") });
  git(cwd, "submodule", "add", "-q", repository({ "m/main.tf": EMPTY }), "vendor");
  commitAll(cwd);
  git(cwd, "submodule", "deinit", "--all");
  const { status, stderr } = await tftree(["affected", "envs", "--files", "modules/db/main.tf"], { cwd });
  expect([status, stderr]).toEqual([3, expect.stringContaining("vendor is not checked out")]);
});

describe("roots that come after others", () => {
  const reads = (name) => `data "terraform_remote_state" "${name}" {
  backend = "local"
  config  = { path = "../${name}/terraform.tfstate" }
}
`;
  const files = { "net/main.tf": BACKEND, "db/main.tf": BACKEND + reads("net"), "app/main.tf": BACKEND + reads("db") };
  const changed = ["affected", "--files", "net/main.tf"];

  test("are listed on request, by path or in a valid order", async () => {
    const cwd = tempTree(files);
    expect(lines(await tftree(changed, { cwd }))).toEqual(["net"]);
    expect(lines(await tftree([...changed, "--dependents", "--order"], { cwd }))).toEqual(["net", "db", "app"]);
    expect(objects(await tftree([...changed, "--dependents", "--json"], { cwd }))).toMatchObject([
      { root: "app", reason: "dependent", follows: "db", after: ["db"] },
      { root: "db", reason: "dependent", follows: "net", after: ["net"] },
      { root: "net", reason: "changed", follows: null, after: [], after_complete: true },
    ]);
  });

  test("have no order in a cycle", async () => {
    const cwd = tempTree({ ...files, "net/more.tf": reads("app") });
    const { status, stderr } = await tftree([...changed, "--dependents", "--order"], { cwd });
    expect([status, stderr]).toEqual([1, expect.stringContaining("app -> db -> net -> app")]);
  });

  test("include those that came after a deleted root, which comes last in the JSON", async () => {
    const cwd = repository(files);
    git(cwd, "rm", "-rq", "net");
    expect(objects(await tftree(["affected", "--since", "HEAD", "--dependents", "--json"], { cwd }))).toMatchObject([
      { root: "app", reason: "dependent", deleted: false },
      { root: "db", reason: "dependent", deleted: false },
      { root: "net", reason: "deleted", deleted: true },
    ]);
  });
});
