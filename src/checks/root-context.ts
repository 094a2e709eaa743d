import type { Config } from "../config/config.js";
import type { Module } from "../config/module.js";
import type { Code } from "../diagnostics/codes.js";
import type { Range, Source } from "../diagnostics/source.js";
import type { Peeks } from "../hcl/native/nodes.js";
import { type LockFile, lockFileOf } from "../load/lock/lock-file.js";
import { readTests } from "../load/modules/folder-reader.js";
import type { LoadedRoot, Root } from "../load/root.js";
import type { State } from "../load/state/state.js";
import { providerRequirements, type Requirements } from "../requirements/requirements.js";
import { isWithin } from "../util/paths.js";
import type { FindingExtras } from "./rule.js";

/** A root, with what both rules and fixes need to know of it. */
export interface RootFacts extends LoadedRoot {
  /** The tree and then the trees of its test runs, parents first. */
  readonly nodes: readonly Config[];
  readonly requirements: Requirements;
  readonly lockFile: LockFile | undefined;
  /** Whether the root has test files that were not loaded. */
  readonly skippedTests: boolean;
  /** Whether a node came in a downloaded package, and so is not the user's to edit. */
  isDownloaded(node: Config): boolean;
}

/** @internal The edit that gives a local name its source in some modules, as far as that source is clear. */
export type SourceFixes = (name: string, modules: readonly Module[]) => Pick<FindingExtras, "edit" | "roots">;

/** What a rule knows of one root. */
export interface RootContext extends RootFacts {
  readonly state: State | undefined;
  /** The root as each of its selected deployments plans it. */
  plans(): readonly LoadedRoot[];
  /** @internal The syntax trees that the built-in rules share while they look at this root. */
  readonly peeks: Peeks;
  /** @internal Only for `--fix`. */
  readonly sourceFixes: SourceFixes | undefined;
  /** @internal Under `--since`, the root as it was at the merge base. */
  readonly former: Root | undefined;
  /** @internal True only the first time in a run that it is given this module and key. */
  isNew(module: Module, key: string): boolean;
  /** @internal Whether a finding with this code would be turned off in this place. */
  isOff(code: Code, range: Range): boolean;
}

export function factsOf(root: LoadedRoot): RootFacts {
  const { config, loader, workingFolder } = root;
  const nodes = config.withTests();
  const downloaded = new Set<Config | undefined>();
  for (const node of nodes) {
    if (downloaded.has(node.parent) || (node.source && node.source.kind !== "local")) downloaded.add(node);
  }
  const isFolder = config.module.directory !== "";
  return {
    ...root,
    nodes,
    requirements: providerRequirements(config),
    lockFile: isFolder ? lockFileOf(root) : undefined,
    skippedTests: loader.options.tests === false && readTests(root, workingFolder, []).length > 0,
    isDownloaded: (node) => downloaded.has(node),
  };
}

/** Tells the files that came in a package. In a Terragrunt unit, those of the root module itself may have. */
export function downloadedFiles({
  nodes,
  isDownloaded,
  dataDirectory,
  loader,
}: RootFacts): (source: Source) => boolean {
  const sources = new Set(nodes.filter(isDownloaded).flatMap(({ module }) => module.files.map(({ source }) => source)));
  return (source) =>
    sources.has(source) ||
    isWithin(source.filename, dataDirectory) ||
    Boolean(loader.options.remoteModules?.holds(source.filename));
}
