import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tempTree, writeTree } from "../support/folders.js";
import { repository } from "../support/git.js";
import { tftree } from "../support/programs.js";

const AWS = "registry.terraform.io/hashicorp/aws";
const needs = (version, name = "aws") =>
  `terraform {\n  required_providers {\n    ${name} = { source = "hashicorp/${name}", version = "${version}" }\n  }\n}\n`;
const locks = (version) => `provider "${AWS}" {\n  version = "${version}"\n}\n`;
const calls = (ref) => `module "net" { source = "git::https://user:SEKRET@example.com/net.git?ref=${ref}" }\n`;
const jsonLines = ({ stdout }) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("locked versions are in the text and the JSON, and a damaged lock file is only a warning", async () => {
  const cwd = tempTree({
    "a/main.tf": needs("~> 5.0"),
    "a/.terraform.lock.hcl": locks("5.64.0"),
    "b/main.tf": needs("~> 5.0"),
    "b/.terraform.lock.hcl": "provider {",
  });
  expect((await tftree(["providers", "a"], { cwd })).stdout).toContain(`${AWS}  ~> 5.0  (locked at 5.64.0)\n`);
  const result = await tftree(["providers", "-r", "--json"], { cwd });
  expect(result.status).toBe(0);
  const [a, b] = jsonLines(result);
  expect([a.providers, a.locked]).toEqual([{ [AWS]: { constraints: "~> 5.0" } }, { [AWS]: "5.64.0" }]);
  expect([b.locked, b.diagnostics[0]]).toMatchObject([{}, { severity: "warning", code: "lock-invalid" }]);
});

describe("many roots", () => {
  test("get a summary, and those with the same answer are drawn once", async () => {
    const cwd = tempTree({
      "a/main.tf": needs("~> 5.0"),
      "b/main.tf": needs(">= 6.1, < 7"),
      "c/main.tf": needs("~> 5.0"),
    });
    const { stdout } = await tftree(["providers", "-r"], { cwd });
    expect(stdout).toMatch(
      /^1 provider in 3 roots\n {2}hashicorp\/aws {2}3 roots {2}~> 5.0 \(2\), ~> 6.1 \(1\)\n\n# a, c\n/,
    );
    expect(stdout.match(/^# .*/gm)).toEqual(["# a, c", "# b"]);
  });

  const files = Object.fromEntries(
    Array.from({ length: 60 }, (_, i) => [`live/root-${i}/main.tf`, needs(`~> 5.${i % 10}`) + calls(`v${i % 10}`)]),
  );

  test.each(["providers", "modules"])("with many answers are only summed up by %s, unless --tree", async (command) => {
    const cwd = tempTree(files);
    const { status, stdout, stderr } = await tftree([command, "-r"], { cwd });
    const lines = (stdout + stderr).split("\n");
    expect(status).toBe(3);
    expect(lines[2]).toContain("pass --fetch");
    expect(lines.length).toBeLessThan(40);
    expect(stdout.split("\n").filter((line) => line.length > 100)).toEqual([]);
    expect(stdout + stderr).not.toContain("SEKRET");
    expect((await tftree([command, "-r", "--tree"], { cwd })).stdout.match(/module\.net/g)).toHaveLength(10);
  });
});

describe("--since", () => {
  async function changed(before, after) {
    const cwd = repository(before);
    writeTree(cwd, after);
    return { cwd, since: (...args) => tftree(["providers", "-r", "--since", "HEAD", ...args], { cwd }) };
  }

  test("says what changed in each root, as text, Markdown and JSON", async () => {
    const user = 'module "m" { source = "../modules/m" }\n';
    const { cwd, since } = await changed(
      {
        "modules/m/main.tf": needs("~> 5.0"),
        "a/main.tf": user,
        "b/main.tf": user,
        "c/main.tf": needs(">= 5.0"),
        "c/.terraform.lock.hcl": locks("5.1.0"),
        "gone/main.tf": needs("1.0.0", "null"),
        "same/main.tf": needs("1.0.0"),
      },
      {
        "modules/m/main.tf": `${needs("~> 6.0")}data "external" "a" {}`,
        "c/.terraform.lock.hcl": locks("5.2.0"),
        "new|`@all`/main.tf": 'terraform { required_version = ">= 1.9" }',
      },
    );
    rmSync(join(cwd, "gone"), { recursive: true });
    expect(await since()).toEqual({
      status: 0,
      stderr: "",
      stdout: `Requirements changed in 5 of 6 roots since HEAD.

a, b
  ~ provider hashicorp/aws: ~> 5.0 -> ~> 6.0
  + provider hashicorp/external: any version

c
  ~ locked hashicorp/aws: 5.1.0 -> 5.2.0

gone (removed)
  - provider hashicorp/null: 1.0.0

new|\`@all\` (new)
  + engine required_version: >= 1.9.0
`,
    });
    const markdown = (await since("--format", "markdown")).stdout;
    expect(markdown).toContain(
      "#### `a`, `b`\n\n| Kind | Name | Before | After |\n| --- | --- | --- | --- |\n| Provider | `hashicorp/aws` | `~> 5.0` | `~> 6.0` |\n",
    );
    expect(markdown).toContain("#### `` new|`@all` `` (new)\n");
    const rows = jsonLines(await since("--json"));
    expect(rows.map(({ status }) => status)).toEqual([
      "changed",
      "changed",
      "changed",
      "removed",
      "added",
      "unchanged",
    ]);
    expect(rows[2]).toMatchObject({ root: "c", providers: {}, locked: { [AWS]: { before: "5.1.0", after: "5.2.0" } } });
  });

  test("gives a module's new version, and is incomplete since it cannot see inside", async () => {
    const { since } = await changed({ "a/main.tf": calls("v1") }, { "a/main.tf": calls("v2") });
    const { status, stdout, stderr } = await since();
    expect([status, stdout]).toEqual([3, expect.stringContaining("  ~ module net: v1 -> v2\n")]);
    expect(stdout + stderr).not.toContain("SEKRET");
  });

  test("says nothing of old problems, or of modules that both sides lack, but fails on a new error", async () => {
    const before = { "old/main.tf": "nonsense {", "a/main.tf": calls("v1"), "b/main.tf": "" };
    const { cwd, since } = await changed(before, { "a/main.tf": `${calls("v1")}locals {}` });
    expect(await since()).toEqual({ status: 0, stderr: "", stdout: "No requirement changed in 3 roots since HEAD.\n" });
    writeTree(cwd, { "b/main.tf": "nonsense {}" });
    expect(await since()).toMatchObject({ status: 1, stderr: expect.stringMatching(/^\nb\/main.tf:1:1: error/) });
  });

  test("refuses a commit that Git does not have", async () => {
    const { cwd } = await changed({ "main.tf": "" }, {});
    expect(await tftree(["providers", "--since", "nope"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no commit "nope"'),
    });
  });
});
