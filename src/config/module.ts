import { impliedProvider, type Provider } from "../addresses/provider.js";
import { type Diagnostic, reportTo } from "../diagnostics/diagnostic.js";
import { DEFAULT_ENGINE, ENGINES, type EngineName } from "../engines/engines.js";
import { mapValues } from "../hcl/values/type.js";
import type { Action } from "./blocks/action.js";
import type { Check } from "./blocks/check.js";
import type { Import } from "./blocks/import.js";
import type { ModuleCall } from "./blocks/module-call.js";
import type { Local, Output } from "./blocks/named-values.js";
import type { ProviderBlock } from "./blocks/provider.js";
import type { UsesProvider } from "./blocks/provider-reference.js";
import type { Moved, Removed } from "./blocks/refactoring.js";
import type { Resource } from "./blocks/resource.js";
import type { Variable } from "./blocks/variable.js";
import { collectDeclarations } from "./declarations.js";
import type { File } from "./file.js";
import { type ModuleSettings, mergeSettings } from "./module-settings.js";
import { applyOverrides } from "./overrides.js";
import { checkModule } from "./rules/module.js";

/** A `provider` block of a module. */
export interface ProviderConfiguration extends ProviderBlock {
  readonly provider: Provider;
}

/** The merged files of one folder. It never changes, and is shared by every call and root that uses the folder. */
export interface Module extends ModuleSettings {
  readonly directory: string;
  readonly engine: EngineName;
  readonly files: readonly File[];
  /** The paths of the `.tf` files that a `.tofu` file of the same name hides. */
  readonly hiddenFiles: readonly string[];
  /** By address: `aws`, `aws.west` */
  readonly providerConfigurations: ReadonlyMap<string, ProviderConfiguration>;
  readonly variables: ReadonlyMap<string, Variable>;
  readonly locals: ReadonlyMap<string, Local>;
  readonly outputs: ReadonlyMap<string, Output>;
  readonly calls: ReadonlyMap<string, ModuleCall>;
  /** By address: `aws_vpc.main`, `data.aws_ami.base`, `ephemeral.random_password.db` */
  readonly resources: ReadonlyMap<string, Resource>;
  /** By address: `action.aws_lambda_invoke.notify` */
  readonly actions: ReadonlyMap<string, Action>;
  readonly imports: readonly Import[];
  readonly moved: readonly Moved[];
  readonly removed: readonly Removed[];
  readonly checks: ReadonlyMap<string, Check>;
  /** What is wrong with the folder, whoever calls it. */
  readonly diagnostics: readonly Diagnostic[];
  /** False if a file could not be read to its end. */
  readonly complete: boolean;
  /** The provider that a local name stands for in this module, whether it is declared or implied. */
  providerFor(localName: string): Provider;
}

/** What `buildModule` needs to know besides the files. */
export interface ModuleOptions {
  readonly directory?: string;
  /** By default, the engine that the files were parsed for. */
  readonly engine?: EngineName;
  readonly hiddenFiles?: readonly string[];
  /** Errors about files that could not be read at all. They make the module incomplete. */
  readonly unreadable?: readonly Diagnostic[];
}

/**
 * Merges files, in the order given, as the engine merges a folder. Override files apply last. It throws if the files
 * were not all parsed for the module's engine.
 */
export function buildModule(files: readonly File[], options: ModuleOptions = {}): Module {
  const { directory = "", engine = files[0]?.engine ?? DEFAULT_ENGINE, hiddenFiles = [], unreadable = [] } = options;
  const stranger = files.find((file) => file.engine !== engine);
  if (stranger) {
    throw new TypeError(
      `${stranger.source.filename} was parsed for ${stranger.engine}, but the module is for ${engine}.`,
    );
  }
  const diagnostics = [...unreadable, ...files.flatMap((file) => file.diagnostics)];
  const report = reportTo(diagnostics);
  const primaries = files.filter((file) => !file.isOverride);
  const overrides = files.filter((file) => file.isOverride);
  const settings = mergeSettings(primaries, overrides, report);
  const declared = collectDeclarations(primaries, report);
  for (const file of overrides) applyOverrides(declared, file, ENGINES[engine], report);

  const providerFor = (name: string): Provider =>
    settings.requiredProviders.get(name)?.provider ?? impliedProvider(name, engine);
  const withProvider = <T extends UsesProvider>(item: T): T => {
    const provider = providerFor(item.providerName);
    return provider.equals(item.provider) ? item : { ...item, provider };
  };
  const module: Module = {
    directory,
    engine,
    files,
    hiddenFiles,
    ...settings,
    providerConfigurations: mapValues(declared.providers, (item) => ({ ...item, provider: providerFor(item.name) })),
    variables: declared.variables,
    locals: declared.locals,
    outputs: declared.outputs,
    calls: declared.calls,
    resources: mapValues(declared.resources, withProvider),
    actions: mapValues(declared.actions, withProvider),
    imports: primaries.flatMap((file) => file.imports).map(withProvider),
    moved: primaries.flatMap((file) => file.moved),
    removed: primaries.flatMap((file) => file.removed),
    checks: declared.checks,
    diagnostics,
    complete: unreadable.length === 0 && files.every((file) => !file.body.truncated),
    providerFor,
  };
  checkModule(module, report);
  return module;
}
