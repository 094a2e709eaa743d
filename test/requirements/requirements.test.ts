import { expect, test } from "vitest";
import {
  coreRequirement,
  mergeRequirements,
  ownRequirements,
  providerRequirements,
  providerTypes,
  requirementsByModule,
  resolveProvider,
} from "../../src/index.js";
import { load, placeOf } from "../support/memory.js";

const requires = (entries, core = ">= 1.0") =>
  `terraform {\n  required_version = "${core}"\n  required_providers {\n    ${entries}\n  }\n}\n`;
const call = (name, source, providers = "") =>
  `module "${name}" {\n  source = "${source}"\n  providers = { ${providers} }\n}\n`;
const texts = (requirements) =>
  Array.from(requirements.values(), ({ provider, constraints }) => `${provider.type} ${constraints}`.trim());

const { config } = load({
  "main.tf": `${requires('aws = "~> 5.7"')}${call("net", "./net")}${call("again", "./net")}resource "terraform_data" "x" {}\n`,
  "net/main.tf": `${requires('amazon = { source = "hashicorp/aws", version = ">=5, != 5.8.0" }', "< 1.9")}data "dns_a" "x" {}\n`,
  "tests/a.tftest.hcl": 'run "setup" {\n  module { source = "./seed" }\n}\n',
  "seed/main.tf": requires('random = "3.1.0"', ">= 1.6"),
});

test("constraints merge across the tree, and each keeps its module and range", () => {
  const aws = providerRequirements(config).get("registry.terraform.io/hashicorp/aws");
  expect(`${aws.constraints}`).toBe(">= 5.0.0, ~> 5.7, != 5.8.0");
  expect(aws.origins.map(({ module, range }) => `${module} ${placeOf(range)}`)).toEqual([
    " main.tf:4",
    "module.again net/main.tf:4",
    "module.net net/main.tf:4",
  ]);
  expect(["5.7.1", "5.8.0", "6.0.0"].map((version) => aws.allows(version))).toEqual([true, false, false]);
});

test("there are views of the whole tree, with or without tests, of each module, and of the root alone", () => {
  expect(texts(providerRequirements(config))).toEqual([
    "aws >= 5.0.0, ~> 5.7, != 5.8.0",
    "dns",
    "random 3.1.0",
    "terraform",
  ]);
  expect(providerTypes(config, { tests: false }).map(({ type }) => type)).toEqual(["aws", "dns", "terraform"]);
  expect(texts(ownRequirements(config))).toEqual(["aws ~> 5.7", "terraform"]);
  const byModule = requirementsByModule(config);
  expect([...byModule.keys()]).toEqual(["", "module.again", "module.net", "test.tests.a", "test.tests.a.run.setup"]);
  expect(texts(byModule.get("module.net"))).toEqual(["aws >= 5.0.0, != 5.8.0", "dns"]);
});

test("two sets of requirements merge", () => {
  const other = load({ "main.tf": requires('aws = "< 5.9"\n    tls = {}') }).config;
  expect(texts(mergeRequirements(ownRequirements(config), providerRequirements(other)))).toEqual([
    "aws ~> 5.7, < 5.9.0",
    "tls",
    "terraform",
  ]);
});

test("the merged required_version picks an engine release", () => {
  const releases = ["1.5.7", "1.8.5", "1.9.0-rc1", "1.9.0"];
  expect(coreRequirement(config).newest(releases)).toBe("1.8.5");
  expect([true, false].map((tests) => coreRequirement(config, { tests }).allows("1.5.7"))).toEqual([false, true]);
});

test("a provider resolves through inheritance, maps, aliases and other local names", () => {
  const tree = load({
    "main.tf": `${requires("aws = { configuration_aliases = [aws.given] }")}provider "aws" {}\nprovider "aws" { alias = "west" }\n${call("mid", "./mid", "aws = aws.west, aws.x = aws, aws.y = aws.gone")}`,
    "mid/main.tf": `${requires("aws = { configuration_aliases = [aws.x, aws.y] }")}provider "dns" { a = 1 }\n${call("leaf", "../leaf", "amazon.z = aws.x")}`,
    "leaf/main.tf": `${requires('amazon = { source = "hashicorp/aws", configuration_aliases = [amazon.z] }')}resource "a_b" "c" { provider = amazon.z }\n`,
  }).config;
  const leaf = tree.descendant(["mid", "leaf"]);
  const resolved = (node, user) => {
    const { module, provider, alias, status } = resolveProvider(node, user);
    return [module, provider.type, alias, status];
  };
  expect(resolved(leaf, "amazon")).toEqual(["", "aws", "west", "configured"]);
  expect(resolved(leaf, leaf.module.resources.get("a_b.c"))).toEqual(["", "aws", undefined, "configured"]);
  expect(resolved(leaf, "dns")).toEqual(["module.mid", "dns", undefined, "configured"]);
  expect(resolved(leaf, "tls")).toEqual(["", "tls", undefined, "implied"]);
  expect(resolved(leaf, "amazon.west")).toEqual(["module.mid.module.leaf", "aws", "west", "undefined"]);
  expect(resolved(leaf.parent, "aws.y")).toEqual(["", "aws", "gone", "undefined"]);
  expect(resolved(tree, "aws.given")).toEqual(["", "aws", "given", "expected"]);
});

test("requirements can be written as JSON", () => {
  const { config } = load({ "main.tf": 'terraform {\n  required_providers {\n    aws = "~> 5.0"\n  }\n}\n' });
  expect(JSON.parse(JSON.stringify(providerRequirements(config)))).toMatchObject({
    "registry.terraform.io/hashicorp/aws": {
      provider: "registry.terraform.io/hashicorp/aws",
      constraints: "~> 5.0",
      origins: [{ module: "", kind: "declared", localName: "aws", range: { start: { line: 3 } } }],
    },
  });
});

test("a function that looks at a tree takes a loaded root too, and says so of a path", () => {
  const root = load({ "main.tf": 'resource "random_pet" "a" {}' });
  expect(providerTypes(root).join()).toBe("registry.terraform.io/hashicorp/random");
  expect(() => providerTypes("infra")).toThrow("Pass what loadConfig gives");
});
