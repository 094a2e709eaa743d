import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { filesBelow, isDeep, type PathPattern, partAfter, patternKey, restMatcher } from "./path-pattern.js";
import type { RepositoryFiles } from "./shared-facts.js";

/** One link in the chain from a changed file to a root: `path` has this relation to what comes before it. */
export interface ChainStep {
  readonly path: string;
  readonly relation:
    | "contains"
    | "links-to"
    | "reads"
    | "calls"
    | "tests-with"
    | "takes-variables-from"
    | "takes-settings-from";
  /** The call, or the expression that names the file. */
  readonly range?: Range | undefined;
}

/** The steps from something that a root depends on up to the root. */
export type InputChain = { readonly step: ChainStep; readonly next: InputChain } | undefined;

export function via(next: InputChain, path: string, relation: ChainStep["relation"], range?: Range): InputChain {
  return { step: { path, relation, range }, next };
}

/** Something that a root's plan depends on. No path here has a link among its folders. */
export type Input = { readonly chain: InputChain } & (
  | { readonly kind: "path"; readonly path: string; readonly isCertain: boolean }
  | { readonly kind: "module-folder"; readonly path: string }
  | { readonly kind: "pattern"; readonly pattern: PathPattern; readonly skipsReadmes?: boolean }
);

/** Collects the inputs of one root, and the links on the way to them. */
export class Inputs {
  readonly found: Input[] = [];
  /** Why the root may depend on anything else too. */
  readonly gaps: Diagnostic[] = [];
  private readonly seen = new Set<string>();

  constructor(private readonly repository: RepositoryFiles) {}

  giveUp(code: "unknown-calls" | "unknown-path" | "unknown-variables", range: Range | undefined, detail: string): void {
    this.gaps.push(diagnostic(code, range, detail));
  }

  /** One path. Gives where it ends, and the chain from there. `isCertain` says that the plan itself holds its content. */
  path(path: string, start: InputChain, isCertain = false): { end: string; chain: InputChain } {
    const { links, end } = this.repository.route(path);
    let chain = start;
    for (const link of links) {
      this.found.push({ kind: "path", path: link, isCertain, chain });
      chain = via(chain, link, "links-to");
    }
    this.found.push({ kind: "path", path: end, isCertain, chain });
    return { end, chain };
  }

  /** The files that are kept with a module, given by its real path. */
  module(folder: string, chain: InputChain): void {
    this.keptIn(folder, via(chain, folder, "contains"));
  }

  /** The files and folders that fit a pattern, with all that is in those folders. */
  everythingAt(pattern: PathPattern, chain: InputChain): void {
    this.files(pattern, chain);
    if (pattern.rest !== undefined) this.files(filesBelow(pattern), chain);
  }

  /** All that is in a folder where a command runs, but for READMEs. */
  workingFolder(folder: string, start: InputChain): void {
    if (!this.isNew(`working ${folder}`)) return;
    const { end, chain } = this.path(folder, start);
    this.found.push({ kind: "pattern", pattern: { base: end }, skipsReadmes: true, chain });
    for (const link of this.repository.below(end).links) this.files({ base: link }, chain);
  }

  /** The files that fit a pattern. One without a rest stands for a file, or for all that is in a folder. */
  files(pattern: PathPattern, start: InputChain): void {
    const { repository } = this;
    const { base, rest } = pattern;
    if (!this.isNew(patternKey(pattern))) return;
    if (base === undefined) {
      this.found.push({ kind: "pattern", pattern, chain: start });
      return;
    }
    const { end, chain } = this.path(base, start);
    if (repository.kind(end) === "file") return;
    this.found.push({ kind: "pattern", pattern: { base: end, rest }, chain });
    const { links } = repository.below(end);
    const matcher = rest === undefined || links.length === 0 ? undefined : restMatcher(rest);
    for (const link of links) {
      const mayLeadToFit = isDeep(pattern) && repository.kind(link) !== "file";
      if (mayLeadToFit || matcher?.test(partAfter(end, link)) !== false) this.files({ base: link }, chain);
    }
  }

  private keptIn(folder: string, chain: InputChain): void {
    if (!this.isNew(folder)) return;
    const { repository } = this;
    this.found.push({ kind: "module-folder", path: folder, chain });
    for (const link of repository.keptIn(folder).links) {
      const target = this.path(link, chain);
      const isPlainFolder = repository.kind(target.end) !== "file" && !repository.isModule(target.end);
      if (isPlainFolder) this.keptIn(target.end, target.chain);
    }
  }

  private isNew(key: string): boolean {
    if (this.seen.has(key)) return false;
    this.seen.add(key);
    return true;
  }
}
