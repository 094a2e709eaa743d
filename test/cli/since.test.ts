import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";
import { commitAll } from "../workspace/support.js";

test.each(["check", "providers", "affected"])("%s --since is incomplete if Git fails", async (command) => {
  const cwd = commitAll(tempTree({ "main.tf": "" }));
  const PATH = tempTree({ git: "#!/bin/sh\necho 'fatal: out of order' >&2\nexit 128\n" });
  chmodSync(join(PATH, "git"), 0o755);
  const { status, stderr } = await tftree([command, "--since", "HEAD"], { cwd, env: { PATH } });
  expect([status, stderr]).toEqual([3, expect.stringContaining("out of order")]);
});
