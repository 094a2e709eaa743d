import type { EngineName } from "../addresses/host.js";
import { NO_SPECIAL_WORDS, type TargetWords } from "../addresses/target.js";
import type { Schema } from "../hcl/schema.js";

/** Everything in which the engines differ while they load a configuration. docs/compatibility.md lists the same. */
export interface Engine {
  readonly name: EngineName;
  readonly title: string;
  readonly command: string;
  /** File name stems. A file with an earlier one hides its namesake with a later one. */
  readonly extensions: readonly string[];
  /** Arguments and blocks that only this engine has, by the `place` of a schema. */
  readonly syntax: Readonly<Record<string, Schema>>;
  readonly backends: readonly string[];
  readonly targetWords: TargetWords;
  /** Words that start a reference in this engine alone. To the other they are resource types. */
  readonly namespaces: readonly string[];
  /** Terraform evaluates every `const` variable and nothing else. OpenTofu evaluates whatever is asked for. */
  readonly earlyValues: "const-variables" | "on-demand";
  /** `for_each` in a `provider` block, and instance keys in references to it. */
  readonly providerInstances: boolean;
  /** A `lifecycle` block in a module call. */
  readonly callLifecycle: boolean;
  readonly checksCallArguments: boolean;
  readonly importsInChildModules: boolean;
  /** Whether an `import` needs the provider of its target's type even where a resource block decides the provider. */
  readonly importsAlwaysImplyProvider: boolean;
  readonly importsOnlyManagedResources: boolean;
  /** Whether override files reach `ephemeral` blocks, and `moved` blocks are kept from them. */
  readonly strictEphemeral: boolean;
  /** Whether `removed` blocks are refused in override files and expected to have one `lifecycle` block. */
  readonly strictRemoved: boolean;
  readonly refusesBlankDeprecation: boolean;
  readonly warnsOfIgnoredSettings: boolean;
  /** Whether a folder with test files and nothing else counts as a root. */
  readonly testsAloneAreConfiguration: boolean;
  /** Whether the `provider` blocks of test files may have a version, and add to the requirements. */
  readonly testProvidersAreRequired: boolean;
  /** Whether a test file must not repeat a run, a provider, a mock or an override. */
  readonly uniqueTestBlocks: boolean;
  /** Whether a mock provider takes a type from the runs that use it, as a real one does. */
  readonly typedMockProviders: boolean;
  /** Whether mocks and overrides hold only constant objects, and name no instance keys. */
  readonly constantMocks: boolean;
  /** Whether the modules of test runs may have remote sources besides registries, and computed ones below them. */
  readonly freeTestSources: boolean;
  /** Whether a called module that fails to load also spoils the types of all passed provider aliases. */
  readonly losesProviderTypes: boolean;
  /** Where the two report one mistake, OpenTofu points at the block or first argument, Terraform at the last one. */
  readonly blames: "first" | "last";
}

const SHARED_BACKENDS = "azurerm cloud consul cos gcs http inmem kubernetes local oss pg remote s3".split(" ");

export const ENGINES: Readonly<Record<EngineName, Engine>> = {
  terraform: {
    name: "terraform",
    title: "Terraform",
    command: "terraform",
    extensions: ["tf"],
    syntax: {
      file: { blocks: { action: ["type", "name"] } },
      variable: { attributes: ["const"] },
      output: { attributes: ["type"] },
      module: { attributes: ["ignore_nested_deprecations"] },
      lifecycle: { blocks: { action_trigger: [] } },
      import: { attributes: ["identity"] },
      removed: { blocks: { connection: [] } },
      testFile: { blocks: { test: [], variable: ["name"] } },
      run: { attributes: ["state_key", "parallel"] },
      mockProvider: { attributes: ["source", "override_during"] },
      mock: { attributes: ["override_during"] },
    },
    backends: [...SHARED_BACKENDS, "oci"],
    targetWords: {
      prefixes: ["resource", "list"],
      reserved: ["arg", "count", "each", "lazy", "local", "path", "self", "template", "terraform", "var"],
    },
    namespaces: ["action"],
    earlyValues: "const-variables",
    providerInstances: false,
    callLifecycle: false,
    checksCallArguments: true,
    importsInChildModules: true,
    importsAlwaysImplyProvider: false,
    importsOnlyManagedResources: true,
    strictEphemeral: false,
    strictRemoved: false,
    refusesBlankDeprecation: false,
    warnsOfIgnoredSettings: false,
    testsAloneAreConfiguration: true,
    testProvidersAreRequired: false,
    uniqueTestBlocks: true,
    typedMockProviders: true,
    constantMocks: false,
    freeTestSources: false,
    losesProviderTypes: false,
    blames: "last",
  },
  opentofu: {
    name: "opentofu",
    title: "OpenTofu",
    command: "tofu",
    extensions: ["tofu", "tf"],
    syntax: {
      terraform: { blocks: { encryption: [] } },
      lifecycle: { attributes: ["enabled"] },
      ephemeral: { blocks: { connection: [], provisioner: ["type"] } },
      mockProvider: { attributes: ["for_each"] },
    },
    backends: SHARED_BACKENDS,
    targetWords: NO_SPECIAL_WORDS,
    namespaces: ["tofu"],
    earlyValues: "on-demand",
    providerInstances: true,
    callLifecycle: true,
    checksCallArguments: false,
    importsInChildModules: false,
    importsAlwaysImplyProvider: true,
    importsOnlyManagedResources: false,
    strictEphemeral: true,
    strictRemoved: true,
    refusesBlankDeprecation: true,
    warnsOfIgnoredSettings: true,
    testsAloneAreConfiguration: false,
    testProvidersAreRequired: true,
    uniqueTestBlocks: false,
    typedMockProviders: false,
    constantMocks: true,
    freeTestSources: true,
    losesProviderTypes: true,
    blames: "first",
  },
};

export function otherEngine(engine: Engine): Engine {
  return engine.name === "terraform" ? ENGINES.opentofu : ENGINES.terraform;
}

/** A sentence for a mistake that is none to the other engine. */
export function otherEngineAdvice(engine: Engine): string {
  const other = otherEngine(engine);
  return `Only ${other.title} accepts this; if that is your engine, pass --engine ${other.name}.`;
}
