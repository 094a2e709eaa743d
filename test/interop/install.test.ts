import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Loader } from "../../src/index.js";
import { suggestUpgrades } from "../../src/remote/install.js";
import { tarballOf, zipOf } from "../../src/testing/index.js";
import {
  call,
  gitRepository,
  installed,
  needs,
  read,
  records,
  rootWith,
  setUp,
  snapshot,
} from "../remote/modules/support.js";
import { tempTree, writeTree } from "../support/folders.js";
import { ENGINES, run, tftree } from "../support/programs.js";

describe.each(ENGINES)("$program", ({ engine, program }) => {
  async function tools() {
    const { registry, env } = await setUp();
    const succeeding = async (running) => {
      const { status, stdout, stderr } = await running;
      expect(status, stdout + stderr).toBe(0);
      return stdout;
    };
    const theirs = (cwd, ...args) => succeeding(run(program, [...args, "-no-color"], { cwd, env }));
    const ours = (cwd, ...args) => succeeding(tftree([...args, "--engine", engine], { cwd, env }));
    return { registry, env, theirs, ours };
  }

  test("both install the same tree, and each carries on from the other", async () => {
    const { registry, theirs, ours } = await tools();
    const repository = gitRepository();
    const commit = repository.commit({
      "main.tf": call("in", "./link"),
      link: { link: "a/b" },
      "a/b/main.tf": needs({ tls: "~> 4.0" }),
    });
    repository.git("tag", "v1");
    repository.commit({ "main.tf": "# later" });
    for (const version of ["1.0.0", "v1.10.0", "1.2.0", "2.0.0", "2.1.0-rc1"])
      registry.addModule("acme/leaf/aws", version, {
        "main.tf": needs({ null: `>= ${version.replace(/v|-.*/g, "")}` }),
      });
    registry.addModule("acme/net/aws", "1.0.0", {
      "modules/a/main.tf": call("b", "../b"),
      "modules/b/main.tf": call("leaf", "acme/leaf/aws", "< 2.0"),
      "link.txt": { link: "modules/a/main.tf" },
    });
    registry.addModule("acme/git/aws", "1.0.0", `${repository.source}//a?ref=${commit}`);
    const zip = registry.addFile(
      "/p.zip",
      await zipOf({ "top/main.tf": needs({ random: "3.1.0" }), link: { link: "top" } }),
    );
    const tarball = registry.addFile("/p", tarballOf({ "main.tf": "" }));
    const page = registry.addFile("/page", { headers: { "x-terraform-get": `${tarball}?archive=tar.gz&page=1` } });
    const a = tempTree({
      "main.tf": [
        ...[undefined, "~> 1.0", "~> 1", "2.1.0-rc1", ">= 1.0, != 2.0.0"].map((version, index) =>
          call(`v${index}`, "acme/leaf/aws", version),
        ),
        call("own", "./own"),
        call("registry_git", "registry.test/acme/git/aws//b"),
        call("git", `${repository.source}?ref=v1&depth=1`),
        call("zip", `${zip}//t*`),
        call("page", page),
        call("absolute", tempTree({ "main.tf": "" })),
      ].join(""),
      "own/main.tf": call("net", "acme/net/aws//modules/a"),
      "tests/a.tftest.hcl": 'run "one" {\n  module {\n    source = "./own"\n  }\n}\n',
    });
    const b = tempTree();
    cpSync(a, b, { recursive: true });
    await ours(a, "get");
    await theirs(b, "get");
    expect(records(a)).toEqual(records(b));
    // The engines keep Git's own files, and we keep a ledger.
    const files = (root) =>
      Object.entries(snapshot(installed(root))).filter(([path]) => !/\.git\/|^(\.tftree|modules)\.json/.test(path));
    expect(Object.fromEntries(files(a))).toEqual(Object.fromEntries(files(b)));

    registry.requests.length = 0;
    rmSync(join(repository.folder, ".git"), { recursive: true });
    expect(await theirs(a, "providers")).toContain("~> 4.0");
    expect(await theirs(a, "get")).not.toContain("Downloading");
    expect(await ours(b, "modules", "--json")).toBe(await ours(a, "modules", "--json"));
    const manifest = read(b, "modules.json");
    await ours(b, "get");
    expect([read(b, "modules.json"), registry.requests]).toEqual([manifest, []]);
  });

  test("both read an ambiguous ref, a stray link and unusual archives alike", async () => {
    const { registry, theirs, ours } = await tools();
    const { source, git, commit } = gitRepository();
    commit({ "main.tf": "# tag", stray: { link: "/nowhere" } });
    git("tag", "both");
    commit({ "main.tf": "# branch" });
    git("branch", "both");
    const zip = await zipOf({ "main.tf": "# zip" });
    const sources = {
      deep: `${source}?ref=both`,
      shallow: `${source}?ref=both&depth=1`,
      padded: registry.addFile("/padded.zip", Buffer.concat([Buffer.alloc(99), zip, Buffer.alloc(99)])),
      slash: registry.addFile("/slash.tgz", tarballOf({ "/main.tf": "# tar" })),
    };
    const [a, b] = [1, 2].map(() => rootWith(...Object.entries(sources).map(([name, text]) => call(name, text))));
    await Promise.all([theirs(a, "get"), ours(b, "get")]);
    const texts = (root) => Object.keys(sources).map((name) => read(root, `${name}/main.tf`));
    expect(texts(b)).toEqual(texts(a));
  });

  test("both keep, replace and upgrade the same modules", async () => {
    const { registry, theirs, ours } = await tools();
    const child = { "main.tf": call("leaf", "acme/leaf/aws") };
    registry.addModule("acme/leaf/aws", "1.0.0", { "main.tf": "" });
    registry.addModule("acme/top/aws", "1.0.0", child).addModule("acme/top/aws", "2.0.0", child);
    const text = (version) => call("moves", "acme/top/aws", version) + call("stays", "acme/top/aws");
    const [a, b] = [rootWith(text("1.0.0")), rootWith(text("1.0.0"))];
    await theirs(a, "get");
    await theirs(b, "get");
    registry.addModule("acme/leaf/aws", "1.1.0", { "main.tf": "" });
    for (const root of [a, b]) writeTree(root, { "main.tf": text("2.0.0") });
    await ours(a, "get");
    await theirs(b, "get");
    expect(records(a)).toEqual(records(b));
    expect([records(a)["moves.leaf"].Version, records(a)["stays.leaf"].Version]).toEqual(["1.1.0", "1.0.0"]);
    await ours(a, "get", "--upgrade");
    await theirs(b, "get", "-update");
    expect(records(a)).toEqual(records(b));
  });

  test("init -upgrade selects what outdated says and, after a suggestion, the version asked for", async () => {
    const { registry, env, theirs, ours } = await tools();
    const platform = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`;
    for (const version of ["5.0.0", "5.9.0", "6.0.0"])
      registry.addProvider("hashicorp/aws", version, {
        packages: { [platform]: { "terraform-provider-aws": version } },
      });
    const releases = { "1.0.0": "5.0.0", "1.1.0": "< 6.0", "2.0.0": "< 6.0", "2.1.0": ">= 5.0", "2.2.0": ">= 6.1" };
    const publish = (version) =>
      registry.addModule("acme/net/aws", version, { "main.tf": needs({ aws: releases[version] }) });
    publish("1.0.0");
    const root = rootWith(call("net", "acme/net/aws", "~> 1.0"), needs({ aws: "~> 5.0" }));
    const locked = () => /version\s*= "(.*)"/.exec(readFileSync(join(root, ".terraform.lock.hcl"), "utf8"))[1];
    await theirs(root, "init");
    Object.keys(releases).forEach(publish);

    const { providers, modules } = JSON.parse(await ours(root, "outdated", "--json"));
    await theirs(root, "init", "-upgrade");
    expect(providers).toMatchObject([{ locked: "5.0.0", allowed: locked() }]);
    expect(modules).toMatchObject([{ installed: "1.0.0", allowed: records(root).net.Version }]);

    const [suggestion] = await suggestUpgrades([root], "aws", "6.0.0", { loader: new Loader({ engine, env }) });
    let text = readFileSync(join(root, "main.tf"), "utf8");
    for (const edit of [...suggestion.constraintEdits, ...suggestion.modules.map(({ edit }) => edit)])
      text = text.slice(0, edit.range.start) + edit.new + text.slice(edit.range.end);
    writeFileSync(join(root, "main.tf"), text);
    await theirs(root, "init", "-upgrade");
    expect([locked(), suggestion.selects, records(root).net.Version]).toEqual(["6.0.0", "6.0.0", "2.1.0"]);
  });
});
