// A path reaches a file outside the root's own only if something in it leads there. These classes tell the few texts that
// have such a sign from the many that do not, so that most expressions are never worked out.
import { basename, relative, sep } from "node:path";
import type { Module } from "../../config/module.js";
import type { Site } from "../../config/walk/sites.js";
import { Once } from "../../util/once.js";
import { textsOf } from "../guesses/guess.js";
import { LEADS_UP, MARK_CLASS } from "../guesses/texts.js";
import { sitesHolding } from "./path-flow.js";
import type { Repository } from "./repository.js";

/** Past this many names, a pattern fits any name. That costs only time. */
const MAX_NAMES = 50;
/** The last `..` of a path, and the name after it, if there is one. */
const LAST_UP = new RegExp(
  String.raw`${LEADS_UP.source}(?![\\/.]*[\\/]\.\.)(?:[\\/]+(?:\.[\\/]+)*([^\s\\/"'\`]*))?`,
  "g",
);
const PATH_FROM_MODULE = String.raw`\bpath\s*\.\s*(?:module|root|cwd)\b|\babspath\b`;
const DOT_OR_GLOB = String.raw`(?<![^\s"'])\.(?![^\s"'/])|\*[./]\w|\*\*|/\*|${MARK_CLASS}[./]\w`;

function anyOf(names: readonly string[], anyName: string): string {
  const literals = [...new Set(names)].map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return literals.length > MAX_NAMES ? anyName : `(?:${literals.join("|") || "(?!)"})`;
}

/** What a text must have in it to become a path that matters. */
export class PathSigns {
  private readonly sites = new Map<Module, Site[]>();
  private readonly files = new Once<boolean>();

  /** `pattern` fits each such text, and the source code around it. */
  constructor(
    protected readonly repository: Repository,
    readonly pattern: RegExp,
  ) {}

  /** Whether a value, or a word of it, has a sign. */
  isIn(text: string): boolean {
    return this.pattern.test(text);
  }

  /** The same for a text in the configuration, which functions may yet change. */
  isWrittenIn(text: string): boolean {
    return this.isIn(text);
  }

  sitesIn(module: Module): Site[] {
    const sites = this.sites.get(module) ?? sitesHolding(module, this.pattern, (text) => this.isWrittenIn(text));
    this.sites.set(module, sites);
    return sites;
  }

  /** Comments are passed over, since many a data file names its schema in one. */
  isInFile(file: string): boolean {
    const hasSign = (text: string): boolean => this.pattern.test(text) && this.isIn(text.replace(/^\s*#.*/gm, ""));
    return this.files.get(file, () => textsOf(this.repository.textOf(file)).some(hasSign));
  }
}

/** The signs of any path that leads out of a root. */
export function anyWayOut(repository: Repository): PathSigns {
  return new PathSigns(repository, new RegExp([LEADS_UP.source, PATH_FROM_MODULE, topsOf(repository)].join("|")));
}

/** The signs of a path that leads down from a root to some files: the first name on the way, a lone dot, or a glob. */
export function wayDown(repository: Repository, root: string, wanted: readonly string[]): PathSigns {
  const names = wanted.map((path) => relative(root, path).split(sep)[0] ?? "");
  return new PathSigns(repository, new RegExp(`(?<![\\w.-])${anyOf(names, "\\w")}(?![\\w-])|${DOT_OR_GLOB}`));
}

function topsOf({ tops }: Repository): string {
  const paths = tops.map((top) => top.replaceAll(sep, "/"));
  return anyOf(paths, "/");
}

/** The signs of a path that leads out of a root to one of some files. `../lib/x` leads to none unless `lib` is on the way. */
export class WayOutTo extends PathSigns {
  private readonly otherSigns: RegExp;
  private readonly names: ReadonlySet<string>;
  private readonly verdicts = new Once<boolean>();

  /** `wanted` must include the links that lead to those files. */
  constructor(repository: Repository, wanted: readonly string[]) {
    // A path with an unknown start may end in the name of a wanted file.
    const fileNames = wanted.map((path) => basename(path)).filter((name) => name.includes("."));
    const others = [PATH_FROM_MODULE, topsOf(repository), `/${anyOf(fileNames, String.raw`[^\s"/]+\.\w`)}`].join("|");
    super(repository, new RegExp(`${LEADS_UP.source}|${others}`));
    this.otherSigns = new RegExp(others);
    this.names = new Set(wanted.flatMap((path) => path.toLowerCase().split(sep)).filter((name) => name !== ""));
  }

  override isIn(text: string): boolean {
    return this.has(text, (name) => this.mayBeOnTheWay(name));
  }

  /** A name that nothing in the repository has may be a placeholder. */
  override isWrittenIn(text: string): boolean {
    return this.has(text, (name) => this.mayBeOnTheWay(name) || !this.repository.listing.names.has(name));
  }

  private has(text: string, matters: (name: string) => boolean): boolean {
    return this.otherSigns.test(text) || [...text.matchAll(LAST_UP)].some(([, name = ""]) => matters(name));
  }

  /** More may be added to a name, or be cut from its end. */
  private mayBeOnTheWay(name: string): boolean {
    const [start = ""] = /^[\w.-]*/.exec(name.toLowerCase()) ?? [];
    const isAlike = (other: string): boolean => other.startsWith(start) || start.startsWith(other);
    return this.names.has(start) || this.verdicts.get(start, () => [...this.names].some(isAlike));
  }
}
