import { describe, expect, test } from "vitest";
import { call } from "../support/code.js";
import { inMemory, local, onDisk, resource, variable } from "./support.js";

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
    [local(`file("../d/\${${UNKNOWN}}.json")`), "d/x.json", "e/x.json"],
    [local(`file("\${path.module}/../d/\${${UNKNOWN}}")`), "lib/d/x", "README.md"],
    [local(`file("../d/\${${UNKNOWN} ? "../e" : ${UNKNOWN}}/x.txt")`), "e/x.txt", "f/x.txt"],
    [local('file("../d/${trimprefix(terraform.workspace, "app-")}.txt")'), "d/prod.txt", "e/prod.txt"],
    [local('file("../d/${lower(replace(terraform.workspace, "-", "_"))}.txt")'), "d/a_b.txt", "d/e/a_b.txt"],
    [local('file("../d/${split("-", terraform.workspace)[1]}.txt")'), "d/prod.txt", "e/prod.txt"],
    [local(`file("\${dirname("../d/\${terraform.workspace}/x")}/y.txt")`), "d/prod/y.txt", "d/prod/x.txt"],
    [local('false ? file("../d/x.txt") : file("../d/y.txt")'), "d/x.txt", "d/z.txt"],
    [local(`false ? file(${UNKNOWN}) : file("../d/y.txt")`), "d/y.txt", "d/z.txt"],
    [
      variable("v", 'validation {\n condition = contains(["x", "y"], var.v)\n error_message = ""\n}') +
        local('file("${var.v}/../../d/${var.v}.txt")'),
      "d/y.txt",
      "d/z.txt",
    ],
    [local('[for k, on in { x = false, y = true } : file("../d/${k}.txt") if on]'), "d/y.txt", "d/z.txt"],
    [local('templatestring("$${file(\\"../e/$${n}.txt\\")}", { n = "x" })'), "e/x.txt", "e/y.txt"],
    [local('provider::sops::file("../d/x.txt")'), "d/x.txt", "d/y.txt"],
    [local(`file("\${path.module}\${${UNKNOWN}}.txt")`), "lib/m/nested/x.txt", "d/x.json"],
    [local('[for p in [{ p = "../d/x.txt" }][*].p : file("${path.root}/${p}")]'), "d/x.txt", "d/y.txt"],
    [local(`file("../d/\${basename(${UNKNOWN})}/x.txt")`), "d/e/x.txt", "x.txt"],
    [local('[for p in { p = "../d/x.txt" }[*].p : file(p)]'), "d/x.txt", "d/y.txt"],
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
  ])("%j depends on %s, not on %s", (main, read, unread) => {
    const affected = onDisk({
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
    const affected = onDisk({
      "a/main.tf": ["x", "y"].map((name) => call("../m", name, `v = { p = "../d/${name}.txt", id = a.b.id }`)).join(""),
      "b/main.tf": call("../m", "m", "v = { id = a.b.id }"),
      "m/main.tf": variable("v", type) + local("[file(var.v.p), try(file(var.v.q), null)]"),
    });
    expect(["x", "y", "default", "z"].map((name) => affected(`d/${name}.txt`))).toEqual(["a", "a", "b", ""]);
  });

  test("follow module outputs, each for its own call", () => {
    const affected = inMemory({
      "a/main.tf":
        call("../m", "first", 'name = "x"') +
        call("../m", "second", 'name = "${module.first.name}y"') +
        call("../m", "unused", 'name = "z"') +
        local('file("../d/${module.second.name}")'),
      "m/main.tf": `${variable("name")}output "name" { value = var.name }`,
    });
    expect(["d/xy", "d/x", "d/z"].map((path) => affected(path))).toEqual(["a", "", ""]);
  });

  test("follow the paths in data files", () => {
    const affected = inMemory({
      "a/main.tf": local('[for f in fileset(".", "*.yaml") : file(yamldecode(file(f)).key)]'),
      "a/one.yaml": "key: ../keys/one.pem\nother: ../keys/other.pem",
    });
    expect(["keys/one.pem", "keys/other.pem"].map((path) => affected(path))).toEqual(["a", ""]);
  });

  test("follow the workspaces that the project file names", () => {
    const affected = inMemory({
      ".tftree.hcl": 'roots "a" { workspaces = ["dev", "prod"] }',
      "a/main.tf": resource('x = file("../d/${terraform.workspace}.txt")'),
    });
    expect(["d/prod.txt", "d/test.txt"].map((path) => affected(path))).toEqual(["a", ""]);
  });

  test("are found in JSON", () => {
    const resource = { a_b: { c: { for_each: { x: 1 }, y: { z: '${file("../d/${each.key}.txt")}' } } } };
    const affected = onDisk({
      "a/main.tf.json": JSON.stringify({ resource, locals: { l: '${file("../l.txt")}' } }),
    });
    expect(["d/x.txt", "l.txt", "d/y.txt"].map((path) => affected(path))).toEqual(["a", "a", ""]);
  });
});
