import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyFix, planFixes } from "../../src/index.js";
import { requires } from "../checks/support.js";
import { ROOTS, repositories } from "../edits/repositories.js";
import { gitRepository, setUp } from "../remote/modules/support.js";
import { tempTree } from "../support/folders.js";
import { ENGINES, run, tftree } from "../support/programs.js";

/** `get` loads the whole tree, and needs no provider. */
async function rootsThatLoad(folder) {
  const loading = [];
  for (const root of ROOTS) {
    for (const { program } of ENGINES) {
      const { status } = await run(program, ["get"], { cwd: join(folder, root), env: { TF_DATA_DIR: tempTree() } });
      if (status === 0) loading.push(`${root} ${program}`);
    }
  }
  return loading;
}

test("no fix keeps a root from loading in either engine, and fmt has nothing to change", async () => {
  let fixed = 0;
  for (const { files, given, engine } of fc.sample(repositories, {
    seed: 15,
    numRuns: Number(process.env.FUZZ_RUNS ?? 15),
  })) {
    const folder = tempTree(files);
    const fixes = planFixes(
      given.map((root) => join(folder, root)),
      { engine, within: folder },
    );
    if (fixes.length === 0) continue;
    const before = await rootsThatLoad(folder);
    fixed += fixes.filter(applyFix).length;
    expect(await rootsThatLoad(folder)).toEqual(expect.arrayContaining(before));
    expect(await run("tofu", ["fmt", "-check", "-recursive"], { cwd: folder })).toMatchObject({
      status: 0,
      stdout: "",
    });
  }
  expect(fixed).toBeGreaterThan(5);
}, 300_000);

describe.each(ENGINES)("$program", ({ engine, program }) => {
  test("accepts an upgraded root and one that stays behind, with their lock files as they are", async () => {
    const { registry, env } = await setUp();
    for (const version of ["5.0.0", "6.0.0"]) registry.addProvider("hashicorp/aws", version);
    registry.addProvider("hashicorp/random", "3.0.0");
    registry.addModule("acme/net/aws", "1.0.0", { "main.tf": requires({ aws: "< 6.0" }) });
    registry.addModule("acme/net/aws", "10.0.0", { "main.tf": requires({ aws: ">= 6.0", random: ">= 3.0" }) });
    const { source, git, commit } = gitRepository();
    const [old] = ["< 6.0", ">= 6.0"].map((aws, index) => {
      const id = commit({ "main.tf": requires({ aws }) });
      git("tag", `v${index + 1}.0.0`);
      return id;
    });
    const shared = `${requires({ aws: "~> 5.0" })}module "shared" {\n  source = "../shared"\n}\n`;
    const cwd = tempTree({
      "a/main.tf": `${shared}module "net" {\n  source  = "acme/net/aws" # one\n  version = "1.0.0"        # two\n}\nmodule "git" {\n  source = "${source}?ref=${old}" # v1.0.0\n}\n`,
      "b/main.tf": shared,
      "shared/main.tf": requires({ aws: "~> 5.0" }),
    });
    const inRoot = (root, ...args) => run(program, args, { cwd: join(cwd, root), env });
    for (const root of ["a", "b"]) expect((await inRoot(root, "init")).status).toBe(0);
    expect(
      await tftree(["upgrade", "aws@6", "a", "--within", "shared", "--engine", engine], { cwd, env }),
    ).toMatchObject({ status: 0, stderr: "" });
    expect(await inRoot("a", "init", "-lockfile=readonly", "-no-color")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("aws v6.0.0"),
    });
    expect(await inRoot("b", "init", "-lockfile=readonly", "-no-color")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("aws v5.0.0"),
    });
    expect((await inRoot(".", "fmt", "-check", "-recursive")).status).toBe(0);
  });
});
