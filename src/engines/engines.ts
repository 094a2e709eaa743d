import { type Engine, type EngineName, NO_SPECIAL_WORDS, SHARED_BACKENDS } from "./engine.js";
import { functionsLackedBy } from "./features.js";

const TERRAFORM: Engine = {
  name: "terraform",
  title: "Terraform",
  command: "terraform",
  releases: { oldest: "1.3", newest: "1.16" },
  versionFile: ".terraform-version",
  toolNames: ["terraform"],
  defaultHost: "registry.terraform.io",
  reservedProviderPrefix: /^terraform-(provider-)?/,
  modulePrereleaseRequest: /^\s*=?\d+(\.\d+){0,2}-[\w.+-]+\s*$/,
  cli: { unixFiles: [".terraformrc"], windowsFiles: ["terraform.rc"], xdg: undefined, hasRegistryProtocols: false },
  registry: {
    prefersLocationInBody: false,
    sharesCredentialsWithDownloads: false,
    readsPackageHashes: false,
    sendsNetrcForProviders: true,
    enforceSignaturesVariable: undefined,
    enforceKeyExpiryVariable: undefined,
    adoptsProvidersOf: undefined,
  },
  plan: { listsEphemeralResources: false, describesInterface: false, refersToProviderFunctions: false, otherKey: "" },
  schemas: { omittedSections: [], printsDeprecationMessages: true, printsEmptyVariadicDescription: false },
  functions: { lacks: functionsLackedBy("terraform"), strictTemplates: true },
  extensions: ["tf"],
  backends: [...SHARED_BACKENDS, "oci"],
  targetWords: {
    prefixes: ["resource", "list"],
    reserved: ["arg", "count", "each", "lazy", "local", "path", "self", "template", "terraform", "var"],
  },
  namespaces: ["action"],
  earlyValues: "const-variables",
  checksCallArguments: true,
  importsAlwaysImplyProvider: false,
  importsOnlyManagedResources: true,
  strictImports: false,
  refuses: ["deprecated-root-output", "ephemeral-count", "idle-secrets", "own-repetition", "unused-root-alias"],
  impliesModuleMovesSince: undefined,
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
  losesProviderTypesBefore: undefined,
  ownConstraintsOnlySince: undefined,
  pointsAt: "last",
};

export const OPENTOFU: Engine = {
  name: "opentofu",
  title: "OpenTofu",
  command: "tofu",
  releases: { oldest: "1.6", newest: "1.13" },
  versionFile: ".opentofu-version",
  toolNames: ["opentofu", "tofu"],
  defaultHost: "registry.opentofu.org",
  reservedProviderPrefix: /^(?:terraform|opentofu)-(provider-)?/,
  modulePrereleaseRequest: /^\s*=?v?\d+(\.\d+){0,2}-[\w.+-]+\s*$/,
  cli: {
    unixFiles: [".tofurc", ".terraformrc"],
    windowsFiles: ["tofu.rc", "terraform.rc"],
    xdg: { folder: "opentofu", file: "tofurc" },
    hasRegistryProtocols: true,
  },
  registry: {
    prefersLocationInBody: true,
    sharesCredentialsWithDownloads: true,
    readsPackageHashes: true,
    sendsNetrcForProviders: false,
    enforceSignaturesVariable: "OPENTOFU_ENFORCE_GPG_VALIDATION",
    enforceKeyExpiryVariable: "OPENTOFU_ENFORCE_GPG_EXPIRATION",
    adoptsProvidersOf: "registry.terraform.io",
  },
  plan: { listsEphemeralResources: true, describesInterface: true, refersToProviderFunctions: true, otherKey: "..." },
  schemas: {
    omittedSections: ["list_resource_schemas", "resource_identity_schemas", "action_schemas", "state_store_schemas"],
    printsDeprecationMessages: false,
    printsEmptyVariadicDescription: true,
  },
  functions: { lacks: functionsLackedBy("opentofu"), strictTemplates: false },
  extensions: ["tofu", "tf"],
  backends: SHARED_BACKENDS,
  targetWords: NO_SPECIAL_WORDS,
  namespaces: ["tofu"],
  earlyValues: "on-demand",
  checksCallArguments: false,
  importsAlwaysImplyProvider: true,
  importsOnlyManagedResources: false,
  strictImports: true,
  refuses: ["empty-non-string-set", "guarded-provider-function"],
  impliesModuleMovesSince: "1.11",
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
  losesProviderTypesBefore: "1.12",
  ownConstraintsOnlySince: "1.12",
  pointsAt: "first",
};

export type { Engine, EngineName };

export const ENGINES: Readonly<Record<EngineName, Engine>> = { terraform: TERRAFORM, opentofu: OPENTOFU };

export const ENGINE_NAMES: readonly EngineName[] = ["terraform", "opentofu"];

/** The engine that applies where nothing speaks for one. */
export const DEFAULT_ENGINE: EngineName = "terraform";

export function otherEngine(engine: Engine): Engine {
  return engine.name === "terraform" ? ENGINES.opentofu : ENGINES.terraform;
}

/** A sentence for a mistake that is none to the other engine. */
export function otherEngineAdvice(engine: Engine): string {
  const other = otherEngine(engine);
  return `Only ${other.title} accepts this; if that is your engine, pass --engine ${other.name}.`;
}
