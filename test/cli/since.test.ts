import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { commitAll } from "../support/git.js";
import { tftree } from "../support/programs.js";

test.each(["check", "providers", "affected"])("%s --since is incomplete if Git fails", async (command) => {
  const cwd = commitAll(tempTree({ "main.tf": "" }));
  const PATH = tempTree({ git: "#!/bin/sh\necho 'fatal: out of order' >&2\nexit 128\n" });
  chmodSync(join(PATH, "git"), 0o755);
  const { status, stderr } = await tftree([command, "--since", "HEAD"], { cwd, env: { PATH } });
  expect([status, stderr]).toEqual([3, expect.stringContaining("out of order")]);
});

const FORK = 'terraform {\n  required_providers {\n    dd = { source = "acme/dd" }\n  }\n}\nresource "dd_x" "a" {}\n';
const CALL = 'module "m" {\n  source = "./m"\n}\n';

test.each([
  ["a new entry", { "main.tf": 'resource "random_id" "x" {}\nresource "aws_vpc" "x" {}\n' }],
  ["an entry above one that had no version", { "main.tf": `${CALL}resource "dd_x" "a" {}\n`, "m/main.tf": FORK }],
  ["a source", { "main.tf": CALL + FORK.replace('source = "acme/dd"', ""), "m/main.tf": FORK }],
])("%s that --fix writes is no new finding", async (_, files) => {
  const cwd = commitAll(tempTree(files));
  expect((await tftree(["check", "--fix"], { cwd })).stderr).toContain("Fixed");
  expect(await tftree(["check", "-r", "--since", "HEAD", "--strict"], { cwd })).toMatchObject({ status: 0 });
});
