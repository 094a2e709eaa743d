import { expect, test } from "vitest";
import { check, instancesOf, loadConfig, toPlain } from "../../src/index.js";
import { BACKEND } from "../support/code.js";
import { repositoryAt } from "../support/memory.js";

const CLOUD = "terraform {\n  cloud {}\n}\n";
const FAILS_BY_DEFAULT = 'variable "zones" { default = [] }\nlocals { first = var.zones[0] }\n';

function inMemory(files, env = {}) {
  return repositoryAt("/repo", files, { env });
}

test.each([
  ["nothing else sets the variable", {}, ["invalid-index"]],
  ["a tfvars file elsewhere sets another", { "envs/prod.tfvars": "size = 1" }, ["invalid-index"]],
  ["another root's tfvars file sets it", { "b/main.tf": "", "b/terraform.tfvars": "zones = [1]" }, ["invalid-index"]],
  ["a tfvars file beside the roots sets it", { "envs/prod.tfvars": "zones = [1]" }, []],
  ["a tfvars file deep below sets it", { "app/envs/prod/eu/x.tfvars.json": '{ "zones": [1] }' }, []],
  ["only an example of its tfvars file is committed", { "app/terraform.tfvars.example": "" }, []],
  ["it runs in HCP Terraform", { "app/backend.tf": CLOUD }, []],
])("check and a root's defaults, where %s", (_name, files, codes) => {
  const options = inMemory({ "app/backend.tf": BACKEND, "app/main.tf": FAILS_BY_DEFAULT, ...files });
  expect(check("/repo/app", options).diagnostics.map(({ code }) => code)).toEqual(codes);
});

const workspaces = (names) => ({ ".tftree.hcl": `roots "." { workspaces = ${JSON.stringify(names)} }` });

test.each([
  [{}, {}, "default"],
  [{ "cloud.tf": CLOUD }, {}, "(unknown)"],
  [{ "cloud.tf": CLOUD }, { TF_WORKSPACE: "prod" }, "prod"],
  [workspaces(["dev", "prod"]), {}, "(unknown)"],
  [workspaces(["default", "prod"]), {}, "default"],
  [workspaces(["prod"]), {}, "prod"],
])("with %j and %j, the workspace is %s", (files, env, name) => {
  const root = loadConfig("/repo", inMemory({ "main.tf": "locals { it = terraform.workspace }", ...files }, env));
  expect(JSON.stringify(instancesOf(root).root.local("it"))).toBe(JSON.stringify(name));
});

test("at the top of a repository, fileset goes into every folder, and Git's files still cannot be read", () => {
  const main = 'locals {\n  found = fileset(path.module, "**/*.yaml")\n  head = file(".git/HEAD")\n}';
  const { root } = instancesOf(loadConfig("/repo", inMemory({ "main.tf": main, "a.yaml": "", "cfg/b.yaml": "" })));
  expect(toPlain(root.local("found"))).toEqual(["a.yaml", "cfg/b.yaml"]);
  expect(root.local("head").kind).toBe("unknown");
});

test("an encrypted file that a function reads is unknown, with a warning", () => {
  const options = inMemory({ "main.tf": 'locals { a = yamldecode(file("s.yaml")).a }', "s.yaml": "\0GITCRYPT\0abc" });
  const { diagnostics } = check("/repo", options);
  expect(diagnostics.map(({ code, range }) => [code, range.source.filename])).toEqual([
    ["encrypted-file", "/repo/s.yaml"],
  ]);
});
