import { describe, expect, test } from "vitest";
import { Source } from "../../src/diagnostics/source.js";
import { parseExpression } from "../../src/hcl/parse.js";
import { evaluate, instancesOf } from "../../src/index.js";
import { load } from "../support/memory.js";

const plan = (files, options?) =>
  instancesOf(load(typeof files === "string" ? { "main.tf": files } : files, options), options);
const shown = (value) => value && JSON.parse(JSON.stringify(value));
const addresses = (items) => items.map(({ address }) => address);
const expression = (text) => parseExpression(new Source("test", text), () => {});
const valueIn = (instance, text) => shown(instance.evaluate(expression(text)));
const OPENTOFU = { engine: "opentofu" };

const NETWORK = {
  "terraform.tfvars": 'stage = "prod"',
  "main.tf": `
    variable "stage" {}
    provider "aws" {
      alias  = "west"
      region = "\${var.stage}-west"
    }
    module "net" {
      source    = "./net"
      for_each  = toset(["b", "a"])
      settings  = { name = "\${var.stage}-\${each.key}" }
      providers = { aws = aws.west }
    }
    resource "aws_instance" "web" {
      count = 2
      tags  = { Net = module.net["a"].name, Vpc = module.net["a"].id, Index = count.index }
    }`,
  "net/main.tf": `
    variable "settings" { type = object({ name = string, size = optional(number, 16) }) }
    resource "aws_vpc" "main" {
      name = var.settings.name
      size = var.settings.size
    }
    output "name" { value = aws_vpc.main.name }
    output "id" { value = aws_vpc.main.id }`,
};

describe("instances", () => {
  test("values pass down through calls, and up through outputs and arguments", () => {
    const tree = plan(NETWORK);
    expect(addresses(tree.modules())).toEqual(["", 'module.net["a"]', 'module.net["b"]']);
    expect(addresses(tree.resources({ type: "aws_instance" }))).toEqual(["aws_instance.web[0]", "aws_instance.web[1]"]);
    expect(shown(tree.resource("aws_instance.web[1]").value("tags"))).toEqual({
      Net: "prod-a",
      Vpc: "(unknown)",
      Index: 1,
    });
    expect(shown(tree.resource('module.net["b"].aws_vpc.main').values())).toEqual({ name: "prod-b", size: 16 });
    expect(shown(tree.module('module.net["b"]').output("name"))).toBe("prod-b");
    expect(tree.resource("aws_instance.web[2]")).toBeUndefined();
    expect(tree.diagnostics()).toEqual([]);
  });

  test("a path into a value tells what is absent from what is unknown", () => {
    const web = plan(NETWORK).resource("aws_instance.web[0]");
    expect(web.value("tags", "Owner")).toBeUndefined();
    expect(web.value("ami")).toBeUndefined();
    expect(web.value("tags", "Vpc", "deeper").kind).toBe("unknown");
  });

  test("each has its provider configuration, with that block's values", () => {
    const tree = plan(NETWORK);
    const { provider } = tree.resource('module.net["a"].aws_vpc.main');
    expect(provider.address).toBe('provider["registry.terraform.io/hashicorp/aws"].west');
    expect(shown(provider.value("region"))).toBe("prod-west");
    expect(shown(tree.resource("aws_instance.web[0]").provider.values())).toEqual({});
  });

  test("a provider's for_each is chosen in the resource or in a call above it", () => {
    const files = {
      "main.tf": `
        provider "aws" {
          alias    = "by"
          for_each = { eu = "eu-west-1", us = "us-east-1" }
          region   = each.value
        }
        resource "aws_vpc" "own" { provider = aws.by["us"] }
        module "m" {
          source    = "./m"
          for_each  = toset(["eu"])
          providers = { aws = aws.by[each.key] }
        }`,
      "m/main.tf": 'resource "aws_vpc" "passed" {}',
    };
    const providers = plan(files, OPENTOFU)
      .resources()
      .map(({ provider }) => [provider.address, shown(provider.value("region"))]);
    expect(providers).toEqual([
      ['provider["registry.opentofu.org/hashicorp/aws"].by["us"]', "us-east-1"],
      ['provider["registry.opentofu.org/hashicorp/aws"].by["eu"]', "eu-west-1"],
    ]);
  });

  test("enabled gives one instance with no key, or null", () => {
    const block = (name, enabled) => `resource "a_b" "${name}" {\n x = 1\n lifecycle { enabled = ${enabled} }\n}\n`;
    const tree = plan(block("on", true) + block("off", false), OPENTOFU);
    expect(addresses(tree.resources())).toEqual(["a_b.on"]);
    expect(valueIn(tree.root, "[a_b.on.x + 0, a_b.off, a_b.on == null]")).toEqual([1, null, false]);
  });

  test("keys are written as a plan writes them, and can be looked up", () => {
    const tree = plan('resource "a_b" "c" { for_each = toset(["$${x}", "q\\"", "\\u00a0", "é\\n", "__proto__"]) }');
    const all = addresses(tree.resources());
    expect(all).toEqual(['a_b.c["$${x}"]', 'a_b.c["__proto__"]', 'a_b.c["q\\""]', 'a_b.c["\\u00a0"]', 'a_b.c["é\\n"]']);
    expect(all.map((address) => tree.resource(address).address)).toEqual(all);
  });

  test("the environment, --var and the workspace count", () => {
    const options = {
      env: { TF_VAR_list: '["a"]', TF_WORKSPACE: "dev" },
      variables: [{ name: "count_of", value: "2" }],
    };
    const { root } = plan(
      'variable "list" { type = list(string) }\nvariable "count_of" { type = number }\nvariable "unset" {}',
      options,
    );
    expect(valueIn(root, "[var.list, var.count_of, terraform.workspace, var.unset]")).toEqual([
      ["a"],
      2,
      "dev",
      "(unknown)",
    ]);
  });

  test("two modules can use each other's outputs", () => {
    const call = (name, other) => `module "${name}" {\n source = "./m"\n given = module.${other}.own\n}\n`;
    const child = 'variable "given" {}\noutput "own" { value = 1 }\noutput "echo" { value = var.given + 1 }';
    const tree = plan({ "main.tf": call("a", "b") + call("b", "a"), "m/main.tf": child });
    expect(valueIn(tree.root, "module.a")).toEqual({ own: 1, echo: 2 });
    expect(tree.diagnostics()).toEqual([]);
  });

  test("one question leaves the rest alone", () => {
    const tree = plan('resource "a_b" "huge" { count = 1e9 }\nresource "a_b" "small" { x = 1 }');
    expect(shown(tree.resource("a_b.small").value("x"))).toBe(1);
  });

  test("a chain of references can have any length, and a loop of any length is an error", () => {
    const chain = (last) => {
      const links = Array.from(
        { length: 1500 },
        (_, index) => `resource "a_b" "r${index}" { x = try(a_b.r${index + 1}.x) }`,
      );
      return plan(`${links.join("\n")}\nresource "a_b" "r1500" { x = ${last} }`);
    };
    expect(shown(chain("1").resource("a_b.r0").value("x"))).toBe(1);
    const loop = chain("a_b.r0.x");
    expect(shown(loop.resource("a_b.r0").value("x"))).toBe("(unknown)");
    expect(loop.diagnostics().map(({ code }) => code)).toEqual(["circular-reference"]);
  });

  test("a cycle of locals is an error even in a module with no instances", () => {
    const tree = plan({
      "main.tf": 'module "m" {\nsource = "./m"\ncount = 0\n}',
      "m/main.tf": "locals {\na = local.b\nb = local.a\n}",
    });
    expect(tree.diagnostics().map(({ code }) => code)).toEqual(["circular-reference"]);
  });

  test("a count that depends on its own block is an error", () => {
    const tree = plan('resource "a_b" "c" { count = length(a_b.c) }');
    expect(addresses(tree.unexpanded())).toEqual(["a_b.c"]);
    expect(tree.diagnostics().map(({ code }) => code)).toEqual(["circular-reference"]);
  });

  test("a node's scope holds what all its instances share", () => {
    const { config } = load(NETWORK);
    const value = evaluate(expression("[var.settings, path.module]"), config.children.get("net").scope);
    expect(shown(value)).toEqual([{ name: "(unknown)", size: 16 }, "net"]);
  });

  test("what the instances share is not confused with what they do not", () => {
    const tree = plan(`resource "a_b" "c" {
      count = 20
      x = [upper("a"), format("%d", count.index), [for n in [1] : n + count.index], count.index > 9 ? "high" : "low"]
      dynamic "d" {
        for_each = ["p", "q"]
        content { y = upper(d.value) }
      }
    }`);
    const all = tree.resources().map((instance) => shown(instance.values()));
    expect(all[19]).toEqual({ x: ["A", "19", [20], "high"], d: [{ y: "P" }, { y: "Q" }] });
  });
});

describe("nested blocks", () => {
  const EXPECTED = { disk: [{ size: 1 }, { size: 10, part: [{ name: "a0" }] }, { size: 20, part: [{ name: "b0" }] }] };

  test("dynamic and plain ones keep their order", () => {
    const [instance] = plan(`resource "a_b" "c" {
      disk { size = 1 }
      dynamic "disk" {
        for_each = { b = 20, a = 10 }
        iterator = each_disk
        content {
          size = each_disk.value
          dynamic "part" {
            for_each = ["x"]
            content { name = "\${each_disk.key}\${part.key}" }
          }
        }
      }
    }`).resources();
    expect(shown(instance.values())).toEqual(EXPECTED);
    expect(instance.blocks("disk").map((disk) => shown(disk.value("size")))).toEqual([1, 10, 20]);
  });

  test("JSON gives the same", () => {
    const part = { for_each: ["x"], content: { name: "${disk.key}${part.key}" } };
    const disk = { for_each: { b: 20, a: 10 }, content: { size: "${disk.value}", dynamic: { part } } };
    const json = { resource: { a_b: { c: { disk: { size: 1 }, dynamic: { disk } } } } };
    const [instance] = plan({ "main.tf.json": JSON.stringify(json) }).resources();
    expect(shown(instance.values())).toEqual(EXPECTED);
  });

  test("an unknown collection makes the whole type unknown", () => {
    const [instance] = plan(
      'resource "a_b" "c" {\ndisk {}\ndynamic "disk" {\nfor_each = a_b.d.list\ncontent {}\n}\n}\nresource "a_b" "d" {}',
    ).resources();
    expect(instance.blocks("disk").map(({ isExpanded }) => isExpanded)).toEqual([true, false]);
    expect(shown(instance.values())).toEqual({ disk: "(unknown)" });
  });
});

describe("never a guess", () => {
  const { root } = plan(`
    data "a_zones" "all" {}
    resource "a_b" "c" {
      name  = "n"
      empty = null
      disk { size = 1 }
    }`);

  test.each([
    ['try(data.a_zones.all.names[0], "none")', "(unknown)"],
    ["can(a_b.c.id)", "(unknown)"],
    ["a_b.c.empty", "(unknown)"],
    ['lookup(a_b.c, "left_out", "default")', "(unknown)"],
    ["keys(a_b.c)", "(unknown)"],
    ["a_b.c.id == null", "(unknown)"],
    ['"x${a_b.c.id}" == "x1"', "(unknown)"],
    ['merge({ name = "m", other = 1 }, a_b.c).other', "(unknown)"],
    ['merge({ name = "m" }, a_b.c, { more = 1 }).name', "n"],
    ['lookup(a_b.c, "name", "default")', "n"],
    ["[a_b.c.disk[0].size + 0, a_b.c.disk.size + 0, sum(a_b.c.disk[*].size), a_b.c[*].name]", [1, 1, 1, ["n"]]],
    ['[a_b.c != null, "x${a_b.c.id}" != null, "arn:${a_b.c.id}" != ""]', [true, true, true]],
    [
      "[for index, zone in slice(data.a_zones.all.names, 0, 2) : [index, zone]]",
      [
        [0, "(unknown)"],
        [1, "(unknown)"],
      ],
    ],
    ["try(slice(data.a_zones.all.names, 0, 2), [])", "(unknown)"],
    ["length([a_b.c.id, a_b.c.arn])", 2],
  ])("%s", (text, expected) => expect(valueIn(root, text)).toEqual(expected));

  test("an unknown count leaves a block unexpanded, and its arguments readable", () => {
    const tree = plan({
      "main.tf": `
        data "a_zones" "all" {}
        resource "a_subnet" "all" {
          count = length(data.a_zones.all.names)
          tags  = { Team = "net", Index = count.index }
        }
        module "m" {
          source   = "./m"
          for_each = toset([data.a_zones.all.id])
          team     = "web"
        }
        module "remote" { source = "acme/thing/aws" }
        module "none" {
          source = "acme/thing/aws"
          count  = 0
        }`,
      "m/main.tf": 'variable "team" {}\nresource "a_b" "c" { team = var.team }',
    });
    expect(addresses(tree.resources())).toEqual(["data.a_zones.all"]);
    expect(addresses(tree.unexpanded())).toEqual(["a_subnet.all", "module.m", "module.remote"]);
    const standIns = tree.resources({ withUnexpanded: true }).filter(({ isExpanded }) => !isExpanded);
    expect(standIns.map((instance) => [instance.address, shown(instance.values())])).toEqual([
      ["a_subnet.all", { tags: { Team: "net", Index: "(unknown)" } }],
      ["module.m.a_b.c", { team: "web" }],
    ]);
  });

  test("sensitive and ephemeral values stay masked", () => {
    const tree = plan({
      "terraform.tfvars": 'secret = ["SEKRET"]\npassing = "SEKRET"',
      "main.tf": `
        variable "secret" { sensitive = true }
        variable "passing" { ephemeral = true }
        ephemeral "a_password" "p" { seed = "SEKRET" }
        resource "a_b" "c" {
          plain = "x-\${var.secret[0]}"
          freed = nonsensitive(var.passing)
          drawn = ephemeral.a_password.p.seed
          dynamic "rule" {
            for_each = var.secret
            content { name = rule.value }
          }
        }`,
    });
    const [instance] = tree.resources();
    expect(addresses(tree.resources())).toEqual(["a_b.c"]);
    const everything = [instance, instance.blocks("rule")[0].values(), tree.resource("ephemeral.a_password.p")];
    expect(JSON.stringify(everything)).not.toContain("SEKRET");
    expect(shown(instance.value("plain"))).toBe("(sensitive)");
  });

  test("a billion instances are refused", () => {
    const tree = plan('resource "a_b" "c" { count = 1e9 }');
    expect(addresses(tree.unexpanded())).toEqual(["a_b.c"]);
    expect(tree.diagnostics().map(({ code }) => code)).toEqual(["too-many-instances"]);
  });
});

test("schemas give arguments their types, and mask what the provider hides", () => {
  const attributes = {
    port: { type: "number", optional: true },
    zones: { type: ["set", "string"], optional: true },
    password: { type: "string", optional: true, sensitive: true },
  };
  const schemas = new Map([
    ["registry.terraform.io/hashicorp/a", { resource_schemas: { a_b: { block: { attributes } } } }],
  ]);
  const text =
    'resource "a_b" "c" {\nport = "80"\nzones = ["b", "a", "b"]\npassword = "p"\n}\nresource "a_d" "e" { for_each = a_b.c.zones }';
  const tree = plan(text, { schemas });
  expect(shown(tree.resource("a_b.c").values())).toEqual({ port: 80, zones: ["a", "b"], password: "(sensitive)" });
  expect(addresses(tree.resources({ type: "a_d" }))).toEqual(['a_d.e["a"]', 'a_d.e["b"]']);
  expect(tree.diagnostics()).toEqual([]);
});
