import { FUNCTION_NAMES, type FunctionName } from "../hcl/functions/traits.js";
import type { EngineName } from "./engine.js";

/** Something of the language that not every release of both engines has. */
export interface Feature {
  /** What it is, to stand in a sentence. */
  readonly title: string;
  /** The first release, mostly a whole line, of each engine that has it. An engine that is left out has it in none. */
  readonly since: Readonly<Partial<Record<EngineName, string>>>;
  /** The arguments and blocks that it adds, each as `PLACE.NAME`, where a decoder's schema names the place. */
  readonly syntax?: readonly string[];
  /** The functions that it adds. */
  readonly functions?: readonly FunctionName[];
  /** True if a release that lacks it still loads the configuration, and fails only in `init`, `validate` or `plan`. */
  readonly failsLate?: boolean;
  /** A release line that lacks it, but passes over it in silence. */
  readonly skippedIn?: string;
  /** The feature that it is written in. Where both came at once, only that one is reported. */
  readonly partOf?: string;
}

/** Older than any release that tftree tells apart. */
export const ALWAYS = "0.0";

function builtInFunction(name: FunctionName, since: Feature["since"]): Feature {
  return { title: `the function ${name}()`, since, functions: [name], failsLate: true };
}

const TABLE = {
  // Blocks
  "check-block": { title: 'the "check" block', since: { terraform: "1.5", opentofu: ALWAYS }, syntax: ["file.check"] },
  "import-block": {
    title: 'the "import" block',
    since: { terraform: "1.5", opentofu: ALWAYS },
    syntax: ["file.import"],
  },
  "removed-block": {
    title: 'the "removed" block',
    since: { terraform: "1.7", opentofu: "1.7" },
    syntax: ["file.removed"],
  },
  "ephemeral-block": {
    title: 'the "ephemeral" block',
    since: { terraform: "1.10", opentofu: "1.11" },
    syntax: ["file.ephemeral"],
  },
  actions: {
    title: 'the "action" and "action_trigger" blocks',
    since: { terraform: "1.14" },
    syntax: ["file.action", "lifecycle.action_trigger"],
    skippedIn: "1.13",
  },
  "language-block": { title: 'the "language" block', since: { opentofu: "1.12" }, syntax: ["file.language"] },

  // Settings
  "tofu-files": { title: '".tofu" files', since: { opentofu: "1.8" } },
  "foreign-settings": {
    title: 'any "experiments" or "language" argument, and any "required_version" in a ".tf" file',
    since: { opentofu: "1.12" },
  },
  "namespace-underscore": { title: '"_" in the namespace of a provider', since: { terraform: "1.16" } },
  "provider-instances": { title: '"for_each" in a "provider" block', since: { opentofu: "1.9" } },
  "computed-backend": { title: "variables and locals in a backend", since: { opentofu: "1.8" }, failsLate: true },
  "oci-backend": { title: 'the "oci" backend', since: { terraform: "1.12" }, failsLate: true },
  encryption: { title: 'the "encryption" block', since: { opentofu: "1.7" }, syntax: ["terraform.encryption"] },
  "computed-encryption": { title: 'variables and locals in the "encryption" block', since: { opentofu: "1.8" } },
  "encryption-alias": {
    title: '"encrypted_metadata_alias" in a key provider',
    since: { opentofu: "1.9" },
    syntax: ["keyProvider.encrypted_metadata_alias"],
  },
  "external-encryption": {
    title: '"external" key providers and methods, and "chain"',
    since: { opentofu: "1.10" },
    failsLate: true,
  },
  "azure-key-provider": { title: 'the "azure_vault" key provider', since: { opentofu: "1.11" }, failsLate: true },

  // Variables and outputs
  "optional-attributes": { title: "optional() in a type", since: { terraform: "1.3", opentofu: ALWAYS } },
  "wide-validation": {
    title: "a validation that refers to more than its own variable",
    since: { terraform: "1.9", opentofu: "1.9" },
  },
  "ephemeral-values": {
    title: '"ephemeral" in a variable or an output',
    since: { terraform: "1.10", opentofu: "1.11" },
    syntax: ["variable.ephemeral", "output.ephemeral"],
  },
  deprecation: {
    title: '"deprecated" in a variable or an output',
    since: { terraform: "1.15", opentofu: "1.10" },
    syntax: ["variable.deprecated", "output.deprecated"],
  },
  "const-variables": {
    title: '"const" in a variable',
    since: { terraform: "1.15", opentofu: "1.12" },
    syntax: ["variable.const"],
  },
  "output-type": { title: '"type" in an output', since: { terraform: "1.15" }, syntax: ["output.type"] },

  // Module calls
  "computed-source": {
    title: 'a computed "source" or "version" in a module call',
    since: { terraform: "1.15", opentofu: "1.8" },
  },
  "null-version": { title: '"version = null" in a module call', since: { terraform: "1.15.5", opentofu: "1.10" } },
  "oci-source": { title: 'an "oci://" module source', since: { opentofu: "1.10" } },
  "nested-deprecations": {
    title: '"ignore_nested_deprecations" in a module call',
    since: { terraform: "1.15" },
    syntax: ["module.ignore_nested_deprecations"],
    failsLate: true,
  },

  // Resources
  enabled: { title: '"enabled" in a "lifecycle" block', since: { opentofu: "1.11" }, syntax: ["lifecycle.enabled"] },
  "lifecycle-destroy": {
    title: '"destroy" in the "lifecycle" of a resource',
    since: { terraform: "1.16", opentofu: "1.12" },
    syntax: ["lifecycle.destroy"],
  },
  "computed-prevent-destroy": { title: 'a computed "prevent_destroy"', since: { opentofu: "1.12" } },
  "destroy-events": {
    title: 'the action events "before_destroy" and "after_destroy"',
    since: { terraform: "1.16" },
    skippedIn: "1.13",
  },
  "action-on-failure": {
    title: '"on_failure" in an "action_trigger"',
    since: { terraform: "1.16" },
    skippedIn: "1.13",
    syntax: ["actionTrigger.on_failure"],
  },
  "action-caller": {
    title: '"caller" in the configuration of an action',
    since: { terraform: "1.16" },
    failsLate: true,
  },
  "quiet-provisioner": {
    title: '"quiet" in a "local-exec" provisioner',
    since: { terraform: "1.4", opentofu: ALWAYS },
    failsLate: true,
  },

  // Imports and refactoring
  "computed-import-id": { title: 'a computed "id" in an import', since: { terraform: "1.6", opentofu: ALWAYS } },
  "import-for-each": {
    title: '"for_each" in an import',
    since: { terraform: "1.7", opentofu: "1.7" },
    syntax: ["import.for_each"],
  },
  "computed-import-key": {
    title: 'a computed key in the "to" of an import',
    since: { terraform: "1.7", opentofu: "1.7" },
  },
  "import-identity": {
    title: '"identity" in an import',
    since: { terraform: "1.12", opentofu: "1.12" },
    syntax: ["import.identity"],
  },
  "import-in-child": { title: "an import in a called module", since: { terraform: "1.16" }, skippedIn: "1.15" },
  "import-in-test": { title: "an import in the module of a test run", since: { terraform: "1.16" } },
  "moved-across-types": {
    title: "a move from one resource type to another",
    since: { terraform: "1.8", opentofu: "1.10" },
    failsLate: true,
  },
  "resource-prefix": { title: '"resource." before the type in an address', since: { terraform: "1.9" } },
  "removed-lifecycle": {
    title: '"lifecycle" in a "removed" block',
    since: { terraform: "1.7", opentofu: "1.10" },
    syntax: ["removed.lifecycle"],
    partOf: "removed-block",
  },
  "removed-provisioner": {
    title: '"provisioner" in a "removed" block',
    since: { terraform: "1.9", opentofu: "1.10" },
    syntax: ["removed.provisioner"],
  },
  "removed-connection": {
    title: '"connection" in a "removed" block',
    since: { terraform: "1.9" },
    syntax: ["removed.connection"],
  },

  // The built-in provider
  "terraform-data": {
    title: 'the resource type "terraform_data"',
    since: { terraform: "1.4", opentofu: ALWAYS },
    failsLate: true,
  },
  "terraform-data-store": {
    title: '"store" in a "terraform_data" resource',
    since: { terraform: "1.16" },
    failsLate: true,
  },
  "built-in-provider-functions": {
    title: "the functions of the built-in provider",
    since: { terraform: "1.8", opentofu: "1.10" },
    failsLate: true,
    partOf: "namespaced-functions",
  },

  // Expressions
  "namespaced-functions": {
    title: 'provider functions, and other function names with "::"',
    since: { terraform: "1.8", opentofu: "1.7" },
  },
  applying: { title: "terraform.applying", since: { terraform: "1.10", opentofu: "1.11" }, failsLate: true },
  "tofu-namespace": { title: "tofu.workspace", since: { opentofu: "1.9" }, failsLate: true },
  "negative-element": {
    title: "a negative index in element()",
    since: { terraform: "1.10", opentofu: "1.10" },
    failsLate: true,
  },
  "contains-null": {
    title: "null as the value that contains() looks for",
    since: { terraform: "1.16", opentofu: "1.13" },
    failsLate: true,
  },
  "yaml-merge-list": {
    title: 'a list of mappings after "<<" in yamldecode()',
    since: { opentofu: "1.12" },
    failsLate: true,
  },
  endswith: builtInFunction("endswith", { terraform: "1.3", opentofu: ALWAYS }),
  startswith: builtInFunction("startswith", { terraform: "1.3", opentofu: ALWAYS }),
  timecmp: builtInFunction("timecmp", { terraform: "1.3", opentofu: ALWAYS }),
  plantimestamp: builtInFunction("plantimestamp", { terraform: "1.5", opentofu: ALWAYS }),
  strcontains: builtInFunction("strcontains", { terraform: "1.5", opentofu: ALWAYS }),
  issensitive: builtInFunction("issensitive", { terraform: "1.8", opentofu: "1.7" }),
  templatestring: builtInFunction("templatestring", { terraform: "1.9", opentofu: "1.7" }),
  ephemeralasnull: builtInFunction("ephemeralasnull", { terraform: "1.10", opentofu: "1.11" }),
  convert: builtInFunction("convert", { terraform: "1.15", opentofu: "1.13" }),
  assume: {
    title: "assumenotnull() and the other assume functions",
    since: { opentofu: "1.13" },
    functions: FUNCTION_NAMES.filter((name) => name.startsWith("assume")),
    failsLate: true,
  },
  base64gunzip: builtInFunction("base64gunzip", { opentofu: "1.7" }),
  cidrcontains: builtInFunction("cidrcontains", { opentofu: "1.7" }),
  urldecode: builtInFunction("urldecode", { opentofu: "1.7" }),

  // Test files
  "test-files": { title: "test files", since: { terraform: "1.6", opentofu: ALWAYS } },
  mocks: {
    title: '"mock_provider" and the "override_*" blocks',
    since: { terraform: "1.7", opentofu: "1.8" },
    syntax: [
      "testFile.mock_provider",
      "testFile.override_resource",
      "testFile.override_data",
      "testFile.override_module",
      "run.override_resource",
      "run.override_data",
      "run.override_module",
    ],
  },
  "mock-source": {
    title: '"source" in a "mock_provider"',
    since: { terraform: "1.7" },
    syntax: ["mockProvider.source"],
    partOf: "mocks",
  },
  "overrides-in-mocks": {
    title: '"override_*" blocks in a "mock_provider"',
    since: { terraform: "1.7", opentofu: "1.9" },
    syntax: ["mockProvider.override_resource", "mockProvider.override_data"],
    partOf: "mocks",
  },
  "mock-for-each": {
    title: '"for_each" in a "mock_provider"',
    since: { opentofu: "1.11" },
    syntax: ["mockProvider.for_each"],
  },
  "override-during": {
    title: '"override_during" in a mock or an override',
    since: { terraform: "1.11" },
    syntax: ["mockProvider.override_during", "mock.override_during"],
  },
  "computed-mocks": { title: "computed values in a mock or an override", since: { terraform: "1.15" } },
  "state-key": { title: '"state_key" in a run', since: { terraform: "1.11" }, syntax: ["run.state_key"] },
  "parallel-tests": {
    title: 'the "test" block, and "parallel" in a run',
    since: { terraform: "1.12" },
    syntax: ["testFile.test", "run.parallel"],
  },
  "test-variables": {
    title: 'a "variable" block in a test file',
    since: { terraform: "1.13" },
    syntax: ["testFile.variable"],
  },
  "remote-test-source": {
    title: "a module of a run that is neither local nor from a registry",
    since: { opentofu: "1.10" },
  },
} satisfies Record<string, Feature>;

/** The key of a feature in the table. */
export type FeatureName = keyof typeof TABLE;

/** Each feature with the releases that brought it. The table in docs/compatibility.md is made from this. */
export const FEATURES: Readonly<Record<FeatureName, Feature>> = TABLE;

export const FEATURE_NAMES = Object.keys(TABLE) as readonly FeatureName[];

/** The functions that only the other engine has. */
export function functionsLackedBy(engine: EngineName): string[] {
  return Object.values(FEATURES).flatMap((feature) => (feature.since[engine] ? [] : (feature.functions ?? [])));
}
