import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";

const FILES = {
  "live/main.tf": 'module "a" { source = "../shared" }\nmodule "b" { source = "../shared" }',
  "remote/main.tf": 'module "a" { source = "acme/net/aws" }',
  "shared/main.tf": 'variable "a" { default = 1 }',
};

async function command(line) {
  const result = await tftree(line.split(" "), { cwd: tempTree(FILES) });
  return {
    ...result,
    objects: () =>
      result.stdout
        .trimEnd()
        .split("\n")
        .map((text) => JSON.parse(text)),
  };
}

test("the plan of one root is bare, and those of several name their roots", async () => {
  const [bare] = (await command("export live --format plan")).objects();
  expect(Object.keys(bare)).toEqual(["root_module"]);
  expect((await command("export -r --format plan")).objects()).toMatchObject([
    { root: "live", complete: true, configuration: bare },
    { root: "remote", complete: false },
  ]);
});

test("inspect reads one folder, or with -r each folder of the tree once", async () => {
  expect(await command("export remote --format inspect")).toMatchObject({ status: 0, stderr: "" });
  const paths = (await command("export live -r --format inspect")).objects().map(({ path }) => path);
  expect(paths).toEqual(["live", "shared"]);
});

test.each([
  "export --format plan",
  "export --format hcl2json",
  "export -r --format inspect",
  "graph",
  "graph --format dot",
])("%s says when its answer is partial", async (line) => {
  const { status, stdout, stderr } = await command(`${line} remote`);
  expect(status).toBe(3);
  expect(stdout).toContain("acme/net/aws");
  expect(stderr).toContain("not installed");
});

test.each([
  "export live",
  "export live --format inspect --schemas",
  "export missing --format plan",
  "graph missing",
  "graph live --depth=-1",
])("%s is wrong usage", async (line) => {
  expect(await command(line)).toMatchObject({ status: 2, stdout: "" });
});
