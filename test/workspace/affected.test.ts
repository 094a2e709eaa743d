import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { Workspace } from "../../src/index.js";
import { tempTree, writeTree } from "../support/folders.js";
import { BACKEND, call, EMPTY, names, testRun } from "./support.js";

/** Gives a function from changed paths to the roots that they affect. Beside the files there is a root "other". */
function repository(files, options = () => ({})) {
  const top = tempTree({ ".git/HEAD": "", "other/main.tf": EMPTY });
  writeTree(top, typeof files === "function" ? files(top) : files);
  const workspace = new Workspace(top, { env: {}, ...options(top) });
  const result = (...paths) => workspace.affected(paths.map((path) => join(top, path)));
  return Object.assign((...paths) => names(top, result(...paths).roots).join(" "), { result, top });
}

const local = (expression) => `locals {\n  it = ${expression}\n}\n`;
const variable = (name, body = "") => `variable "${name}" {\n${body}\n}\n`;

function chainOf(length, step) {
  const lines = Array.from({ length }, (_, index) => `l${index + 1} = ${step(`local.l${index}`)}`);
  return `locals {\nl0 = ["x"]\n${lines.join("\n")}\nit = file(jsonencode(local.l${length}))\n}\n`;
}

describe("modules", () => {
  test("reach their callers at any depth, and no other root", () => {
    const affected = repository({
      "a/main.tf": call("../m/top") + call("example/remote/aws", "remote"),
      "b/main.tf": call("../m/leaf"),
      "m/top/main.tf": call("../leaf"),
      "m/leaf/main.tf": EMPTY,
    });
    expect(affected("m/leaf/main.tf")).toBe("a b");
    expect(affected("m/top/gone.tf")).toBe("a");
    expect(affected("m/top/templates/deep/x.tpl")).toBe("a");
    expect(affected("b/.terraform.lock.hcl")).toBe("b");
    expect(affected("m")).toBe("a b");
    expect(affected("README.md", "m/README.md", "m/topping/x")).toBe("");
    expect(affected()).toBe("");
  });

  test("give the chain from the file to the root", () => {
    const { result, top } = repository({
      "a/main.tf": call("../alias"),
      alias: { link: "m" },
      "m/main.tf": local('file("${path.module}/../data/x")'),
    });
    const [{ changes }] = result("data/x", "m/main.tf").roots;
    const steps = changes.map(({ chain }) => chain.map((step) => `${relative(top, step.path)} ${step.relation}`));
    expect(steps).toEqual([
      ["m reads", "alias links-to", "a calls"],
      ["m contains", "alias links-to", "a calls"],
    ]);
  });

  test("below another one keep their files to themselves, also once they are deleted", () => {
    const affected = repository({ "a/main.tf": call("./used"), "a/used/main.tf": EMPTY, "a/nested/main.tf": EMPTY });
    expect(affected("a/nested/main.tf", "a/nested/files/x")).toBe("a/nested");
    expect(affected("a/nested")).toBe("a/nested");
    expect(affected("a/used/x")).toBe("a");
    const { roots, diagnostics } = affected.result("a/gone/main.tf", "a/gone/x.tpl");
    expect([roots, diagnostics.map(({ code }) => code)]).toEqual([[], ["configuration-removed"]]);
  });

  test("that are gone or emptied reach those who still call them", () => {
    const { result } = repository({ "a/main.tf": call("../gone"), "b/main.tf": call("../left"), "left/README": "" });
    expect(result("gone/main.tf", "left/main.tf").roots.map(({ changes }) => changes.length)).toEqual([1, 1]);
  });

  test("that hold only other modules depend on those, which keep the folder in being", () => {
    const affected = repository({ "a/main.tf": call("../m"), "m/inner/main.tf": EMPTY });
    expect(affected("m/inner/main.tf")).toBe("a m/inner");
  });

  test.each(["TOP/m", "file://TOP//m", "file::TOP/%6d", "git::file://TOP//m?ref=main"])("count as %s", (source) => {
    const affected = repository((top) => ({
      "a/main.tf": call(source.replace("TOP", top)),
      "m/main.tf": call("../n"),
      "n/main.tf": EMPTY,
    }));
    expect([affected("n/main.tf"), affected("x")]).toEqual(["a", ""]);
  });

  test("of tests count, unless tests are left out", () => {
    const files = { "a/main.tf": EMPTY, "a/tests/a.tftest.hcl": testRun("../helper"), "helper/main.tf": EMPTY };
    expect(repository(files)("helper/main.tf")).toBe("a");
    expect(repository(files, () => ({ tests: false }))("helper/main.tf")).toBe("");
  });

  test("count for the engine that may plan the root", () => {
    const affected = repository({
      "tofu/main.tofu": call("../m"),
      "either/main.tf": call("../m"),
      "m/main.tf": call("../old"),
      "m/main.tofu": call("../new"),
      "old/main.tf": EMPTY,
      "new/main.tf": EMPTY,
    });
    expect([affected("old/main.tf"), affected("new/main.tf")]).toEqual(["either", "either tofu"]);
  });

  test("that only call each other are listed, since one may be a root with a mistaken call", () => {
    const affected = repository({
      "a/main.tf": call("../b"),
      "b/main.tf": call("../a") + call("../c", "c"),
      "c/main.tf": EMPTY,
    });
    expect([affected("c/main.tf"), affected("other/main.tf")]).toEqual(["a b", "other"]);
  });

  test("that call each other, or are called a million times, are followed to the end", () => {
    const level = (index) =>
      variable("v") +
      local('file("../${var.v}")') +
      ["x", "y"].map((name) => call(`../m${(index + 1) % 20}`, name, "v = var.v")).join("");
    const affected = repository({
      "a/main.tf": call("../m0", "m", 'v = "x"'),
      ...Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`m${index}/main.tf`, level(index)])),
    });
    expect(affected("m19/main.tf")).toBe("a");
  });
});

describe("links", () => {
  const affected = () =>
    repository({
      "a/main.tf": call("./modules/used"),
      "a/versions.tf": { link: "../shared/current.tf" },
      "a/files/deep/x": { link: "../../../hop/x" },
      "a/dead.txt": { link: "../data/gone.txt" },
      "a/modules": { link: "../modules" },
      "shared/current.tf": { link: "v2.txt" },
      "shared/v2.txt": EMPTY,
      hop: { link: "data" },
      "data/x": "",
      "modules/used/main.tf": EMPTY,
      "modules/unused/main.tf": EMPTY,
    });

  test.each(["hop", "data/x", "hop/x", "data/gone.txt", "modules/used/main.tf"])("lead from %s", (path) => {
    expect(affected()(path)).toBe("a");
  });

  test("lead from each hop of a chain, and from nothing beside it", () => {
    expect(affected()("shared/current.tf")).toBe("a shared");
    expect(affected()("shared/v2.txt")).toBe("a shared");
    expect(affected()("data/y", "modules/unused/main.tf")).toBe("modules/unused");
  });
});

describe("computed sources", () => {
  const files = {
    "a/main.tofu": variable("v", 'default = "one"') + call("../pass", "m", "name = var.v"),
    "a/env/prod.tfvars": 'v = "two"',
    "pass/main.tf": variable("name") + call("../${lower(var.name)}"),
    "given.tfvars": 'v = "three"',
    ...Object.fromEntries(["one", "two", "three"].map((name) => [`${name}/main.tf`, BACKEND])),
  };

  test("lead wherever a tfvars file of the root may send them", () => {
    const affected = repository(files);
    expect(["one", "two", "three"].map((name) => affected(`${name}/main.tf`))).toEqual(["a one", "a two", "three"]);
  });

  test("follow a given variable file, which is a dependency itself", () => {
    const affected = repository(files, (top) => ({ variables: [{ file: join(top, "given.tfvars") }] }));
    expect([affected("two/main.tf"), affected("three/main.tf")]).toEqual(["two", "a three"]);
    expect(affected("given.tfvars")).toContain("a ");
  });

  test("need not be known in full if they are remote", () => {
    const main = variable("v") + call("git::https://example.com/m.git?ref=${var.v}");
    expect(repository({ "a/main.tofu": main })("x.txt")).toBe("");
  });
});

test.each([
  ["an unknown source", variable("v") + call("../${var.v}"), "unknown-calls"],
  ["a missing module", call("../missing"), "unknown-calls"],
  ["an invalid source", call("modules"), "unknown-calls"],
  ["no source", 'module "m" {}', "unknown-calls"],
  ["a syntax error", 'module "m" {\n  source = = "../m"\n}', "unknown-calls"],
  ["a list that doubles 60 times", chainOf(60, (last) => `concat(${last}, ${last})`), "unknown-path"],
  ["a list that is nested 5,000 deep", chainOf(5000, (last) => `[${last}]`), "unknown-path"],
  ["an unknown path", variable("v") + local("file(var.v)"), "unknown-path"],
  ["a path whose unknown end may lead up", variable("v") + local('file("${path.module}/${var.v}")'), "unknown-path"],
  ["a path that may lead up from anywhere", variable("v") + local('file("${var.v}/x/..")'), "unknown-path"],
  [
    "a loop of locals",
    'locals {\n  a = [local.a]\n  b = local.b\n  c = file("${local.b}${length(local.a)}")\n}',
    "unknown-path",
  ],
])("a root with %s is listed with that reason", (_, main, code) => {
  const { roots } = repository({ "a/main.tf": call("../m"), "m/main.tf": main }).result("unrelated.txt");
  expect(roots.map(({ changes, diagnostics }) => [changes, diagnostics[0].code])).toEqual([[[], code]]);
});

describe("files that functions read", () => {
  const UNKNOWN = "data.thing.x.id";
  const each = (collection, path) => `resource "a_b" "c" {\n  for_each = ${collection}\n  x = file(${path})\n}\n`;

  // The module is lib/m, and its root is a.
  test.each([
    ...["file", "fileexists", "filebase64", "filemd5", "filesha256", "filebase64sha512", "core::file"].map((name) => [
      local(`${name}("../d/x.txt")`),
      "d/x.txt",
      "lib/d/x.txt",
    ]),
    [local('file("${path.module}/../d/x.txt")'), "lib/d/x.txt", "d/x.txt"],
    [local('file("${path.root}/../d/x.txt")'), "d/x.txt", "d/y.txt"],
    [local('file("${path.cwd}/../d/x.txt")'), "d", "d/y.txt"],
    [local('file("../d/${basename(abspath(path.root))}.txt")'), "d/a.txt", "d/b.txt"],
    [local(`file("../d/\${${UNKNOWN}}.json")`), "d/e/x.json", "d/x.txt"],
    [local(`file("../d/\${${UNKNOWN}}/../../x.txt")`), "e/f/x.txt", "e/y.txt"],
    [local(`file("../d/\${${UNKNOWN}}.json")`), "e/x.json", "e/x.txt"],
    [local(`file("\${path.module}\${${UNKNOWN}}.txt")`), "lib/m/nested/x.txt", "d/x.json"],
    [local('[for p in [{ p = "../d/x.txt" }][*].p : file("${path.root}/${p}")]'), "d/x.txt", "d/y.txt"],
    [local(`file("../d/\${basename(${UNKNOWN})}/x.txt")`), "x.txt", "d/y.txt"],
    [local('[for p in { p = "../d/x.txt" }[*].p : file(p)]'), "d/x.txt", "d/y.txt"],
    [local('[for f in try(fileset(null, "**/*.txt"), []) : file("../d/${f}")]'), "d/x.txt", "e/y.txt"],
    ['resource "a_b" "c" {\n  count = 2\n  x = file("../d/${count.index}")\n}', "d/1", "e/y.txt"],
    [local(`file("\${${UNKNOWN}}/x.txt")`), "d/x.txt", "d/y.txt"],
    [local(`file("../d/\${terraform.workspace}.txt")`), "d/prod.txt", "e/prod.txt"],
    [local(`file(format("%s/../d/%s.txt", path.root, ${UNKNOWN}))`), "d/x.txt", "e/x.json"],
    [local(`file(join("/", ["..", "d", ${UNKNOWN}, "x.txt"]))`), "d/x.txt", "d/y.txt"],
    [local(`file(${UNKNOWN} ? "../d/x.txt" : "../d/y.txt")`), "d/y.txt", "d/z.txt"],
    [local(`file(lookup({ k = "../d/x.txt" }, ${UNKNOWN}, "../d/y.txt"))`), "d/y.txt", "d/z.txt"],
    [local(`file(try({}.k, coalesce(null, "../d/x.txt", ${UNKNOWN})))`), "d/x.txt", "d/z.txt"],
    [local(`file(merge({ k = "../d/x.txt" }, { other = ${UNKNOWN} }).k)`), "d/x.txt", "d/z.txt"],
    [local('[for path in ["x", "y"] : file("../d/${path}.txt")]'), "d/y.txt", "d/z.txt"],
    [local('[for var in [{ v = "y" }] : file("../d/${var.v}.txt")]'), "d/y.txt", "d/z.txt"],
    [local('fileset("../d", "*.{yaml,yml}")'), "d/gone.yml", "d/e/x.yml"],
    [local('fileset(path.root, "../d/**/*.txt")'), "d/x.txt", "d/x.json"],
    [local('fileset("../d", "*")'), "linked.txt", "e/x.txt"],
    [local('file("../d/${trimspace(file("../d/name"))}")'), "d/named.txt", "d/x.txt"],
    [local('templatefile("../d/outer.tpl", { name = "x" })'), "e/x.txt", "e/y.txt"],
    [local(`templatefile("../d/\${${UNKNOWN}}.tpl", { name = "x" })`), "e/x.txt", "e/y.txt"],
    [local(`templatefile("../z/\${${UNKNOWN}}.tpl", { name = "x" })`), "e/x.txt", "e/y.txt"],
    [local('templatestring(file("../d/outer.tpl"), { name = "x" })'), "e/x.txt", "e/y.txt"],
    [local('templatefile("../d/again", {})'), "e/again.txt", "e/y.txt"],
    [each('toset(["x"])', '"../d/${each.key}.txt"'), "d/x.txt", "d/y.txt"],
    [each(`{ k = { p = "../d/x.txt", id = ${UNKNOWN} } }`, "each.value.p"), "d/x.txt", "d/y.txt"],
    [each(`toset(["../d/x.txt", "../e/\${${UNKNOWN}}.json"])`, "each.key"), "e/x.json", "d/y.txt"],
    [
      'resource "a_b" "c" {\n  dynamic "r" {\n    for_each = ["x"]\n    iterator = i\n    content {\n      x = file("../d/${i.value}.txt")\n    }\n  }\n}',
      "d/x.txt",
      "d/y.txt",
    ],
    [
      `data "archive_file" "z" {\n  source_dir = "\${path.module}/../src"\n  output_path = "z.zip"\n}\n${local("filemd5(data.archive_file.z.output_path)")}`,
      "lib/src/index.js",
      "lib/README.md",
    ],
    [call("example/lambda/aws", "f", 'source_path = "../src"'), "src/index.js", "d/x.txt"],
    [call("example/lambda/aws", "f", 'source_path = [{ path = "../src" }]'), "src/index.js", "d/x.txt"],
    ['data "archive_file" "z" {\n  source_dir = "${path.module}/.."\n}', "lib/src/index.js", "d/x.txt"],
    ['resource "a_b" "c" {\n  source_dir = "../src"\n  working_dir = ".."\n  context = "/"\n}', "src/x", "d/x.txt"],
    [`data "external" "e" {\n  program = concat(["sh"], [local.it])\n}\n${local('"../d/x.sh"')}`, "d/x.sh", "d/y.sh"],
  ])("%j depends on %s, not on %s", (main, read, unread) => {
    const affected = repository({
      "a/main.tf": call("../lib/m"),
      "lib/m/main.tf": main,
      "d/name": "named.txt\n",
      "d/link": { link: "../linked.txt" },
      "d/outer.tpl": '${templatefile("../e/inner", { n = name })}',
      "e/inner": '%{ for item in [n] }${file("../e/${item}.txt")}%{ endfor }',
      "d/again": '${templatefile("../d/again", {})}${file("../e/again.txt")}',
    });
    expect(affected.result(read).roots).toMatchObject([{ changes: [{}], diagnostics: [] }]);
    if (unread) expect(affected(unread)).toBe("");
  });

  test("depend on what each caller passes, and on the defaults of optional attributes", () => {
    const type = 'type = object({ p = optional(string, "../d/default.txt"), q = optional(string), id = string })';
    const affected = repository({
      "a/main.tf": ["x", "y"].map((name) => call("../m", name, `v = { p = "../d/${name}.txt", id = a.b.id }`)).join(""),
      "b/main.tf": call("../m", "m", "v = { id = a.b.id }"),
      "m/main.tf": variable("v", type) + local("[file(var.v.p), try(file(var.v.q), null)]"),
    });
    expect(["x", "y", "default", "z"].map((name) => affected(`d/${name}.txt`))).toEqual(["a", "a", "b", ""]);
  });

  test("are found in JSON", () => {
    const resource = { a_b: { c: { for_each: { x: 1 }, y: { z: '${file("../d/${each.key}.txt")}' } } } };
    const affected = repository({
      "a/main.tf.json": JSON.stringify({ resource, locals: { l: '${file("../l.txt")}' } }),
    });
    expect(["d/x.txt", "l.txt", "d/y.txt"].map((path) => affected(path))).toEqual(["a", "a", ""]);
  });
});
