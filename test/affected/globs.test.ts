import { expect, test } from "vitest";
import { ReadGlobs } from "../../src/workspace/affected/read-globs.js";
import { BACKEND, call, EMPTY } from "../support/code.js";
import { inMemory, local, resource, variable } from "./support.js";

function globsOf(files) {
  const { workspace } = inMemory(files);
  const root = workspace.loader.root("/r/a");
  return new ReadGlobs(workspace).of(root, root.deployments()[0]);
}

test("globs take in the modules, the reads and the files that could apply", () => {
  const globs = globsOf({
    "a/main.tf":
      variable("size") + call("../m") + resource('x = "../src"\n y = file("../d/${terraform.workspace}.json")'),
    "m/main.tf": local('file("${path.module}/../policy.json")'),
    "policy.json": "",
    "src/a.py": "",
    "d/dev.json": "",
    "env/prod.tfvars": "size = 1",
    ".terraform-version": "1.15.5",
  });
  expect(globs).toEqual([
    "**/*",
    "../.terraform-version",
    "../d/*.json",
    "../env/prod.tfvars",
    "../m/**/*",
    "../policy.json",
    "../src/**/*",
  ]);
});

test("globs leave out the README and the modules below a root, unless it uses them", () => {
  const files = { "a/README.md": "", "a/called/main.tf": EMPTY, "a/read/main.tf": BACKEND, "a/apart/main.tf": BACKEND };
  const main = call("./called") + resource('x = "read"');
  expect(globsOf({ ...files, "a/main.tf": main })).toEqual(["**/*", "!README.md", "!apart"]);
  expect(globsOf({ ...files, "a/main.tf": main + local('file("README.md")') })).toEqual(["**/*", "!apart"]);
  expect(globsOf({ ...files, "a/main.tf": resource('x = "."') })).toEqual(["**/*"]);
});

test("globs hold no value of a variable", () => {
  const reads = local('[file("../d/${var.v}/${var.v}.pem"), fileset("../d", "${var.v}-*.json")]');
  const main = variable("v") + reads + resource('x = "../${var.v}"') + call("../${var.v}");
  const globs = globsOf({ "a/main.tf": main, "a/terraform.tfvars": 'v = "SEKRET"', "d/x": "" });
  expect(globs).toEqual(["**/*", "../d/**/*.pem", "../d/*.json"]);
});

test("a root that may read anything gets the whole repository", () => {
  expect(globsOf({ "a/main.tf": variable("v") + local("file(var.v)") })).toEqual(["../**/*"]);
});
