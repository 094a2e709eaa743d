import fc from "fast-check";
import { expect, test } from "vitest";
import { formatAbsoluteProvider } from "../../src/addresses/provider.js";
import {
  Loader,
  loadState,
  mergeRequirements,
  parseState,
  providerRequirements,
  stateRequirements,
} from "../../src/index.js";
import { inMemory, providerAddress, requires, stateOf } from "../checks/support.js";
import { backend } from "../support/code.js";

const AWS = providerAddress("aws");
const FQN = "registry.terraform.io/hashicorp/aws";
const addresses = (json) =>
  parseState(typeof json === "string" ? json : JSON.stringify(json), "state").providers.map(formatAbsoluteProvider);

test("reads each provider configuration once", () => {
  expect(addresses(stateOf(AWS, `module.a.module.b.${AWS}.west`, AWS))).toEqual([`module.a.module.b.${AWS}.west`, AWS]);
});

test("reads OpenTofu's provider instances", () => {
  expect(addresses({ version: 4, resources: [{ instances: [{ provider: `${AWS}.by_region["a.b"]` }] }] })).toEqual([
    `${AWS}.by_region`,
  ]);
});

test("reads version 3", () => {
  const resources = {
    "aws_vpc.a": { type: "aws_vpc" },
    "x.b": { type: "x", provider: "tls.a" },
    "x.c": { provider: "provider.terraform" },
  };
  expect(addresses({ version: 3, modules: [{ path: ["root"], resources }] })).toEqual([
    'provider["registry.terraform.io/-/aws"]',
    'provider["registry.terraform.io/-/tls"].a',
    'provider["terraform.io/builtin/terraform"]',
  ]);
});

test("reads a state and a plan as show -json prints them", () => {
  const values = {
    root_module: {
      child_modules: [{ child_modules: [{ resources: [{ provider_name: FQN, values: { provider_name: "a/b" } }] }] }],
    },
  };
  expect(addresses({ format_version: "1.0", values })).toEqual([AWS]);
  const plan = {
    format_version: "1.2",
    prior_state: { values },
    resource_changes: [{ provider_name: "registry.terraform.io/hashicorp/tls" }],
  };
  expect(addresses(plan)).toEqual([AWS, providerAddress("tls")]);
});

test("steps over any value", () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.constantFrom(0, 2), (attributes, indent) => {
      const state = { outputs: attributes, version: 4, resources: [{ instances: [{ attributes }], provider: AWS }] };
      expect(addresses(`\ufeff${JSON.stringify(state, null, indent)}`)).toEqual([AWS]);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test.each([
  ["", undefined],
  ['{"encryption_version": "v0", "encrypted_data": "hunter2"}', "encrypted-state"],
  [stateOf(AWS).slice(0, -3), "invalid-state"],
  ['{"version": hunter2}', "invalid-state"],
  ['{"version": 5}', "invalid-state"],
  ["[]", "invalid-state"],
  ["PK\x03\x04hunter2", "invalid-state"],
  [stateOf("hunter2"), "invalid-state"],
  [`{"version": 4, "resources": ${"[".repeat(100_000)}`, "invalid-state"],
])("case %#: gives %2$s, and quotes nothing", (text, code) => {
  const { providers, diagnostics } = parseState(text, "state");
  expect([providers, diagnostics[0]?.code]).toEqual([[], code]);
  expect(JSON.stringify(diagnostics)).not.toContain("hunter2");
});

test.each([
  ["terraform.tfstate", { "main.tf": "" }, true],
  ["terraform.tfstate", { "main.tf": backend("s3") }, false],
  ["terraform.tfstate", { "main.tf": "", ".terraform/environment": "dev" }, false],
  ["terraform.tfstate.d/dev/terraform.tfstate", { "main.tf": "", ".terraform/environment": "dev" }, true],
  ["states/a.json", { "main.tf": backend("local", 'path = "states/a.json"') }, true],
])("%s in %j", (path, files, found) => {
  const loader = new Loader(inMemory({ ...files, [path]: stateOf(AWS) }));
  expect(loadState(loader.loadConfig("."))?.providers.length === 1).toBe(found);
});

test("merges with the configuration's requirements", () => {
  const { config } = new Loader(inMemory({ "main.tf": requires({ aws: ">= 5.0" }) })).loadConfig(".");
  const state = parseState(stateOf(AWS, `${AWS}.west`, providerAddress("tls")), "state");
  const merged = [...mergeRequirements(providerRequirements(config), stateRequirements(state, config)).values()];
  expect(merged.map(({ constraints, origins }) => [`${constraints}`, ...origins.map(({ kind }) => kind)])).toEqual([
    [">= 5.0.0", "declared", "state"],
    ["", "state"],
  ]);
});

test("a state that git-crypt has encrypted is a warning, not a mistake", () => {
  const { providers, diagnostics } = parseState("\0GITCRYPT\0junk", "/terraform.tfstate");
  expect([providers, diagnostics.map(({ severity }) => severity)]).toEqual([[], ["warning"]]);
});
