import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadConfig, MemoryFileSystem, Workspace } from "../../src/index.js";

const fill = (pattern, ...parts) =>
  fc.tuple(...parts).map((texts) => pattern.replace(/#(\d)/g, (_, index) => texts[Number(index)]));

/** Expressions by their type. The variables of the root are unknown to `affected`. */
const { text, map } = fc.letrec((tie) => {
  const [text, list, map, flag] = ["text", "list", "map", "flag"].map((name) => tie(name));
  const choose = (...options) => fc.oneof({ maxDepth: 4, depthIdentifier: "all", depthSize: "max" }, ...options);
  return {
    text: choose(
      fc.constantFrom('"a"', '"b/c"', '"../.."', '""', '"x.txt"', "var.text"),
      fill('"${#0}${#1}"', text, text),
      fill('"${#0}/${#1}.txt"', text, text),
      fill('"%{ if #0 }${#1}%{ else }z%{ endif }"', flag, text),
      fill("(#0 ? #1 : #2)", flag, text, text),
      fill('format("%s-%v%%", #0, #1)', text, text),
      fill('join("/", #0)', list),
      fill('coalesce(#0, null, #1, "last")', text, text),
      fill("try(#0[#1], #2)", map, text, text),
      fill("try(#0.a, #1)", map, text),
      fill("try(#0[1], #1)", list, text),
      fill("lookup(#0, #1, #2)", map, text, text),
      fill("element(#0, 3)", list),
      fill("upper(#0)", text),
      fill('trimprefix(#0, "a-")', text),
      fill('trimsuffix(#0, "b.txt")', text),
      fill('replace(#0, "-", "_")', text),
      fill('replace(#0, "ax", "z")', text),
      fill('dirname("n/${#0}")', text),
      fill('element(split("-", #0), 1)', text),
      fill('"%{ for item in #0 }${item}%{ endfor }"', list),
      fill("one([#0])", text),
      fill('basename("n${#0}")', text),
    ),
    list: choose(
      fc.constantFrom('["p", "q"]', "var.list"),
      fill("[#0, #1]", text, text),
      fill("concat(#0, #1)", list, list),
      fill("flatten([#0, [[#1]]])", list, text),
      fill('[for i, item in #0 : "${i}${item}" if #1]', list, flag),
      fill("[for key, item in toset(#0) : key]", list),
      fill("keys(#0)", map),
      fill("([for item in #0 : { p = item }][*].p)", list),
      fill("(#0[*])", text),
      fill("({ p = #0 }[*].p)", text),
      fill("values(#0)", map),
      fill('formatlist("%s/%s", #0, #1)', text, list),
      fill("[for pair in setproduct(#0, #1) : pair[1]]", list, list),
      fill("reverse(compact(#0))", list),
    ),
    map: choose(
      fc.constantFrom('{ a = "m" }', "{}", "var.map"),
      fill("{ a = #0, (#1) = #2 }", text, text, text),
      fill("merge(#0, #1)", map, map),
      fill('zipmap(["a", "b"], [#0, #1])', text, text),
      fill("merge([#0, #1]...)", map, map),
      fill('{ for key, item in #0 : key => "${item}/v" if #1 }', map, flag),
      fill("{ for item in distinct(#0) : item => #1 }", list, text),
    ),
    flag: choose(
      fc.constantFrom("true", "false", "var.flag"),
      fill("(#0 == #1)", text, text),
      fill("(!#0 || #1)", flag, flag),
      fill("can(#0.a)", map),
      fill("(#0 && #1)", flag, flag),
      fill('(lookup(#0, "b", null) != null)', map),
      fill("(length(#0) > 1)", list),
    ),
  };
});

const VARIABLES = { text: "string", flag: "bool", list: "list(string)", map: "map(string)" };
const values = fc.record({
  text: fc.constantFrom("a", "", "u/v", "a-b", "../../up"),
  flag: fc.constantFrom("true", "false"),
  list: fc.constantFrom("[]", '["a", "w/w"]'),
  map: fc.constantFrom("{}", '{ a = "n", b = "" }'),
});

test("whatever values a plan is given, `affected` counts the file that it then reads", { timeout: 120_000 }, () => {
  const declarations = Object.entries(VARIABLES).map(([name, type]) => `variable "${name}" {\n  type = ${type}\n}\n`);
  const type = 'object({ a = optional(string, "default"), b = optional(string) })';
  const path = '"../data/${var.first}/${var.second.a}.json"';
  const property = fc.property(text, map, values, (first, second, given) => {
    const call = `module "m" {\n  source = "../m"\n  first = ${first}\n  second = ${second}\n}\n`;
    const tree = (use) =>
      new MemoryFileSystem({
        "/r/app/main.tofu": declarations.join("") + call,
        // A value that leads up must be written somewhere. Any other may come from outside.
        "/r/env/up.tfvars": given.text.includes("..") ? `text = "${given.text}"` : "",
        "/r/m/main.tf": `variable "first" {}\nvariable "second" {\n  type = ${type}\n}\n${use}`,
      });
    // As the source of a call, the path is worked out in full by the loader.
    const { config } = loadConfig("/r/app", {
      fileSystem: tree(`module "probe" {\n  source = ${path}\n}\n`),
      variables: Object.entries(given).map(([name, value]) => ({ name, value })),
    });
    const read = config.descendant(["m", "probe"]).source?.normalized;
    fc.pre(read !== undefined);
    const workspace = new Workspace("/r", { fileSystem: tree(`locals {\n  it = file(${path})\n}\n`), env: {} });
    expect(workspace.affected([resolve("/r/app", read)]).roots).toMatchObject([{ diagnostics: [] }]);
    expect(workspace.affected(["/r/data/x.yaml"]).roots).toEqual([]);
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 5), numRuns: Number(process.env.RUNS ?? 150) });
});
