import { describe, expect, test } from "vitest";
import { formatRange, loadConfig, MemoryFileSystem, ReferenceGraph, textOf } from "../../src/index.js";

const graphOf = (files) => new ReferenceGraph(loadConfig(".", { fileSystem: new MemoryFileSystem(files), env: {} }));

const NET = `variable "cidr" {}
variable "other" { default = 1 }
resource "aws_vpc" "main" {
  count = 2
  cidr  = var.cidr
  tags  = { Name = "x", Ports = [80, 443] }
  rule { port = 1 }
  rule { port = 2 }
  dynamic "rule" {
    for_each = []
    content { port = 3 }
  }
}
data "aws_ami" "base" {}
output "id" { value = aws_vpc.main[0].id }
`;
const MAIN = `provider "aws" { region = local.region }
locals {
  region = "x"
  cidr   = "y"
  keys   = {}
}
module "one" {
  source = "./net"
  cidr   = local.cidr
}
module "keyed" {
  source   = "./net"
  for_each = local.keys
  cidr     = each.value
}
module "counted" {
  source = "./net"
  count  = 1
  cidr   = module.one.id
}
module "far" { source = "acme/net/aws" }
`;
const FILES = { "main.tf": MAIN, "net/main.tf": NET };

test.each([
  ["local.cidr", "local.cidr", "local.cidr"],
  ["module.one.id.deeper", "module.one.output.id", "module.one.id.deeper"],
  ['module.one["id"]', "module.one.output.id", 'module.one["id"]'],
  ["module.one", "module.one", "module.one"],
  ["module.one.nope", "module.one", "module.one.nope"],
  ["module.far.id", "module.far", "module.far.id"],
  ["module.keyed[each.key].id.x", "module.keyed.output.id", "module.keyed[each.key].id"],
  ["module.keyed.id", "module.keyed", "module.keyed.id"],
  ["values(module.keyed)[*].id", "module.keyed.output.id", "module.keyed)[*].id"],
  ["module.counted[*].id[0]", "module.counted.output.id", "module.counted[*].id"],
  ["module.counted.*.id", "module.counted.output.id", "module.counted.*.id"],
  ["(module.counted[0]).id", "module.counted.output.id", "module.counted[0]).id"],
  ["var.nope", undefined, "var.nope"],
  ["output.o", undefined, "output.o"],
  ["path.module", undefined, "path.module"],
])("%s leads to %s", (expression, address, text) => {
  const [found] = graphOf({ ...FILES, "o.tf": `output "o" { value = ${expression} }` }).referencesFrom("output.o");
  expect([found.to?.address, textOf(found.range), found.site.attribute.name]).toEqual([address, text, "value"]);
});

describe("a graph", () => {
  const graph = graphOf(FILES);
  const edges = (address) => graph.dependenciesOf(address).map(({ to, reason }) => `${reason} ${to.address}`);

  test("gives the references to a declaration, from its module or its caller", () => {
    const users = (address) => graph.referencesTo(address).map(({ from }) => from.address);
    expect(users("module.one.var.cidr")).toEqual(["module.one.aws_vpc.main"]);
    expect(users("module.one.output.id")).toEqual(["module.counted"]);
    expect(users("module.one")).toEqual(["module.counted"]);
    expect(users("module.keyed.output.id")).toEqual([]);
  });

  test("follows dependencies through calls", () => {
    expect(edges("module.counted.var.cidr")).toEqual(["argument module.one.output.id"]);
    expect(edges("module.counted.var.other")).toEqual([]);
    expect(edges("module.keyed.aws_vpc.main")).toEqual([
      "reference module.keyed.var.cidr",
      "call local.keys",
      "provider provider.aws",
    ]);
    expect(edges("module.one")).toContain("contents module.one.data.aws_ami.base");
    expect(graph.dependentsOf("local.cidr").map(({ from }) => from.address)).toEqual([
      "module.one",
      "module.one.var.cidr",
    ]);
    expect(graph.cycles()).toEqual([]);
  });

  test.each([
    ['module.keyed["a.b"].aws_vpc.main[1]', "net/main.tf:3:1"],
    ["module.one.aws_vpc.main[1] (deposed object 1a2b3c4d)", "net/main.tf:3:1"],
    ["module.one.data.aws_ami.base", "net/main.tf:14:1"],
    ["module.counted[0]", "main.tf:16:1"],
    ["module.one.id", "net/main.tf:15:1"],
    ["module.one.var.cidr", "net/main.tf:1:1"],
    ['provider["registry.terraform.io/hashicorp/aws"]', "main.tf:1:1"],
    ["module.one.aws_vpc.main[0].cidr", "net/main.tf:5:3"],
    ["module.one.aws_vpc.main[0].tags.Ports[1]", "net/main.tf:6:38"],
    ["module.one.aws_vpc.main[0].rule[1].port", "net/main.tf:8:10"],
    ["module.one.aws_vpc.main[0].rule[7].port", "net/main.tf:11:15"],
    ["module.one.aws_vpc.main[0].arn", "net/main.tf:3:1"],
    ["module.far.aws_vpc.main", undefined],
    ["aws_vpc.main", undefined],
    ["not an address", undefined],
  ])("finds %s at %s", (address, place) => {
    const range = graph.locate(address);
    expect(range && formatRange(range)).toBe(place);
  });
});

test("a chain of any length is no cycle", () => {
  const locals = Array.from({ length: 20_000 }, (_, index) => `l${index} = local.l${index + 1}`);
  expect(graphOf({ "main.tf": `locals {\n${locals.join("\n")}\n}` }).cycles()).toEqual([]);
});
