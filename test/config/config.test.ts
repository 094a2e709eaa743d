import { expect, test } from "vitest";
import { buildConfig, buildModule, Config, parseFile, providerRequirements, Source, textOf } from "../../src/index.js";
import { findings, load } from "../support/memory.js";

const call = (name, source) => `module "${name}" { source = "${source}" }\n`;
const TREE = {
  "main.tf": call("b", "./leaf") + call("a", "./mid"),
  "mid/main.tf": call("c", "../leaf/"),
  "leaf/main.tf": "",
};

test("each node knows its place, and iteration goes parents first in name order", () => {
  const { config } = load(TREE);
  const node = config.descendant(["a", "c"]);
  expect(Array.from(config, ({ address }) => address)).toEqual(["", "module.a", "module.a.module.c", "module.b"]);
  expect(node).toMatchObject({
    path: ["a", "c"],
    key: "a.c",
    status: "loaded",
    source: { kind: "local", normalized: "../leaf" },
  });
  expect(node.parent).toBe(config.children.get("a"));
  expect(node.root).toBe(config);
  expect(textOf(node.callRange)).toBe('module "c"');
  expect(node.module).toBe(config.children.get("b").module);
});

test("a module is found by its address, with or without instance keys", () => {
  const { config } = load(TREE);
  const found = (address) => config.descendant(address)?.key;
  expect(
    ['module.a["x.module.y"].module.c[0]', "module.a.module.c", "", "module.nope", "a.c", "module."].map(found),
  ).toEqual(["a.c", "a.c", "", undefined, undefined, undefined]);
});

test("an empty Config has nothing, and is complete", () => {
  const empty = Config.empty();
  expect([[...empty].length, providerRequirements(empty).size, empty.complete]).toEqual([1, 0, true]);
});

test("buildConfig asks a walker of the caller's own", () => {
  const module = (text) => buildModule([parseFile(new Source("main.tf", text))]);
  const root = module(
    'module "a" {\n  source  = "acme/net/aws"\n  version = "~> 1.0"\n}\nmodule "b" { source = "acme/gone/aws" }\n',
  );
  const { config, valid, complete } = buildConfig(root, ({ key, versionConstraints }) =>
    key === "a"
      ? { module: module('resource "aws_vpc" "x" {}\n'), version: versionConstraints.newest(["1.2.0", "2.0.0"]) }
      : { status: "not-installed" },
  );
  expect(Array.from(config, ({ status, version }) => [status, version])).toEqual([
    ["loaded", undefined],
    ["loaded", "1.2.0"],
    ["not-installed", undefined],
  ]);
  expect([valid, complete]).toEqual([true, false]);
});

test("a cycle is an error that prints the cycle", () => {
  const loaded = load({
    "main.tf": call("ping", "./ping"),
    "ping/main.tf": call("pong", "../pong"),
    "pong/main.tf": call("back", "../ping"),
  });
  expect(findings(loaded)).toEqual(["module-cycle pong/main.tf:1"]);
  expect(loaded.diagnostics[0].detail).toContain("ping -> pong (module.pong) -> ping (module.back)");
  expect(loaded.config.descendant(["ping", "pong", "back"]).status).toBe("cycle");
});

test("a computed source that never ends is a cycle too", () => {
  expect(findings(load({ "main.tofu": 'locals { s = "./" }\nmodule "m" { source = local.s }\n' }))).toEqual([
    "module-cycle main.tofu:2",
  ]);
});

function chain(length, callsEach) {
  const files = { "main.tf": call("a", "./m0"), [`m${length}/main.tf`]: "" };
  for (let index = 0; index < length; index++)
    files[`m${index}/main.tf`] = callsEach.map((name) => call(name, `../m${index + 1}`)).join("");
  return load(files);
}

test("a tree is loaded up to a limit of size and depth, and refused beyond it", () => {
  expect([...chain(14, ["a", "b"]).config]).toHaveLength(2 ** 15);
  expect(chain(990, ["a"])).toMatchObject({ valid: true, complete: true });
  for (const refused of [chain(30, ["a", "b"]), chain(1100, ["a"])]) {
    expect(refused.diagnostics.map(({ code }) => code)).toEqual(["tree-too-large"]);
    expect(Array.from(refused.config, ({ status }) => status)).toEqual(["loaded", "too-large"]);
  }
});

test("a small tree with huge addresses is refused too", () => {
  expect(chain(14, ["a".repeat(2000), "b".repeat(2000)]).diagnostics.map(({ code }) => code)).toEqual([
    "tree-too-large",
  ]);
});
