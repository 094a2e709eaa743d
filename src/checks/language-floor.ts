import type { Config } from "../config/config.js";
import { describeLack, firstReleaseFor } from "../config/releases/feature-use.js";
import { lackingFeatures } from "../config/releases/lacking-features.js";
import { codeAndPlace, type Diagnostic, diagnostic, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";
import { ENGINES, type EngineName, otherEngine } from "../engines/engines.js";
import { ALWAYS, FEATURES } from "../engines/features.js";
import { compareReleases } from "../engines/releases.js";
import type { RemoteModules } from "../load/modules/remote-modules.js";
import { loadRoot } from "../load/read-root.js";
import type { LoadedRoot } from "../load/root.js";

/** A feature that a tree uses, with its first use. */
export interface FeatureNeed {
  /** A stable name, such as `removed-block`. */
  readonly feature: string;
  /** What it is, to stand in a sentence. */
  readonly title: string;
  /** The first release that has it, such as `1.7`. */
  readonly since: string;
  /** The address of the module that uses it, or "" for the root. */
  readonly module: string;
  readonly range: Range;
}

/** The oldest release of one engine that the code of a tree can run on, whatever its `required_version` says. */
export interface EngineFloor {
  readonly engine: EngineName;
  /** A release line, such as `1.7`. If nothing needs more, it is the oldest that tftree knows. */
  readonly release: string;
  /** The newest first, so the first one sets the floor. Test files are left out. */
  readonly needs: readonly FeatureNeed[];
}

/** How a tree fares under the engine that is not its own. */
export interface OtherEngineFloor extends EngineFloor {
  /** True if nothing stands in the way. Undefined if nothing was found, but some of the tree could not be read. */
  readonly loads: boolean | undefined;
  /** The errors that the tree has only under this engine. */
  readonly obstacles: readonly Diagnostic[];
}

/** What the code of a root needs of each engine. */
export interface LanguageFloor extends EngineFloor {
  /** False if some of the tree could not be read, so that the true floor may be higher. */
  readonly complete: boolean;
  readonly otherEngine: OtherEngineFloor;
}

function floorOf(root: Config): EngineFloor {
  const engine = ENGINES[root.module.engine];
  const needs = new Map<string, FeatureNeed>();
  for (const node of root) {
    for (const use of lackingFeatures(node, ALWAYS)) {
      const { feature, range } = use;
      const since = firstReleaseFor(use, engine);
      if (since && !needs.has(feature))
        needs.set(feature, { feature, title: FEATURES[feature].title, since, module: node.address, range });
    }
  }
  const sorted = [...needs.values()].sort((a, b) => compareReleases(b.since, a.since));
  return { engine: engine.name, release: sorted[0]?.since ?? engine.releases.oldest, needs: sorted };
}

/** The other engine would install the same modules from its own registry, so those at hand stand in for them. */
function sameRemoteModules({ config, loader }: LoadedRoot): RemoteModules {
  const nodes = new Map(config.withTests().map((node) => [node.key, node]));
  const { remoteModules } = loader.options;
  return {
    find(request, installed) {
      const node = nodes.get(request.key);
      if (node?.status === "loaded") return { directory: node.module.directory, version: node.version };
      return remoteModules ? remoteModules.find(request, installed) : installed(request);
    },
    holds: (path) => remoteModules?.holds(path) ?? false,
  };
}

/** A constraint is no part of the language, and one that was written for one engine says nothing of the other. */
function isLanguageError({ severity, code }: Diagnostic): boolean {
  return severity === "error" && code !== "unsupported-engine-version";
}

function underOtherEngine(root: LoadedRoot): OtherEngineFloor {
  const engine = otherEngine(ENGINES[root.engine]);
  const { newest } = engine.releases;
  const loader = root.loader.with({ engine: engine.name, engineVersion: newest, tests: false });
  const other = loadRoot(loader.root(root.directory), sameRemoteModules(root));

  const known = new Set(root.diagnostics.map(codeAndPlace));
  const errors = other.diagnostics.filter(isLanguageError);
  // Loading under the other engine shows neither a file that it passes over, nor what it would notice only later.
  const unread = [...root.config]
    .flatMap((node) => lackingFeatures(node, ALWAYS))
    .filter(({ feature }) => feature === "tofu-files");
  const late = [...other.config]
    .flatMap((node) => lackingFeatures(node, newest))
    .filter(({ feature }) => FEATURES[feature].failsLate);
  const unnoticed = [...unread, ...late].map((use) =>
    diagnostic("unsupported-feature", use.range, describeLack(use, engine, newest)),
  );
  const newErrors = errors.filter((item) => !known.has(codeAndPlace(item)));
  const obstacles = tidyDiagnostics([...newErrors, ...unnoticed]);
  const loads = errors.length > 0 || obstacles.length > 0 ? false : other.complete || undefined;
  return { ...floorOf(other.config), loads, obstacles };
}

/** The oldest release that the code of a root needs, with the lines that need it, and how it fares under the other engine. */
export function languageFloor(root: LoadedRoot): LanguageFloor {
  return { ...floorOf(root.config), complete: root.complete, otherEngine: underOtherEngine(root) };
}
