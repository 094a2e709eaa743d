/** The program whose behaviour to follow. */
export type EngineName = "terraform" | "opentofu";

/** Words with a meaning of their own where a resource type would stand in an address. */
export interface TargetWords {
  /** Words that may stand before the type of a managed resource. */
  readonly prefixes: readonly string[];
  /** Words that cannot be a resource type. */
  readonly reserved: readonly string[];
}

/** Where an engine looks for its own settings. */
export interface CliSettings {
  /** The names of the main file in the home folder. The first that exists counts. */
  readonly unixFiles: readonly string[];
  readonly windowsFiles: readonly string[];
  /** Its folder below `XDG_CONFIG_HOME` and `XDG_DATA_HOME`, and the main file there. */
  readonly xdg: { readonly folder: string; readonly file: string } | undefined;
  /** Whether the `registry_protocols` block counts. */
  readonly hasRegistryProtocols: boolean;
}

/** How an engine deals with registries. */
export interface RegistryHabits {
  /** Whether a module's location in the body of a reply wins over the one in its header. */
  readonly prefersLocationInBody: boolean;
  /** Whether a reply's `use_registry_credentials` lets the download carry the registry's token. */
  readonly sharesCredentialsWithDownloads: boolean;
  /** Whether a reply's `packages` gives the hashes of all platforms. */
  readonly readsPackageHashes: boolean;
  readonly sendsNetrcForProviders: boolean;
  /** Providers on the default host may be unsigned, unless this variable is "true". Undefined: none may. */
  readonly enforceSignaturesVariable: string | undefined;
  /** A key's expiry counts only if this variable is "true". */
  readonly enforceKeyExpiryVariable: string | undefined;
  /** The host whose `hashicorp/*` providers, in a lock file or a state, it moves to its own default host. */
  readonly adoptsProvidersOf: string | undefined;
}

/** How an engine writes `show -json`. */
export interface PlanDialect {
  readonly listsEphemeralResources: boolean;
  /** `type`, `required`, `ephemeral` and `deprecated` of variables and outputs. */
  readonly describesInterface: boolean;
  readonly refersToProviderFunctions: boolean;
  /** What stands in a reference for an index that is a bool or null. */
  readonly otherKey: string;
}

/** How an engine writes `providers schema -json`. */
export interface SchemaDialect {
  readonly omittedSections: readonly string[];
  readonly printsDeprecationMessages: boolean;
  /** Whether a variadic parameter has a description even if it is empty. */
  readonly printsEmptyVariadicDescription: boolean;
}

/** Everything in which the engines differ. docs/compatibility.md lists the same. */
export interface Engine {
  readonly name: EngineName;
  readonly title: string;
  readonly command: string;
  /** The first and the last release line whose language tftree knows. */
  readonly releases: { readonly oldest: string; readonly newest: string };
  /** The file in which version managers keep its release, and its names in `.tool-versions` and mise files. */
  readonly versionFile: string;
  readonly toolNames: readonly string[];
  /** The registry for an address with no host. */
  readonly defaultHost: string;
  /** What a provider's type cannot start with. */
  readonly reservedProviderPrefix: RegExp;
  /** The only spellings that make it download a prerelease of a module: one exact term, no space after `=`. */
  readonly modulePrereleaseRequest: RegExp;
  readonly cli: CliSettings;
  readonly registry: RegistryHabits;
  readonly plan: PlanDialect;
  readonly schemas: SchemaDialect;
  /** The functions of the other engine that it lacks, and whether `templatefile` refuses to be called from a template. */
  readonly functions: { readonly lacks: readonly string[]; readonly strictTemplates: boolean };
  /** File name stems. A file with an earlier one hides its namesake with a later one. */
  readonly extensions: readonly string[];
  readonly backends: readonly string[];
  readonly targetWords: TargetWords;
  /** Words that start a reference in this engine alone. To the other they are resource types. */
  readonly namespaces: readonly string[];
  /** Terraform evaluates every `const` variable and nothing else. OpenTofu evaluates whatever is asked for. */
  readonly earlyValues: "const-variables" | "on-demand";
  readonly checksCallArguments: boolean;
  /** Whether an `import` needs the provider of its target's type even where a resource block decides the provider. */
  readonly importsAlwaysImplyProvider: boolean;
  readonly importsOnlyManagedResources: boolean;
  /**
   * OpenTofu is strict about what an `import` repeats over, about sensitive values, and about two imports into one
   * instance. Terraform instead refuses an empty id, a `for_each` that refers to the target, and a computed key
   * with no `for_each`.
   */
  readonly strictImports: boolean;
  /** What this engine refuses and the other lets pass. */
  readonly refuses: readonly (
    | "deprecated-root-output"
    | "ephemeral-count"
    | "idle-secrets"
    | "empty-non-string-set"
    | "own-repetition"
    | "unused-root-alias"
    | "guarded-provider-function"
  )[];
  /** From this release on, a call's one instance follows when `count` is added or dropped, as a resource's does. */
  readonly impliesModuleMovesSince: string | undefined;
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
  /** Before this release, a called module that fails to load also spoils the types of all passed provider aliases. */
  readonly losesProviderTypesBefore: string | undefined;
  /** From this release on, `required_version` counts only in files that the other engine does not read. */
  readonly ownConstraintsOnlySince: string | undefined;
  /** Where the two report one mistake, OpenTofu points at the block or first argument, Terraform at the last one. */
  readonly pointsAt: "first" | "last";
}

export const SHARED_BACKENDS = "azurerm cloud consul cos gcs http inmem kubernetes local oss pg remote s3".split(" ");

export const NO_SPECIAL_WORDS: TargetWords = { prefixes: [], reserved: [] };
