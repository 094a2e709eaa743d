import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { BACKEND, call, EMPTY, testRun } from "../support/code.js";
import { inMemory, local, onDisk, variable } from "./support.js";

describe("modules", () => {
  test("reach their callers at any depth, and no other root", () => {
    const affected = onDisk({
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
    const { result, top } = onDisk({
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
    const affected = onDisk({ "a/main.tf": call("./used"), "a/used/main.tf": EMPTY, "a/nested/main.tf": EMPTY });
    expect(affected("a/nested/main.tf", "a/nested/files/x")).toBe("a/nested");
    expect(affected("a/nested")).toBe("a/nested");
    expect(affected("a/used/x")).toBe("a");
    const { roots, diagnostics } = affected.result("a/gone/main.tf", "a/gone/x.tpl");
    expect([roots, diagnostics.map(({ code }) => code)]).toEqual([[], ["configuration-removed"]]);
  });

  test("that are gone or emptied reach those who still call them", () => {
    const { result } = onDisk({ "a/main.tf": call("../gone"), "b/main.tf": call("../left"), "left/README": "" });
    expect(result("gone/main.tf", "left/main.tf").roots.map(({ changes }) => changes.length)).toEqual([1, 1]);
  });

  test("that are missing depend on their own folder alone, and keep a secret in its path", () => {
    const affected = inMemory({
      "a/main.tf": variable("t", "const = true") + call("../${var.t}"),
      "a/terraform.tfvars": 't = "SEKRET"',
    });
    expect([affected("x.txt"), affected("SEKRET/main.tf")]).toEqual(["", "a"]);
    expect(JSON.stringify(affected.result("."))).not.toContain("SEKRET");
  });

  test("do not depend on their README, unless they name it", () => {
    const affected = inMemory({
      "a/main.tf": call("../m"),
      "b/main.tf": local('file("README.md")'),
      "c/main.tf": 'data "archive_file" "z" { source_dir = path.module }',
      "m/main.tf": EMPTY,
    });
    expect(affected("a/README.md", "m/README.md")).toBe("");
    expect(affected("b/README.md", "c/README.md")).toBe("b c");
    expect(affected("a/lambda/README.md")).toBe("a");
  });

  test("that are libraries are listed on request", () => {
    const { workspace, names } = inMemory({
      "a/main.tf": call("../modules/top"),
      "modules/top/main.tf": call("../leaf"),
      "modules/leaf/main.tf": EMPTY,
      "modules/spare/main.tf": variable("path") + local("file(var.path)"),
    });
    const affected = workspace.affected(["/r/modules/leaf/main.tf"], { modules: true });
    expect(names(affected)).toBe("a modules/leaf modules/top");
    expect(affected.roots.map(({ isLibrary }) => isLibrary)).toEqual([false, true, true]);
  });

  test("that hold only other modules depend on those, which keep the folder in being", () => {
    const affected = onDisk({ "a/main.tf": call("../m"), "m/inner/main.tf": EMPTY });
    expect(affected("m/inner/main.tf")).toBe("a m/inner");
  });

  test.each(["TOP/m", "file://TOP//m", "file::TOP/%6d", "git::file://TOP//m?ref=main"])("count as %s", (source) => {
    const affected = onDisk((top) => ({
      "a/main.tf": call(source.replace("TOP", top)),
      "m/main.tf": call("../n"),
      "n/main.tf": EMPTY,
    }));
    expect([affected("n/main.tf"), affected("x")]).toEqual(["a", ""]);
  });

  test("of tests count, unless tests are left out", () => {
    const files = { "a/main.tf": EMPTY, "a/tests/a.tftest.hcl": testRun("../helper"), "helper/main.tf": EMPTY };
    expect(onDisk(files)("helper/main.tf")).toBe("a");
    expect(onDisk(files, () => ({ tests: false }))("helper/main.tf")).toBe("");
  });

  test("count for the engine that may plan the root", () => {
    const affected = onDisk({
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
    const affected = onDisk({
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
    const affected = onDisk({
      "a/main.tf": call("../m0", "m", 'v = "x"'),
      ...Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`m${index}/main.tf`, level(index)])),
    });
    expect(affected("m19/main.tf")).toBe("a");
  });
});

describe("links", () => {
  const affected = () =>
    onDisk({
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
    expect(affected()("data/y", "modules/unused/main.tf")).toBe("");
  });
});

describe("computed sources", () => {
  const files = {
    "a/main.tofu": variable("v", 'default = "one"') + call("../pass", "m", "name = var.v"),
    "a/env/prod.tfvars": 'v = "two"',
    "pass/main.tf": variable("name") + call("../${lower(var.name)}"),
    "one/given.tfvars": 'v = "three"',
    "one/variables.tf": variable("v"),
    ...Object.fromEntries(["one", "two", "three"].map((name) => [`${name}/main.tf`, BACKEND])),
  };

  test("lead wherever a tfvars file of the root may send them", () => {
    const affected = onDisk(files);
    expect(["one", "two", "three"].map((name) => affected(`${name}/main.tf`))).toEqual(["a one", "a two", "three"]);
  });

  test("follow a given variable file, which is a dependency itself", () => {
    const affected = onDisk(files, (top) => ({ variables: [{ file: join(top, "one/given.tfvars") }] }));
    expect([affected("two/main.tf"), affected("three/main.tf")]).toEqual(["two", "a three"]);
    expect(affected("one/given.tfvars")).toContain("a ");
  });

  test("lead to each module that fits what is known of them, and to nothing else", () => {
    const affected = inMemory({
      "a/main.tofu": variable("v") + call("../modules/db-${var.v}"),
      "modules/db-small/main.tf": call("../disk"),
      "modules/disk/main.tf": EMPTY,
      "modules/net/main.tf": EMPTY,
    });
    const changes = ["modules/db-new/main.tf", "modules/disk/main.tf", "modules/net/main.tf", "x.txt"];
    expect(changes.map((path) => affected(path))).toEqual(["a", "a", "", ""]);
  });

  test("get the values of a caller that is itself found through a computed source", () => {
    const affected = inMemory({
      "a/main.tofu": local('"late"') + call("../modules/pass", "first", 'name = "x"') + call("../modules/${local.it}"),
      "modules/late/main.tf": call("../pass", "second", 'name = "y"'),
      "modules/pass/main.tf": variable("name") + call("../${var.name}"),
      "modules/x/main.tf": EMPTY,
      "modules/y/main.tf": EMPTY,
    });
    expect([affected("modules/x/main.tf"), affected("modules/y/main.tf")]).toEqual(["a", "a"]);
  });

  test("need not be known in full if they are remote", () => {
    const main = variable("v") + call("git::https://example.com/m.git?ref=${var.v}");
    expect(onDisk({ "a/main.tofu": main })("x.txt")).toBe("");
  });
});
