import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Loader, Workspace } from "../../src/index.js";
import { call, EMPTY } from "../support/code.js";
import { tempTree, writeTree } from "../support/folders.js";
import { commitAll, git } from "../support/git.js";
import { names } from "./support.js";

const output = (name) => `output "${name}" {\n  value = 1\n}\n`;
const TARGETS = { "one/main.tf": output("one"), "two/main.tf": output("two") };
const manifest = (Dir) => JSON.stringify({ Modules: [{ Key: "child", Source: "example/m/aws", Dir }] });

function outputsOfChild(loader, top) {
  const { module, status } = loader.loadConfig(join(top, "app")).config.children.get("child");
  return [...module.outputs.keys()].join() || status;
}

test.each([
  ["a file", { "app/main.tf": call("../one") }, "one/main.tf", output("two")],
  ["a link to a folder", { "app/main.tf": call("../m"), m: { link: "one" } }, "m", { link: "two" }],
  [
    "the middle of a chain of links",
    { "app/main.tf": call("../m"), "m/main.tf": { link: "../hop/main.tf" }, hop: { link: "one" } },
    "hop",
    { link: "two" },
  ],
  [
    "the target of a linked file",
    { "app/main.tf": call("../m"), "m/main.tf": { link: "../one/main.tf" } },
    "one/main.tf",
    output("two"),
  ],
  [
    "a new tfvars file",
    { "app/main.tofu": `variable "v" {\n  default = "one"\n}\n${call("../${var.v}")}` },
    "app/x.auto.tfvars",
    'v = "two"',
  ],
  ["a file that a function reads", { "app/main.tofu": call('../${file("n")}'), "app/n": "one" }, "app/n", "two"],
  [
    "a folder that a function lists",
    { "app/main.tofu": call('../${length(fileset("d", "**")) > 0 ? "two" : "one"}') },
    "app/d/deep/x",
    "",
  ],
  [
    "the manifest",
    { "app/main.tf": call("example/m/aws"), "app/.terraform/modules/modules.json": manifest("../one") },
    "app/.terraform/modules/modules.json",
    manifest("../two"),
  ],
  [
    "a file that shadows another",
    { "app/main.tf": call("../one"), ".opentofu-version": "" },
    "app/main.tofu",
    call("../two"),
  ],
])("a loader follows a change to %s", (_, files, path, content) => {
  const top = tempTree({ ...TARGETS, ...files });
  const loader = new Loader({ env: {} });
  expect(outputsOfChild(loader, top)).toBe("one");
  rmSync(join(top, path), { force: true });
  writeTree(top, { [path]: content });
  expect(outputsOfChild(loader, top)).toBe("one");
  loader.invalidate(join(top, path));
  expect(outputsOfChild(loader, top)).toBe("two");
});

test("being told of a folder is enough when it appears, is replaced or goes", () => {
  const top = tempTree({ "app/main.tf": call("../lib/m"), "x/m/main.tf": output("x"), "y/m/main.tf": output("y") });
  const loader = new Loader();
  const seen = [outputsOfChild(loader, top)];
  for (const replacement of ["x", "y", undefined]) {
    rmSync(join(top, "lib"), { recursive: true, force: true });
    if (replacement) renameSync(join(top, replacement), join(top, "lib"));
    loader.invalidate(join(top, "lib"));
    seen.push(outputsOfChild(loader, top));
  }
  expect(seen).toEqual(["unreadable", "x", "y", "unreadable"]);
});

test("a path may be named through a link, and unsaved text may be for a file that is not there yet", () => {
  const top = tempTree({ ...TARGETS, "app/main.tf": call("../m"), "m/main.tf": { link: "../alias/new/main.tf" } });
  writeTree(top, { alias: { link: "one" } });
  const loader = new Loader();
  expect(outputsOfChild(loader, top)).toBe("loaded");
  loader.setText(join(top, "alias/new/main.tf"), output("unsaved"));
  expect(outputsOfChild(loader, top)).toBe("unsaved");
  writeTree(top, { "one/new/main.tf": output("saved") });
  loader.invalidate(join(top, "alias/new/main.tf"));
  expect(outputsOfChild(loader, top)).toBe("unsaved");
  loader.setText(join(top, "one/new/main.tf"), undefined);
  expect(outputsOfChild(loader, top)).toBe("saved");
});

test("a workspace redoes only what depends on the path", () => {
  const top = tempTree({ ...TARGETS, "one/more.tf": EMPTY, "a/main.tf": call("../one"), "b/main.tf": call("../two") });
  const workspace = new Workspace(top);
  const child = (root) => root.config.children.get("child").module;
  const [a, b] = workspace.loadRoots();
  workspace.setText(join(top, "one/main.tf"), output("edited"));
  const [newA, newB] = workspace.loadRoots();
  expect(newB).toBe(b);
  expect(newA.config.module).toBe(a.config.module);
  expect(child(newA).files[1]).toBe(child(a).files[1]);
  expect([a, newA].map((root) => [...child(root).outputs.keys()])).toEqual([["one"], ["edited"]]);
  workspace.setText(join(top, "a/main.tf"), EMPTY);
  expect(names(top, workspace.roots())).toEqual(["a", "b", "one"]);
});

test("a workspace notices that Git now tracks an ignored folder", () => {
  const top = commitAll(tempTree({ ...TARGETS, ".gitignore": "two" }));
  const workspace = new Workspace(top);
  expect(names(top, workspace.roots())).toEqual(["one"]);
  git(top, "add", "-f", "two");
  workspace.invalidate(join(top, ".git/index"));
  expect(names(top, workspace.roots())).toEqual(["one", "two"]);
});

test("a loader finds a folder that was made beside one that it has loaded, without being told", () => {
  const top = tempTree({ "a/main.tf": "" });
  const loader = new Loader();
  loader.loadConfig(join(top, "a"));
  writeTree(top, { "b/main.tf": "" });
  expect(loader.loadConfig(join(top, "b")).diagnostics).toEqual([]);
});
