import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";
import { call, needs, setUp } from "./modules/support.js";

test("over many roots, get, lock and plugins group what is alike and name no root with nothing to do", async () => {
  const { registry, env } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", { "main.tf": needs({ aws: "~> 5.0" }) });
  registry.addProvider("hashicorp/aws", "5.1.0");
  const net = call("net", "acme/net/aws");
  const cwd = tempTree({ "a/main.tf": net, "b/main.tf": net, "idle/main.tf": "locals {}" });
  const printed = async (command) => {
    const { stdout } = await tftree([command, "-r"], { cwd, env });
    return stdout
      .replace(/key \w+/, "key ID")
      .split("\n")
      .slice(0, -1);
  };

  expect(await printed("lock")).toEqual([
    "3 roots: 1 up to date, 2 not locked.",
    "Not locked, since the tree is incomplete (2): a, b",
    "Run the command again with --fetch, which reads the missing modules.",
  ]);
  expect(await printed("get")).toEqual([
    "Installed:",
    "  acme/net/aws 1.0.0  2 roots: a, b",
    "",
    "3 roots: 2 installed, 1 with nothing to install.",
  ]);
  expect(await printed("get")).toEqual(["3 roots: 3 with nothing to install."]);
  expect(await printed("lock")).toEqual([
    "Locked:",
    "  hashicorp/aws  5.1.0 (new)  signed by key ID  2 roots: a, b",
    "",
    "3 roots: 2 written, 1 up to date.",
  ]);
  expect(await printed("plugins")).toEqual([
    "Required providers:",
    "  hashicorp/aws  5.1.0  missing  2 roots: a, b",
    "",
    "3 roots: 1 ready, 2 with providers to install.",
    'Run "tftree get -r --providers" to install them.',
    "Name one root to see its packages, and the reason for each status.",
  ]);
});
