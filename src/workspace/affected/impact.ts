import { type Diagnostic, diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { FileProblem, type Files } from "../../load/files.js";
import { sortedBy } from "../../util/order.js";
import { displayPath, isWithin } from "../../util/paths.js";
import type { ChangeSet } from "./change-set.js";
import { MAY_READ } from "./file-reads.js";
import { fitsBelow, type PathPattern, whole } from "./path-pattern.js";
import { type Contents, contentsOf, routeOf } from "./routes.js";

/** One link in the chain from a changed file to a root: `path` has this relation to what comes before it. */
export interface ChainStep {
  readonly path: string;
  readonly relation: "contains" | "links-to" | "reads" | "calls" | "tests-with" | "takes-variables-from";
  /** The call, or the expression that names the file. */
  readonly range?: Range | undefined;
}

/** A root that needs a new plan. */
export interface AffectedRoot {
  /** Absolute, with links resolved. */
  readonly directory: string;
  /** Each changed path that reaches the root, with one of the ways in which it does. The last step is the root. */
  readonly changes: readonly { readonly file: string; readonly chain: readonly ChainStep[] }[];
  /** Why it cannot be ruled out that other changes reach it too. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The steps from something that a root depends on up to the root. */
export type Chain = { readonly step: ChainStep; readonly next: Chain } | undefined;

export function via(next: Chain, path: string, relation: ChainStep["relation"], range?: Range): Chain {
  return { step: { path, relation, range }, next };
}

/** What all roots share while one set of changes is traced. */
export class Surroundings {
  private readonly kept = new Map<string, Contents>();
  private readonly all = new Map<string, Contents>();
  private readonly fitting = new Map<string, readonly string[]>();
  private readonly templates = new Map<string, Source | undefined>();

  /** Folders are listed only inside `boundaries`, since a partly known path may start as high as `/`. */
  constructor(
    readonly files: Files,
    readonly changes: ChangeSet,
    private readonly boundaries: readonly string[],
  ) {}

  /** What lies in and below a folder, less the modules of their own further down. */
  keptIn(folder: string): Contents {
    return this.list(this.kept, folder, (inner) => this.changes.isModule(inner));
  }

  below(folder: string): Contents {
    return this.list(this.all, folder, () => false);
  }

  isInRepository(path: string): boolean {
    return this.boundaries.some((boundary) => isWithin(path, boundary));
  }

  /** The files of the whole repository that fit. */
  anywhere(rest: RegExp): readonly string[] {
    const found =
      this.fitting.get(rest.source) ??
      this.boundaries.flatMap((folder) => this.below(folder).files).filter((path) => fitsBelow(rest, "", path));
    this.fitting.set(rest.source, found);
    return found;
  }

  /** A template, if it may read further files. */
  readingTemplate(path: string): Source | undefined {
    if (!this.templates.has(path)) {
      const source = this.files.source(path, true);
      this.templates.set(path, source instanceof FileProblem || !MAY_READ.test(source.text) ? undefined : source);
    }
    return this.templates.get(path);
  }

  private list(cache: Map<string, Contents>, folder: string, skips: (folder: string) => boolean): Contents {
    const isApart = (inner: string): boolean =>
      !this.boundaries.some((boundary) => isWithin(inner, boundary) || isWithin(boundary, inner));
    const contents = cache.get(folder) ?? contentsOf(this.files, folder, (inner) => isApart(inner) || skips(inner));
    cache.set(folder, contents);
    return contents;
  }
}

/** Collects the changes that reach one root, as it is told what the root depends on. */
export class Impact {
  private readonly diagnostics: Diagnostic[] = [];
  private readonly found = new Map<string, Chain>();
  private readonly matches = new Map<string, string[]>();
  private readonly seen = new Set<string>();

  constructor(
    private readonly around: Surroundings,
    readonly directory: string,
  ) {}

  result(): AffectedRoot | undefined {
    if (this.found.size === 0 && this.diagnostics.length === 0) return undefined;
    const changes = sortedBy(this.found, ([file]) => file).map(([file, first]) => {
      const chain: ChainStep[] = [];
      for (let link = first; link; link = link.next) chain.push(link.step);
      return { file, chain };
    });
    return { directory: this.directory, changes, diagnostics: tidyDiagnostics(this.diagnostics) };
  }

  /** Depends on something that cannot be worked out, and so on everything. */
  unknown(code: "unknown-calls" | "unknown-path", range: Range | undefined, detail: string): void {
    this.diagnostics.push(diagnostic(code, range, `${detail} So every change lists ${displayPath(this.directory)}.`));
  }

  /** Depends on one path and on each link on the way to it. Gives where it ends, and the chain from there. */
  path(path: string, start: Chain): { end: string; chain: Chain } {
    const { files, changes } = this.around;
    const { links, end } = routeOf(files, path);
    let chain = start;
    for (const link of links) {
      this.add(changes.at(link), chain);
      chain = via(chain, link, "links-to");
    }
    this.add(changes.at(end), chain);
    return { end, chain };
  }

  /** Depends on the files that are kept with a module, given by its real path. */
  module(folder: string, chain: Chain): void {
    this.kept(folder, via(chain, folder, "contains"));
  }

  /** Depends on all that a pattern fits. Gives those files that exist, if `wantsFiles`. */
  pattern(pattern: PathPattern, start: Chain, wantsFiles = false): readonly string[] {
    const { around } = this;
    const { base, rest, isDeep } = pattern;
    if (base === undefined) {
      if (this.isNew(`anywhere:${rest}`)) this.add(around.changes.below(pattern), start);
      return wantsFiles && rest ? around.anywhere(rest) : [];
    }
    const { end, chain } = this.path(base, start);
    if (around.files.kind(end) === "file") return rest ? [] : [end];
    const key = `pattern:${end}:${rest}:${wantsFiles}`;
    const known = this.matches.get(key);
    if (known) return known;
    const fits = (path: string): boolean => !rest || fitsBelow(rest, end, path);
    const { files, links } = around.below(end);
    const found = wantsFiles ? files.filter(fits) : [];
    this.matches.set(key, found);
    this.add(around.changes.below({ ...pattern, base: end }), chain);
    for (const link of links) {
      if (fits(link)) this.pattern(whole(link), chain);
      else if (isDeep && around.files.kind(link) !== "file") {
        for (const file of [...this.pattern(whole(link), chain, wantsFiles)]) found.push(file);
      }
    }
    return found;
  }

  private kept(folder: string, chain: Chain): void {
    if (!this.isNew(`kept:${folder}`)) return;
    const { around } = this;
    this.add(around.changes.keptIn(folder), chain);
    for (const link of around.keptIn(folder).links) {
      const target = this.path(link, chain);
      if (around.files.kind(target.end) !== "file" && !around.changes.isModule(target.end)) {
        this.kept(target.end, target.chain);
      }
    }
  }

  private isNew(key: string): boolean {
    return this.seen.size < this.seen.add(key).size;
  }

  private add(files: readonly string[], chain: Chain): void {
    for (const file of files) if (!this.found.has(file)) this.found.set(file, chain);
  }
}
