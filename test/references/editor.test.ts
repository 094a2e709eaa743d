import { expect, test } from "vitest";
import { commentsOf, MemoryFileSystem, ReferenceGraph, Source, textOf, Workspace } from "../../src/index.js";

const FILES = {
  "/r/a/main.tf": `terraform {
  backend "local" {}
}
variable "size" {}
module "net" {
  source = "../net"
  size   = var.size
  count  = 2
}
output "id" { value = module.net[var.size].id }`,
  "/r/a/terraform.tfvars": "size = 1",
  "/r/a/z.auto.tfvars": "size = 2",
  "/r/a/prod.tfvars": "size = 3",
  "/r/a/tests/net.tftest.hcl": `run "own" {
  variables { size = 4 }
}
run "net" {
  module { source = "../net" }
  variables { size = 5 }
}`,
  "/r/b/main.tf.json": '{ "module": { "x": { "source": "../net", "size": 6 } } }',
  "/r/net/main.tf": 'variable "size" {}\noutput "id" { value = "${var.size}-${var.sizes}" }',
  "/r/net/main.tftest.hcl": `variables { size = 7 }
run "a" {
  assert {
    condition     = var.size > 0
    error_message = "No."
  }
}`,
  "/r/modules/unused/main.tf": "",
};
const open = () => new Workspace("/r", { fileSystem: new MemoryFileSystem(FILES), env: {} });
const placeOf = ({ source, start }) => `${source.filename}:${source.position(start).line}`;

test("the reference at a cursor leads to its declaration", () => {
  const graph = new ReferenceGraph(open().loader.loadConfig("/r/a"));
  const at = (path, text) => graph.referenceAt(path, FILES[path].lastIndexOf(text))?.to.address;
  expect(at("/r/a/main.tf", ".id")).toBe("module.net.output.id");
  expect(at("/r/a/main.tf", "size]")).toBe("var.size");
  expect(at("/r/net/main.tf", "size}")).toBe("module.net.var.size");
  expect(at("/r/a/main.tf", "count")).toBeUndefined();
});

test("the callers of a folder are its module blocks, also in JSON and in tests", () => {
  const callers = open().callersOf("/r/net");
  expect(callers.map(({ callRange }) => placeOf(callRange))).toEqual([
    "/r/a/main.tf:5",
    "/r/a/tests/net.tftest.hcl:5",
    "/r/b/main.tf.json:1",
  ]);
});

test("the uses of a variable", () => {
  const uses = (folder) =>
    open()
      .usesOfVariable(folder, "size")
      .map(({ kind, range }) => `${kind} ${placeOf(range)}`);
  expect(uses("/r/net")).toEqual([
    "reference /r/net/main.tf:2",
    "argument /r/a/main.tf:7",
    "argument /r/b/main.tf.json:1",
    "test /r/a/tests/net.tftest.hcl:6",
    "test /r/net/main.tftest.hcl:1",
    "test /r/net/main.tftest.hcl:4",
  ]);
  expect(uses("/r/a")).toEqual([
    "reference /r/a/main.tf:7",
    "reference /r/a/main.tf:10",
    "input /r/a/terraform.tfvars:1",
    "input /r/a/z.auto.tfvars:1",
    "input /r/a/prod.tfvars:1",
    "test /r/a/tests/net.tftest.hcl:2",
  ]);
});

test("an edit to a module that nothing calls gives a new tree", () => {
  const workspace = open();
  const before = new Set(workspace.loadAll());
  workspace.setText("/r/modules/unused/main.tf", "locals {}");
  const changed = workspace.loadAll().filter((root) => !before.has(root));
  expect(changed.map(({ directory }) => directory)).toEqual(["/r/modules/unused"]);
});

test.each([
  ["# a\r\nx = 1 // b\r\n/* c\n d */ y = 2", ["# a", "// b", "/* c\n d */"]],
  ['b "#no" "//no" {\n  x = "http://no#no" # yes "q\n}', ['# yes "q']],
  ['x = "#no ${1 /* yes */} \\"#no" # too', ["/* yes */", "# too"]],
  ["x = <<-E\n  # no\n  ${a} // no\n  %{ if a }# no%{ endif }\n  E\n# yes", ["# yes"]],
  ['x = { "#no" = 1, # yes\n}', ["# yes"]],
  ['x = = "#no" # yes\n/* open', ["# yes", "/* open"]],
])("the comments of %j", (text, expected) => {
  expect(commentsOf(new Source("main.tf", text)).map(textOf)).toEqual(expected);
});
