import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { tempTree, writeTree } from "../support/folders.js";
import { run } from "../support/programs.js";

const scratch = mkdtempSync(join(tmpdir(), "tftree-package-"));
const consumer = join(scratch, "consumer");
const tool = (name) => resolve("node_modules/.bin", name);
const exec = (program, args, cwd = ".") => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
const git = (cwd, ...args) => exec("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], cwd);
let tarball: string;

function install(folder, what) {
  writeTree(folder, { "package.json": '{ "private": true, "type": "module" }' });
  exec("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", what], folder);
}

function commit(folder) {
  git(folder, "init", "--quiet", "--initial-branch=main");
  git(folder, "add", "--all");
  git(folder, "commit", "--quiet", "--message=start");
}

function expectWorking(folder) {
  const example = resolve("testdata/example");
  expect(exec(join(folder, "node_modules/.bin/tftree"), ["providers", example])).toContain("hashicorp/random  ~> 3.6");
  const script = `
    for (const entry of ["install", "plugins", "testing"]) await import("tftree/" + entry);
    const { loadConfig, providerTypes } = await import("tftree");
    console.log(providerTypes(loadConfig(process.argv[1]).config).map(({ type }) => type).join())`;
  expect(exec(process.execPath, ["--input-type=module", "--eval", script, example], folder)).toBe("aws,random\n");

  cpSync("examples", folder, { recursive: true });
  const types = ["--types", "node", "--typeRoots", resolve("node_modules/@types")];
  expect(
    exec(
      tool("tsc"),
      ["--strict", "--module", "nodenext", "--target", "es2022", ...types, "lint.ts", "plan-roots.ts"],
      folder,
    ),
  ).toBe("");
}

beforeAll(() => {
  tarball = join(
    scratch,
    exec("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", scratch]).trim().split("\n").at(-1),
  );
  install(consumer, tarball);
  expectWorking(consumer);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("publint and arethetypeswrong find nothing", () => {
  expect(exec(tool("publint"), ["run", "--strict", tarball])).toContain("All good");
  expect(JSON.parse(exec(tool("attw"), [tarball, "--profile", "esm-only", "--format", "json"])).analysis.types).toEqual(
    { kind: "included" },
  );
});

test("the package installs from a Git URL", () => {
  const repository = join(scratch, "repository");
  mkdirSync(repository);
  for (const path of ["package.json", "package-lock.json", ".npmrc", "tsconfig.json", "scripts", "src"])
    cpSync(path, join(repository, path), { recursive: true });
  commit(repository);
  install(join(scratch, "from-git"), `git+file://${repository}`);
  expectWorking(join(scratch, "from-git"));
});

test("the example linter reports its own rules beside tftree's", async () => {
  const cwd = tempTree({ "a/main.tf": 'variable "v" {}\nresource "aws_s3_bucket" "b" { acl = "public-read" }\n' });
  const { status, stdout } = await run(process.execPath, [join(consumer, "lint.js")], { cwd });
  expect([status, stdout.match(/\[[a-z-]+\]$/gm)]).toEqual([
    1,
    ["[undescribed-variable]", "[undeclared-provider]", "[public-bucket]"],
  ]);
});

test("the example script lists the roots to plan", async () => {
  const cwd = tempTree({
    "prod/main.tf": 'module "net" { source = "../net" }\n',
    "net/main.tf": 'terraform { required_version = "< 1.9" }\n',
    "other/main.tf": "",
  });
  commit(cwd);
  writeTree(cwd, { "net/new.tf": "" });
  const { stdout } = await run(process.execPath, [join(consumer, "plan-roots.js"), "main", "1.8.5", "1.9.0"], { cwd });
  expect(JSON.parse(stdout)).toEqual({ root: "prod", engine: "terraform", version: "1.8.5", complete: true });
});
