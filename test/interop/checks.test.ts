import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { BUILT_IN_RULES } from "../../src/checks/rules/index.js";
import { NAME_RULES } from "../../src/checks/rules/names/index.js";
import { TERRAGRUNT_RULES } from "../../src/checks/rules/terragrunt.js";
import { VALUE_RULES } from "../../src/checks/rules/values/findings.js";
import { unsupportedFeature } from "../../src/checks/rules/versions.js";
import { BUILT_IN_PROVIDER_RULES } from "../../src/checks/schemas/check-schemas.js";
import { ENGINES as ENGINE_DATA } from "../../src/engines/engines.js";
import { applyFix, check, parseState, planFixes } from "../../src/index.js";
import { NEW_ENTRIES, NEW_SOURCES } from "../checks/fix-cases.js";
import { calls, locks, requires, uses } from "../checks/support.js";
import { backend } from "../support/code.js";
import { tempTree, writeTree } from "../support/folders.js";
import { ENGINES, run } from "../support/programs.js";

const BIN = process.env.PATH.split(delimiter).find((folder) => existsSync(join(folder, "terraform")));
const NULL_PACKAGES = join(BIN, "../plugins/registry.terraform.io/hashicorp/null");
const [VERSION] = readdirSync(NULL_PACKAGES);
const [PLATFORM] = readdirSync(join(NULL_PACKAGES, VERSION));

/** Runs an engine whose only providers are hashicorp/null and, as acme/dd, the same program again. */
function engineIn(cwd, { engine, program }) {
  const folder = join(NULL_PACKAGES, VERSION, PLATFORM);
  const link = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith("terraform-provider")),
  );
  const mirror = tempTree({
    [`${ENGINE_DATA[engine].defaultHost}/hashicorp/null/${VERSION}/${PLATFORM}/terraform-provider-null`]: { link },
    [`${ENGINE_DATA[engine].defaultHost}/acme/dd/1.0.0/${PLATFORM}/terraform-provider-dd`]: { link },
  });
  writeTree(mirror, { rc: `provider_installation {\n  filesystem_mirror { path = "${mirror}" }\n}\n` });
  return (line) =>
    run(program, line.split(" "), { cwd, env: { TF_CLI_CONFIG_FILE: join(mirror, "rc"), TF_CLI_ARGS: "-no-color" } });
}

const RELEASES = { terraform: "1.15.5", opentofu: "1.11.5" };
const NULL = uses("null_resource");
const DD = requires({ dd: { source: "acme/dd" } });
const LOCK = ".terraform.lock.hcl";
const core = (constraint) => `terraform { required_version = "${constraint}" }\n`;

/** For each code: a tree, the files that mend it, and what the engine says of it. */
const casesFor = (host) => ({
  "constraint-conflict": [
    { "main.tf": requires({ null: ">= 3.0" }) + calls("a"), "a/main.tf": requires({ null: "< 3.0" }) },
    { "a/main.tf": requires({ null: ">= 2.0" }) },
    /no available releases/,
  ],
  "core-version-conflict": [
    { "main.tf": core(">= 1.6") + calls("a"), "a/main.tf": core("< 1.6") },
    { "a/main.tf": core(">= 1.0") },
    /Core version/,
  ],
  "provider-source-mismatch": [
    { "main.tf": DD + calls("a"), "a/main.tf": requires({ dd: { version: "1.0.0" } }) },
    { "a/main.tf": DD },
    /hashicorp\/dd/,
  ],
  "undefined-provider-configuration": [
    { "main.tf": uses("null_resource", "provider = null.west") },
    { "west.tf": 'provider "null" { alias = "west" }' },
    /configuration not present/,
  ],
  "unknown-module-argument": [
    { "main.tf": calls("a", "./a", "size = 1"), "a/main.tf": "" },
    { "a/main.tf": 'variable "size" {}' },
    /Unsupported argument/,
  ],
  "missing-module-argument": [
    { "main.tf": calls("a"), "a/main.tf": 'variable "size" {}' },
    { "main.tf": calls("a", "./a", "size = 1") },
    /Missing required argument/,
  ],
  "unknown-module-output": [
    { "main.tf": `${calls("a", "./a", "count = 1")}output "a" { value = module.a[0].id }`, "a/main.tf": "" },
    { "a/main.tf": 'output "id" { value = 1 }' },
    /Unsupported attribute/,
  ],
  "invalid-backend-type": [{ "main.tf": backend("s4") }, { "main.tf": backend("local") }, /backend type/],
  "lock-invalid": [
    { "main.tf": NULL, [LOCK]: locks("null", "3.3", host) },
    { [LOCK]: locks("null", VERSION, host) },
    /normalized form/,
  ],
  "lock-missing-provider": [
    { "main.tf": NULL, [LOCK]: "" },
    { [LOCK]: locks("null", VERSION, host) },
    /dependency changes/,
  ],
  "lock-version-mismatch": [
    { "main.tf": calls("a"), "a/main.tf": requires({ null: ">= 3.0" }), [LOCK]: locks("null", "2.0.0", host) },
    { [LOCK]: locks("null", VERSION, host) },
    /does not match configured/,
  ],
});

// names.test.ts, releases.test.ts and the tests of Terragrunt cover those rules. The rules for values need a plan, which this test never makes.
test("every error rule for versions, providers and calls has a case", () => {
  const elsewhere = [
    ...BUILT_IN_PROVIDER_RULES,
    ...NAME_RULES,
    ...TERRAGRUNT_RULES,
    ...VALUE_RULES,
    unsupportedFeature,
  ];
  const rules = BUILT_IN_RULES.filter((rule) => rule.severity === "error" && !elsewhere.includes(rule));
  expect(Object.keys(casesFor(""))).toEqual(expect.arrayContaining(rules.map(({ code }) => code)));
});

describe.each(ENGINES)("$program", (subject) => {
  const { engine } = subject;

  test.each(Object.entries(casesFor(ENGINE_DATA[engine].defaultHost)))(
    "%s",
    async (code, [broken, mended, complaint]) => {
      const verdicts = async (files) => {
        const folder = tempTree(files);
        const { diagnostics } = check(folder, { engine, engineVersion: RELEASES[engine], env: {} });
        const start = engineIn(folder, subject);
        const init = await start(LOCK in files ? "init -lockfile=readonly" : "init");
        // Validation needs the hashes that a read-only init cannot record.
        const { status, stderr } = init.status === 0 && !(LOCK in files) ? await start("validate") : init;
        const errors = diagnostics
          .filter(({ severity }) => severity === "error")
          .map((item) => item.code)
          .sort();
        return { errors, status, said: stderr.replace(/\s+/g, " ") };
      };
      // Where no release fits, the one at hand does not either.
      const errors = code === "core-version-conflict" ? [code, "unsupported-engine-version"] : [code];
      expect(await verdicts(broken)).toEqual({ errors, status: 1, said: expect.stringMatching(complaint) });
      expect(await verdicts({ ...broken, ...mended })).toMatchObject({ errors: [], status: 0 });
    },
  );

  test("fmt -check passes after each kind of fix", async () => {
    const files = [
      ...NEW_ENTRIES.map(([before]) => ({ "main.tf": uses("aws_vpc"), ...(before && { "versions.tf": before }) })),
      ...NEW_SOURCES.map(([before]) => ({ "main.tf": DD + calls("a"), "a/main.tf": before })),
    ];
    const cwd = tempTree();
    const roots = files.map((tree, index) => writeTree(join(cwd, `r${index}`), tree));
    expect(planFixes(roots, { engine }).map(applyFix)).toEqual(roots.map(() => true));
    expect(await run(subject.program, ["fmt", "-check", "-recursive"], { cwd })).toMatchObject({
      status: 0,
      stdout: "",
    });
  });

  test("a real state, its JSON form and a plan name the same providers", async () => {
    const folder = tempTree({ "main.tf": uses("terraform_data") + calls("a"), "a/main.tf": NULL });
    const start = engineIn(folder, subject);
    for (const line of ["init", "apply -auto-approve", "plan -destroy -out plan"])
      expect((await start(line)).status).toBe(0);
    const texts = [
      readFileSync(join(folder, "terraform.tfstate")),
      (await start("show -json")).stdout,
      (await start("show -json plan")).stdout,
    ];
    for (const text of texts) {
      expect(parseState(text, "state", engine).providers.map(({ provider }) => `${provider}`)).toEqual([
        `${ENGINE_DATA[engine].defaultHost}/hashicorp/null`,
        "terraform.io/builtin/terraform",
      ]);
    }
  });
});
