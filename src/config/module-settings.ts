import type { Report } from "../diagnostics/diagnostic.js";
import { ENGINES } from "../engines/engines.js";
import { hasReached } from "../engines/releases.js";
import { quote } from "../util/wording.js";
import { type Encryption, mergeEncryption } from "./blocks/encryption.js";
import type { RequiredProvider } from "./blocks/required-providers.js";
import type { Backend, ProviderMeta, Settings } from "./blocks/settings.js";
import type { WrittenConstraints } from "./blocks/version-constraint.js";
import type { Declaration } from "./decoder.js";
import type { File } from "./file.js";
import { isEngineOwnFile } from "./file-names.js";
import type { Module } from "./module.js";

/** What all the `terraform` blocks of a module say together. */
export interface ModuleSettings {
  /** Each `required_version`. All of them must hold. */
  readonly requiredVersions: readonly WrittenConstraints[];
  /** The entries of `required_providers`, by local name. */
  readonly requiredProviders: ReadonlyMap<string, RequiredProvider>;
  readonly backend: Backend | undefined;
  readonly cloud: Declaration | undefined;
  readonly encryption: Encryption | undefined;
  readonly providerMetas: readonly ProviderMeta[];
}

type SingleBlocks = "backends" | "clouds" | "encryptions" | "requiredProviders";

function onlyOne<Key extends SingleBlocks>(
  settings: readonly Settings[],
  key: Key,
  report: Report,
): Settings[Key][number] | undefined {
  const items = settings.flatMap((block): readonly Settings[Key][number][] => block[key]);
  const [first] = items;
  for (const { block, range } of items.slice(1)) {
    const related = [{ message: "The first one is here", range: (first as Declaration).range }];
    report("duplicate-block", range, `A module can have only one ${quote(block.type)} block. Merge them.`, related);
  }
  return first;
}

export function mergeSettings(primaries: readonly File[], overrides: readonly File[], report: Report): ModuleSettings {
  const settings = primaries.flatMap((file) => file.settings);
  let requiredVersions = settings.flatMap((block) => block.requiredVersion ?? []);
  let backend = onlyOne(settings, "backends", report);
  let cloud = onlyOne(settings, "clouds", report);
  let encryption = onlyOne(settings, "encryptions", report);
  const entries = onlyOne(settings, "requiredProviders", report)?.entries ?? [];
  const requiredProviders = new Map(entries.map((entry) => [entry.name, entry]));
  if (backend && cloud) {
    const related = [{ message: "The cloud block is here", range: cloud.range }];
    report(
      "backend-with-cloud",
      backend.range,
      'A module can have a "backend" block or a "cloud" block. Remove one.',
      related,
    );
  }

  for (const { settings: blocks } of overrides) {
    const versions = blocks.flatMap((block) => block.requiredVersion ?? []);
    if (versions.length > 0) requiredVersions = versions;
    const newBackend = onlyOne(blocks, "backends", report);
    const newCloud = onlyOne(blocks, "clouds", report);
    if (newBackend || newCloud) [backend, cloud] = [newCloud ? undefined : newBackend, newCloud];
    encryption = mergeEncryption(encryption, onlyOne(blocks, "encryptions", report));
    for (const entry of blocks.flatMap((block) => block.requiredProviders).flatMap((block) => block.entries)) {
      requiredProviders.set(entry.name, entry);
    }
  }
  const providerMetas = settings.flatMap((block) => block.providerMetas);
  return { requiredVersions, requiredProviders, backend, cloud, encryption, providerMetas };
}

/** The constraints of a module that a release of its engine, by default the newest, tests itself against. */
export function engineConstraints(module: Module, release: string | undefined): readonly WrittenConstraints[] {
  const engine = ENGINES[module.engine];
  if (!hasReached(release, engine.ownConstraintsOnlySince)) return module.requiredVersions;
  // Each file is tested as it is read, so an override replaces nothing.
  return module.files.flatMap(({ source, settings, languages }) => [
    ...languages.flatMap(({ compatibleWith }) => compatibleWith ?? []),
    ...(isEngineOwnFile(source.filename, engine)
      ? settings.flatMap(({ requiredVersion }) => requiredVersion ?? [])
      : []),
  ]);
}
