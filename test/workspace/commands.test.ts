import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EMPTY } from "../support/code.js";
import { tempTree, writeTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";
import { FILES, lines, objects } from "./command-support.js";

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

test("lock -r has nothing to do where there are only library modules, and says so", async () => {
  const result = await tftree(["lock", "-r", "modules"], { cwd: tempTree(FILES) });
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining("name it without -r") });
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
  ])("%s is wrong usage", async (args, message) => {
    const { status, stderr } = await tftree(args.split(" "), { cwd: tempTree(FILES) });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
