import { linkSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { MemoryFileSystem } from "../../src/index.js";
import { applyUpgrade, findOutdated, planUpgrade } from "../../src/remote/install.js";
import { lockProviders } from "../../src/remote/plugins.js";
import { calls, requires } from "../checks/support.js";
import { call, gitRepository, needs, setUp, snapshot } from "../remote/modules/support.js";
import { BACKEND } from "../support/code.js";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";

const OLD = needs({ aws: "< 6.0" });
const BOTH = needs({ aws: ">= 5.0" });
const NEW = needs({ aws: ">= 6.0" });
const root = (...blocks) => BACKEND + blocks.join("");
const lock = (versions) =>
  Object.entries(versions)
    .map(([name, version]) => `provider "registry.terraform.io/hashicorp/${name}" {\n  version = "${version}"\n}\n`)
    .join("");

/** `modules` has the text of each release, by name and version. */
async function world(modules = {}) {
  const { registry, env, get } = await setUp();
  for (const version of ["5.0.0", "6.0.0", "6.2.1", "6.30.0", "7.0.0", "8.0.0-beta"])
    registry.addProvider("hashicorp/aws", version);
  for (const version of ["3.0.0", "3.9.0"]) registry.addProvider("hashicorp/random", version);
  const publish = (more) => {
    for (const [name, releases] of Object.entries(more)) {
      for (const [version, text] of Object.entries(releases))
        registry.addModule(`acme/${name}/aws`, version, { "main.tf": text });
    }
  };
  publish(modules);

  /** Upgrades, and checks that a second run finds nothing to change. */
  const upgradeIn = async (folder, roots = ["."], version = "6", more = {}) => {
    const run = () =>
      planUpgrade(
        roots.map((name) => join(folder, name)),
        "aws",
        version,
        { env, within: folder, retryCount: 0, ...more },
      );
    const plan = await run();
    expect(applyUpgrade(plan)).toBeUndefined();
    expect((await run()).changes).toEqual([]);
    return {
      plan,
      changed: Object.fromEntries(plan.changes.map(({ path, after }) => [relative(folder, path), after])),
      statuses: plan.roots.map(({ status, obstacles }) => obstacles[0]?.reason ?? status),
    };
  };
  const upgrade = (files, ...rest) => upgradeIn(tempTree({ ".git/HEAD": "", ...files }), ...rest);
  return { registry, env, get, publish, upgrade, upgradeIn };
}

describe("constraints", () => {
  test("a root's own are moved, and a shared module's are widened for the caller that stays", async () => {
    const { upgrade } = await world();
    const caller = root(needs({ aws: "~> 5.0" }), call("m", "../m"));
    const { changed } = await upgrade(
      { "a/main.tf": caller, "b/main.tf": caller, "m/main.tf": needs({ aws: "~> 5.0" }) },
      ["a"],
    );
    expect(changed).toEqual({
      "a/main.tf": caller.replace("~> 5", "~> 6"),
      "m/main.tf": needs({ aws: ">= 5.0, < 7.0" }),
    });
  });

  test.each([
    ["5.0.0", "6", "6.30.0"],
    ["5.0.0", "6.2", "6.2.1"],
    ["~> 5.0, != 6.30.0", "6", "~> 6.0, != 6.30.0"],
    [">= 5.0, < 6.10", "6", undefined],
    ["~> 6.28", "6.2", undefined],
    [">= 5.0", "8.0.0-beta", "8.0.0-beta"],
  ])("%s for %s becomes %s", async (before, version, after) => {
    const { upgrade } = await world();
    const { changed } = await upgrade({ "main.tf": needs({ aws: before }) }, ["."], version);
    expect(changed["main.tf"]).toBe(after && needs({ aws: after }));
  });

  test("a linked file is moved if all its roots are, and widened if one stays", async () => {
    const { upgrade } = await world();
    const files = { "versions.tf": needs({ aws: "~> 5.0" }) };
    for (const name of ["a", "b"])
      Object.assign(files, { [`${name}/main.tf`]: BACKEND, [`${name}/v.tf`]: { link: "../versions.tf" } });
    expect((await upgrade(files, ["a", "b"])).changed).toEqual({ "versions.tf": needs({ aws: "~> 6.0" }) });
    expect((await upgrade(files, ["a"])).changed).toEqual({ "versions.tf": needs({ aws: ">= 5.0, < 7.0" }) });
  });

  test("a file with two hard links is changed once, and keeps them", async () => {
    const { upgradeIn } = await world();
    const folder = tempTree({ "a/main.tf": root(OLD), "b/other.tf": "" });
    linkSync(join(folder, "a/main.tf"), join(folder, "b/main.tf"));
    expect(Object.keys((await upgradeIn(folder, ["a", "b"])).changed)).toEqual(["a/main.tf"]);
    expect(readFileSync(join(folder, "b/main.tf"), "utf8")).toContain("< 7.0");
  });

  test("a twin for the other engine, JSON, a provider block and what a personal override hides are changed too", async () => {
    const { upgrade } = await world();
    const { changed } = await upgrade({
      "v.tf": OLD,
      "v.tofu": OLD,
      "p.tf.json": '{ "provider": { "aws": { "version": "~> 5.0" } } }',
      ".gitignore": "override.tf\n",
      "override.tf": BOTH,
    });
    expect(Object.keys(changed)).toEqual(["p.tf.json", "v.tf", "v.tofu"]);
  });

  test("a root with one file that may not change is left whole", async () => {
    const { upgrade } = await world();
    const files = { "main.tf": OLD + call("m", "./m"), "m/main.tf": `# Generated by a script. Do not edit.\n${OLD}` };
    expect(await upgrade(files)).toMatchObject({ changed: {}, statuses: ["generated"] });
  });

  test("if the releases cannot be listed, only edits that name none are made", async () => {
    const { upgrade, registry } = await world();
    registry.intercept = ({ path }) => (path.includes("providers") ? { status: 404 } : undefined);
    const files = {
      "a/main.tf": root(OLD),
      "b/main.tf": root(needs({ aws: "5.0.0" })),
      "c/main.tf": root(OLD),
      "c/.terraform.lock.hcl": lock({ aws: "5.0.0" }),
    };
    const { statuses, plan } = await upgrade(files, ["a", "b", "c"]);
    expect([statuses, plan.diagnostics[0].code]).toEqual([
      ["upgraded", "unreadable", "unreadable"],
      "release-not-confirmed",
    ]);
  });

  test("a name that also stands for a fork moves one provider", async () => {
    const { upgrade } = await world();
    const fork = (namespace) => root(requires({ aws: { source: `${namespace}/aws`, version: "~> 5.0" } }));
    const files = { "a/main.tf": root(OLD), "b/main.tf": fork("acme"), "c/main.tf": fork("other") };
    expect((await upgrade(files, ["a", "b"])).statuses).toEqual(["upgraded", "not-needed"]);
    expect((await upgrade(files, ["b", "c"])).statuses).toEqual(["version", "version"]);
  });

  test("it warns of a root that nothing holds back any more", async () => {
    const { upgrade } = await world();
    const { plan } = await upgrade(
      { "a/main.tf": root(call("m", "../m")), "b/main.tf": root(call("m", "../m")), "m/main.tf": OLD },
      ["a"],
    );
    expect(plan.diagnostics.map(({ code }) => code)).toEqual(["root-may-follow"]);
  });
});

describe("lock files", () => {
  test("only that provider moves, within the line, and none is made", async () => {
    const { upgrade } = await world();
    const main = root(needs({ aws: ">= 5.0", random: ">= 3.0" }));
    const { changed, plan } = await upgrade(
      { "a/main.tf": main, "a/.terraform.lock.hcl": lock({ aws: "5.0.0", random: "3.0.0" }), "b/main.tf": main },
      ["a", "b"],
    );
    expect(Object.keys(changed)).toEqual(["a/.terraform.lock.hcl"]);
    expect(changed["a/.terraform.lock.hcl"].match(/(?<=version += ").*(?=")/g)).toEqual(["6.30.0", "3.0.0"]);
    expect(plan.roots).toMatchObject([
      { status: "upgraded", lockedBefore: "5.0.0", lockedAfter: "6.30.0" },
      { status: "unchanged" },
    ]);
  });

  test("one that is shared through a link moves only with all its roots", async () => {
    const { upgrade } = await world();
    const files = {
      "a/main.tf": root(BOTH),
      "b/main.tf": root(BOTH),
      "a/.terraform.lock.hcl": lock({ aws: "5.0.0" }),
      "b/.terraform.lock.hcl": { link: "../a/.terraform.lock.hcl" },
    };
    expect(await upgrade(files, ["a"])).toMatchObject({ changed: {}, statuses: ["worse"] });
    expect(Object.keys((await upgrade(files, ["a", "b"])).changed)).toEqual(["a/.terraform.lock.hcl"]);
  });

  test("a provider that a new release drops loses its entry, unless a remote state may need it", async () => {
    const { upgrade } = await world({ net: { "1.0.0": needs({ aws: "< 6.0", random: ">= 3.0" }), "2.0.0": NEW } });
    const files = {
      "main.tf": call("net", "acme/net/aws", "1.0.0"),
      ".terraform.lock.hcl": lock({ aws: "5.0.0", random: "3.0.0" }),
    };
    expect((await upgrade(files)).changed[".terraform.lock.hcl"]).not.toContain("random");
    expect(
      (await upgrade({ ...files, "b.tf": BACKEND.replace("local", "http") })).changed[".terraform.lock.hcl"],
    ).toContain("random");
  });

  test("a pin that is past the version is never lowered", async () => {
    const { upgrade } = await world();
    expect(await upgrade({ "main.tf": BOTH, ".terraform.lock.hcl": lock({ aws: "7.0.0" }) })).toMatchObject({
      changed: {},
      statuses: ["already-newer"],
    });
  });

  test("it warns of a platform that it drops, and edits nothing if a package is missing", async () => {
    const { registry, env, upgradeIn } = await world();
    const platforms = ["linux_amd64", "darwin_arm64"];
    registry.addProvider("hashicorp/aws", "5.9.0", { platforms });
    const folder = tempTree({ "main.tf": OLD });
    await lockProviders(folder, { env, platforms });
    expect(await upgradeIn(folder, ["."], "6", { platforms: ["plan9_arm"] })).toMatchObject({
      changed: {},
      statuses: ["lock"],
    });
    expect((await upgradeIn(folder)).plan.diagnostics.map(({ code }) => code)).toEqual(["lock-platform-dropped"]);
  });

  test("a provider that a new release brings is added, and one that it outgrows is not moved", async () => {
    const { upgrade } = await world({ net: { "1.0.0": OLD, "2.0.0": needs({ aws: ">= 6.0", random: ">= 3.5" }) } });
    const net = call("net", "acme/net/aws", "1.0.0");
    const { changed } = await upgrade({ "main.tf": net, ".terraform.lock.hcl": lock({ aws: "5.0.0" }) });
    expect(changed[".terraform.lock.hcl"]).toContain("3.9.0");
    const { plan } = await upgrade({
      "main.tf": net + needs({ random: "~> 3.0" }),
      ".terraform.lock.hcl": lock({ aws: "5.0.0", random: "3.0.0" }),
    });
    expect([plan.changes, plan.roots[0].obstacles[0].message]).toEqual([
      [],
      expect.stringContaining("tftree lock --upgrade=random"),
    ]);
  });
});

describe("registry modules", () => {
  const NET = { "1.0.0": OLD, "1.1.0": OLD, "2.0.0": BOTH, "3.0.0": NEW };

  test("move to the oldest release that admits the version", async () => {
    const { upgrade } = await world({ net: NET });
    expect((await upgrade({ "main.tf": call("net", "acme/net/aws", "~> 1.0") })).changed).toEqual({
      "main.tf": call("net", "acme/net/aws", "2.0.0"),
    });
  });

  test("a range that admits a newer release than the installed one gets a higher floor", async () => {
    const { upgradeIn, get, publish } = await world({ net: { "1.0.0": OLD } });
    const folder = tempTree({ "main.tf": call("net", "acme/net/aws", "~> 1.0") });
    await get(folder);
    publish({ net: { "1.2.0": BOTH } });
    expect((await upgradeIn(folder)).changed["main.tf"]).toContain('"~> 1.2"');
  });

  test("a shared call moves only if every root that has it can follow", async () => {
    const { upgrade } = await world({ net: { "1.0.0": OLD, "3.0.0": NEW } });
    const caller = root(needs({ aws: "~> 5.0" }), call("m", "../m"));
    const files = {
      "a/main.tf": caller,
      "b/main.tf": caller,
      "c/main.tf": root(OLD),
      "m/main.tf": call("net", "acme/net/aws", "1.0.0"),
    };
    expect(await upgrade(files, ["a", "c"])).toMatchObject({ statuses: ["worse", "upgraded"] });
    expect(await upgrade(files, ["a", "b"])).toMatchObject({ statuses: ["upgraded", "upgraded"] });
    const held = await upgrade({ ...files, "b/main.tf": `# Do not edit.\n${caller}` }, ["a", "b"]);
    expect([held.changed, held.statuses]).toEqual([{}, ["worse", "generated"]]);
  });

  test("roots that want different releases for one call take the newer", async () => {
    const { upgrade } = await world({
      net: { "1.0.0": OLD, "2.0.0": needs({ random: "< 3.5" }), "3.0.0": needs({ random: ">= 3.0" }) },
    });
    const files = {
      "a/main.tf": root(call("m", "../m")),
      "b/main.tf": root(needs({ random: ">= 3.5" }), call("m", "../m")),
      "m/main.tf": call("net", "acme/net/aws", "1.0.0"),
    };
    expect((await upgrade(files, ["a", "b"])).changed).toEqual({ "m/main.tf": call("net", "acme/net/aws", "3.0.0") });
  });

  test("a value that no longer fits, and a provider that must be passed, are changes of the interface", async () => {
    const typed = (type) => `variable "size" {\n  type = ${type}\n}\n`;
    const aliased = requires({ aws: { configuration_aliases: ["aws.dns"] } });
    const { upgrade, registry } = await world({
      net: {
        "1.0.0": OLD + typed("any"),
        ...Object.fromEntries([0, 1, 2, 3].map((minor) => [`2.${minor}.0`, aliased + typed("list(string)")])),
      },
    });
    const { plan } = await upgrade({ "main.tf": calls("net", "acme/net/aws", 'version = "1.0.0"\n  size = "big"') });
    expect(plan.roots[0].modules[0].needed).toMatchObject({
      version: "2.0.0",
      changes: [
        { kind: "argument-retyped", name: "size" },
        { kind: "provider-required", name: "aws.dns" },
      ],
    });
    expect(registry.requests.filter(({ path }) => path.includes("2.2.0"))).toEqual([]);
  });

  test("a release that breaks an import or a removed block has another interface", async () => {
    const data = (name) => `resource "terraform_data" "${name}" {}\n`;
    const { upgrade } = await world({ net: { "1.0.0": OLD + data("old"), "2.0.0": NEW + data("gone") } });
    const blocks =
      'import {\nto = module.net.terraform_data.old\nid = "1"\n}\nremoved { from = module.net.terraform_data.gone }\n';
    const { plan, changed } = await upgrade({ "main.tf": call("net", "acme/net/aws", "1.0.0") + blocks });
    expect(changed).toEqual({});
    expect(plan.roots[0].modules[0].needed.changes).toMatchObject([
      { kind: "resource-removed", name: "terraform_data.old" },
      { kind: "address-taken", name: "terraform_data.gone" },
    ]);
  });

  test("a version that is computed is left to the user", async () => {
    const { upgrade } = await world({ net: NET });
    const main = `locals {\n  net = "1.0.0"\n}\n${call("net", "acme/net/aws", "${local.net}")}`;
    expect(await upgrade({ "main.tf": main })).toMatchObject({ changed: {}, statuses: ["computed"] });
  });

  test("the module of a test's run moves too", async () => {
    const { upgrade } = await world({ net: NET });
    const run = 'run "a" {\n  module {\n    source  = "acme/net/aws"\n    version = "1.0.0"\n  }\n}\n';
    expect((await upgrade({ "main.tf": BOTH, "a.tftest.hcl": run })).changed).toEqual({
      "a.tftest.hcl": run.replace("1.0", "2.0"),
    });
  });

  test("a release that lacks the module's folder is passed over", async () => {
    const { registry, upgrade } = await world({ net: { "2.0.0": NEW } });
    registry
      .addModule("acme/net/aws", "1.0.0", { "sub/main.tf": OLD })
      .addModule("acme/net/aws", "3.0.0", { "sub/main.tf": NEW });
    expect((await upgrade({ "main.tf": call("net", "acme/net/aws//sub", "1.0.0") })).changed["main.tf"]).toContain(
      "3.0.0",
    );
  });

  test("a release that cannot be downloaded makes the answer incomplete", async () => {
    const { registry, upgrade } = await world({ net: { "1.0.0": OLD, "3.0.0": NEW } });
    registry.addModule("acme/net/aws", "2.0.0", "/missing.tgz");
    expect(await upgrade({ "main.tf": call("net", "acme/net/aws", "1.0.0") })).toMatchObject({
      changed: {},
      plan: { complete: false },
    });
  });
});

describe("Git modules", () => {
  function releases(tags) {
    const repository = gitRepository();
    const commits = Object.entries(tags).map(([tag, text]) => {
      const commit = repository.commit({ "main.tf": `# ${tag}\n${text}` });
      repository.git("tag", "--annotate", "--message=release", tag);
      return commit;
    });
    return { ...repository, commits };
  }
  const from = (source, ref, comment = "") => `module "net" {\n  source = "${source}?ref=${ref}"${comment}\n}\n`;

  test("a tag becomes the oldest tag of its family that will do, and a commit stays a commit", async () => {
    const { upgrade } = await world();
    const { source, commits } = releases({
      "v1.0.0": OLD,
      "other/v1.5.0": NEW,
      "V1.9.0": OLD,
      "v1.10.0-rc1": NEW,
      "v1.10.0": NEW,
      "v2.0.0": NEW,
    });
    const cases = [
      [from(source, "V1.9.0"), from(source, "v1.10.0")],
      [from(source, "v1.0.0"), from(source, "v1.10.0")],
      [from(source, "tags/v1.0.0", " # see issue 1.2"), from(source, "tags/v1.10.0", " # see issue 1.2")],
      [from(source, commits[0], " # v1.0.0"), from(source, commits[4], " # v1.10.0")],
      [from(source, commits[0].slice(0, 8), " //0.9"), from(source, commits[4].slice(0, 8), " //1.10.0")],
    ];
    for (const [before, after] of cases)
      expect((await upgrade({ "main.tf": before })).changed).toEqual({ "main.tf": after });
  });

  test("what cannot be judged is listed as such", async () => {
    const { env, upgrade } = await world();
    const { source, commit, commits } = releases({ "v1.0.0": OLD, "v1.2.0": OLD });
    const untagged = commit({ "more.tf": "" });
    const { plan } = await upgrade({ "main.tf": from(source, "main") });
    expect(plan.roots[0].obstacles[0].message).toContain("it follows the branch main");
    const calls = [commits[0], "main", untagged].map((ref, index) => call(`m${index}`, `${source}?ref=${ref}`));
    const [{ modules }] = await findOutdated(tempTree({ "main.tf": calls.join("") + call("m3", source) }), { env });
    expect(modules.map(({ current, latest, note }) => note ?? `${current} ${latest}`)).toEqual([
      "v1.0.0 v1.2.0",
      "it follows the branch main",
      "its commit has no version tag",
      "it follows the default branch",
    ]);
  });

  test("a unit's source and generated constraint are changed where they are written", async () => {
    const { upgrade, env } = await world({ net: { "1.0.0": OLD, "2.0.0": NEW } });
    const { source } = releases({ "v1.0.0": OLD, "v2.0.0": NEW });
    const parent =
      'generate "p" {\n  path = "p.tf"\n  if_exists = "overwrite"\n  contents = <<X\nprovider "aws" {\n  version = "~> 5.0"\n}\nX\n}\n';
    const unit = (text) => `include {\n  path = "../root.hcl"\n}\nterraform {\n  source = "${text}"\n}\n`;
    const files = {
      "root.hcl": parent,
      "a/terragrunt.hcl": unit(`${source}?ref=v1.0.0`),
      "b/terragrunt.hcl": unit("tfr://registry.terraform.io/acme/net/aws?version=1.0.0"),
    };
    const expected = Object.entries(files).map(([name, text]) => [
      name,
      text.replace("~> 5", "~> 6").replace("1.0.0", "2.0.0"),
    ]);
    expect((await upgrade(files, ["a", "b"])).changed).toEqual(Object.fromEntries(expected));
    expect((await upgrade(files, ["a"])).changed["root.hcl"]).toContain('">= 5.0, < 7.0"');
    const [{ modules }] = await findOutdated(join(tempTree(files), "a"), { env });
    const { stdout } = await tftree(["why", "aws@6", "a", "--fetch"], { cwd: tempTree(files), env });
    expect(stdout).toMatch(/< 6.0 +a\/terragrunt.hcl:5 +inside the remote module/);
    expect(modules).toMatchObject([{ address: "source", current: "v1.0.0", latest: "v2.0.0" }]);
  });
});

test("a unit keeps its release while it sets an input, or another unit takes an output, that the next one lacks", async () => {
  const declared =
    'variable "cidr" {\n  default = ""\n}\noutput "vpc_id" {\n  value = 1\n}\noutput "spare" {\n  value = 1\n}\n';
  const { upgrade } = await world({ net: { "1.0.0": OLD + declared, "2.0.0": NEW } });
  const files = {
    "net/terragrunt.hcl":
      'terraform {\n  source = "tfr:///acme/net/aws?version=1.0.0"\n}\ninputs = { cidr = "a", other = 1 }\n',
    "app/terragrunt.hcl":
      'dependency "n" {\n  config_path = "../net"\n}\ninputs = { id = dependency.n.outputs.vpc_id }\n',
    "app/main.tf": "",
  };
  const { changed, plan } = await upgrade(files, ["net"]);
  expect([changed, plan.roots[0].modules[0].needed.changes.map(({ name }) => name)]).toEqual([{}, ["cidr", "vpc_id"]]);
});

describe("the command", () => {
  const variable = (name, description) => `variable "${name}" {\n  description = "${description}"\n  default = ""\n}\n`;
  const output = (name) => `output "${name}" {\n  value = 1\n}\n`;

  test("lists each change of an interface once, and upgrades the other roots", async () => {
    const { env } = await world({
      eks: {
        "20.0.0":
          OLD +
          variable("cluster_name", "Name of the cluster") +
          variable("cluster_version", "Version to use") +
          variable("gpu", "Old") +
          output("cluster_arn"),
        "21.0.0": `${NEW + variable("name", "Name of the cluster") + variable("kubernetes_version", "Version to use") + output("arn")}variable "region" {}\n`,
      },
    });
    const eks =
      'module "eks" {\n  source = "acme/eks/aws"\n  version = "20.0.0"\n  cluster_name = "a"\n  cluster_version = "1"\n  gpu = true\n}\noutput "a" {\n  value = module.eks.cluster_arn\n}\n';
    const cwd = tempTree({
      "a/main.tf": root(eks, OLD),
      "b/main.tf": root(eks),
      "c/main.tf": root(OLD),
      "d/main.tf": root(NEW),
    });
    const { status, stdout, stderr } = await tftree(["upgrade", "aws@6", "-r"], { cwd, env });
    expect([status, stderr, readFileSync(join(cwd, "a/main.tf"), "utf8")]).toEqual([1, "", root(eks, OLD)]);
    expect(stdout).toMatchInlineSnapshot(`
      "Edits:
        "< 6.0" -> "< 7.0": c/main.tf:6

      Left alone:
        acme/eks/aws admits aws 6.x from 21.0.0 on, which has another interface.
          argument cluster_name     is probably name now
          argument cluster_version  is probably kubernetes_version now
          argument gpu              is gone
          argument region           is required now
          output cluster_arn        is probably arn now
          Called at: a/main.tf:5, b/main.tf:5
          Holds back: a, b

      aws 6.x
        Upgraded       1 root, by changing 1 file
        Left alone     2 roots
        Nothing to do  1 root

      Run init and plan in each upgraded root, and read the provider's upgrade notes.
      Where an interface has changed, edit the call and its version by hand, and run this again.
      "
    `);
  });

  test("names the command that lets a module outside the working directory change", async () => {
    const { env } = await world();
    const cwd = tempTree({ "a/main.tf": root(call("m", "../m")), "m/main.tf": OLD });
    const before = snapshot(cwd);
    const refused = await tftree(["upgrade", "aws@6"], { cwd: `${cwd}/a`, env });
    expect([refused.status, refused.stdout]).toEqual([1, expect.stringContaining("--within ../m\n")]);
    const { stdout } = await tftree(["upgrade", "aws@6", "a", "--dry-run", "--json"], { cwd, env });
    expect(JSON.parse(stdout)).toMatchObject({
      written: false,
      roots: [{ status: "upgraded" }],
      changes: [{ file: "m/main.tf" }],
    });
    expect(snapshot(cwd)).toEqual(before);
  });

  test("takes a folder of modules beside a root for leave to change it", async () => {
    const { env } = await world();
    const cwd = tempTree({ "a/main.tf": root(call("m", "../modules/m")), "modules/m/main.tf": OLD });
    expect((await tftree(["upgrade", "aws@6", "a", "modules/m", "--dry-run"], { cwd, env })).status).toBe(0);
    expect((await tftree(["upgrade", "aws@6", "a", "modules"], { cwd, env })).status).toBe(0);
    expect(readFileSync(join(cwd, "modules/m/main.tf"), "utf8")).toContain("< 7.0");
  });

  test("refuses a version that was never released", async () => {
    const { env } = await world();
    const { status, stdout } = await tftree(["upgrade", "aws@9"], { cwd: tempTree({ "main.tf": OLD }), env });
    expect([status, stdout]).toEqual([1, expect.stringContaining("has no release 9.x. The latest is 7.0.0.")]);
  });
});

test("a tree in memory is upgraded in memory", async () => {
  const { env } = await world({ net: { "1.0.0": OLD, "2.0.0": NEW } });
  const fileSystem = new MemoryFileSystem({
    "/repo/main.tf": call("net", "acme/net/aws", "1.0.0"),
    "/repo/.terraform.lock.hcl": lock({ aws: "5.0.0" }),
  });
  expect(applyUpgrade(await planUpgrade("/repo", "aws", "6", { env, fileSystem }))).toBeUndefined();
  expect(new TextDecoder().decode(fileSystem.readFile("/repo/.terraform.lock.hcl", 1e6))).toContain("6.30.0");
});
