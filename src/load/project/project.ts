import { resolve } from "node:path";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import type { EngineName } from "../../engines/engines.js";
import type { Attribute } from "../../hcl/syntax.js";
import { addToGroup } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { Globs, isPattern } from "./globs.js";

export const PROJECT_FILE_NAME = ".tftree.hcl";

/** A `roots` block. Its arguments may use `root.name` and `root.path`, so they are evaluated for each root. */
export interface RootsBlock {
  readonly folders: Globs;
  readonly attributes: readonly Attribute[];
  /** The label. */
  readonly range: Range;
}

/** A `rule` block. */
export interface RuleSetting {
  readonly code: string;
  readonly severity: "off" | "warning" | "error";
  /** Undefined if the block applies everywhere. */
  readonly paths: Globs | undefined;
  /** The label. */
  readonly range: Range;
}

/** The settings of a `.tftree.hcl`. */
export interface Project {
  /** Undefined if there is no project file. */
  readonly file: string | undefined;
  /** Where its paths start. */
  readonly directory: string;
  readonly engine: EngineName | undefined;
  readonly engineVersion: string | undefined;
  /** Folders that no search enters, as for `--exclude`. */
  readonly exclude: readonly string[];
  /** Folders that are never roots. */
  readonly modules: Globs;
  readonly platforms: readonly string[];
  /** @internal */
  readonly roots: readonly RootsBlock[];
  /** @internal */
  readonly rules: readonly RuleSetting[];
  readonly diagnostics: readonly Diagnostic[];
}

export const NO_PROJECT: Project = {
  file: undefined,
  directory: "",
  engine: undefined,
  engineVersion: undefined,
  exclude: [],
  modules: new Globs("", []),
  platforms: [],
  roots: [],
  rules: [],
  diagnostics: [],
};

/** A generated project file may have a block for each of thousands of roots, so those are looked up by their name. */
interface RootsIndex {
  readonly byFolder: ReadonlyMap<string, readonly RootsBlock[]>;
  readonly withGlob: readonly RootsBlock[];
}

const rootsIndexOf = /* @__PURE__ */ memoize(indexOf);

function indexOf({ directory, roots }: Project): RootsIndex {
  const byFolder = new Map<string, RootsBlock[]>();
  const withGlob: RootsBlock[] = [];
  for (const block of roots) {
    const [pattern = ""] = block.folders.patterns;
    if (isPattern(pattern)) withGlob.push(block);
    else addToGroup(byFolder, resolve(directory, pattern), block);
  }
  return { byFolder, withGlob };
}

/** The `roots` blocks that fit a folder, in the file's order. */
export function rootsBlocksFor(project: Project, folder: string): RootsBlock[] {
  const index = rootsIndexOf(project);
  const blocks = [
    ...(index.byFolder.get(folder) ?? []),
    ...index.withGlob.filter(({ folders }) => folders.fits(folder)),
  ];
  return blocks.sort((a, b) => a.range.start - b.range.start);
}

/** @internal What the last `rule` block that applies makes of a finding in a file or folder, if any block applies. */
export function ruleSeverity({ rules }: Project, code: string, path: string): RuleSetting["severity"] | undefined {
  return rules.findLast((rule) => rule.code === code && (rule.paths?.covers(path) ?? true))?.severity;
}
