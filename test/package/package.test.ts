import { cpSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import glob from "fast-glob";
import { beforeAll, expect, inject, test } from "vitest";
import { tempTree, writeTree } from "../support/folders.js";
import { commitAll } from "../support/git.js";
import { run } from "../support/programs.js";
import { exec, install, tool } from "./support.js";

const consumer = inject("consumer");
const tarball = inject("tarball");

function expectWorking(folder) {
  const example = resolve("testdata/example");
  expect(exec(join(folder, "node_modules/.bin/tftree"), ["providers", example])).toContain("hashicorp/random  ~> 3.6");
  const script = `
    for (const entry of ["install", "plugins", "testing"]) await import("tftree/" + entry);
    const { loadConfig, providerTypes } = await import("tftree");
    console.log(providerTypes(loadConfig(process.argv[1]).config).map(({ type }) => type).join())`;
  expect(exec(process.execPath, ["--input-type=module", "--eval", script, example], folder)).toBe("aws,random\n");

  cpSync(join(folder, "node_modules/tftree/examples"), folder, { recursive: true });
  const types = ["--types", "node", "--typeRoots", resolve("node_modules/@types")];
  expect(
    exec(
      tool("tsc"),
      ["--strict", "--module", "nodenext", "--target", "es2022", ...types, "lint.ts", "plan-roots.ts"],
      folder,
    ),
  ).toBe("");
}

beforeAll(() => expectWorking(consumer));

test("publint and arethetypeswrong find nothing", () => {
  expect(exec(tool("publint"), ["run", "--strict", tarball])).toContain("All good");
  expect(JSON.parse(exec(tool("attw"), [tarball, "--format", "json"])).analysis.types).toEqual({ kind: "included" });
});

test("the dependencies are exactly the packages that the shipped code loads", () => {
  const installed = join(consumer, "node_modules/tftree");
  const imported = glob.sync("dist/**/*.{js,mjs,cjs}", { cwd: installed, absolute: true }).flatMap((file) => {
    const specifiers = readFileSync(file, "utf8").matchAll(
      /(?:(?<!\w\.)require\(|^(?:im|ex)port .*from )["`]((?:@\w+\/)?\w[\w.-]*)["`/]/gm,
    );
    return Array.from(specifiers, ([, name]) => name).filter((name) => name !== "url");
  });
  const { dependencies } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  // A worker thread loads this one.
  expect([...new Set([...imported, "@cdktf/hcl2json"])].sort()).toEqual(Object.keys(dependencies));
});

function sourceRepository() {
  const repository = tempTree({});
  for (const path of ["package.json", "package-lock.json", ".npmrc", "tsconfig.json", "scripts", "src", "examples"])
    cpSync(path, join(repository, path), { recursive: true });
  commitAll(repository);
  return repository;
}

test("the package installs from a Git URL", () => {
  const folder = tempTree({});
  install(folder, `git+file://${sourceRepository()}`);
  expectWorking(folder);
});

test("npm pack in a clone prints only the file's name, as pre-commit needs", () => {
  expect(exec("npm", ["pack"], sourceRepository())).toMatch(/^tftree-[\d.]+\.tgz\n$/);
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
  commitAll(cwd);
  writeTree(cwd, { "net/new.tf": "" });
  const { stdout } = await run(process.execPath, [join(consumer, "plan-roots.js"), "main", "1.8.5", "1.9.0"], { cwd });
  expect(JSON.parse(stdout)).toEqual({ root: "prod", engine: "terraform", version: "1.8.5", complete: true });
});
