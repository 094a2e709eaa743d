// The prefilter of `affected`. A path reaches a file outside the root only if something in it leads there, such as "..".
// These classes tell the few texts that have such a sign from the many that do not, so most expressions are never evaluated.

import { basename, sep } from "node:path";
import type { Module } from "../../config/module.js";
import { namesPattern } from "../../hcl/functions/traits.js";
import { byKey, memoize } from "../../util/memoize.js";
import { withSlashes } from "../../util/paths.js";
import { textsOf } from "../guesses/guess.js";
import { isExact, LEADS_UP } from "../guesses/texts.js";
import { sitesHolding } from "./path-flow.js";
import { escapeRegExp, type PathPattern, patternKey } from "./path-pattern.js";
import type { RepositoryFiles } from "./shared-facts.js";

/** Past this many names, a pattern fits any name. That costs only time. */
const MAX_NAMES = 50;
/** The last `..` of a path, and what comes after it. */
const LAST_UP = new RegExp(String.raw`${LEADS_UP.source}(?![^\s"']*[\\/]\.\.)([^\s"']*)`, "g");
/** A dot that may be joined to another, as in `format("%s./k8s", ".")` and `"${a}.${b}.${c}"`, or that is written as an escape. */
const HALF_WAY_UP = /(?<![^"/])\.(?:(?![^"%])|\$\{)|\}\.(?:[$%]\{[^}]*\})+\.(?!\w)|\\(?:u|U0000|x)0*2[eE]/;
/** Two dots anywhere in a text, but not as in "Waiting...", or a start that `replace` may put after a dot. */
const DOTS = String.raw`(?<!\.)\.\.(?!\.)|\.\./|(?<![^"/])\.[./]`;
/** The signs of a path that may lead anywhere. */
const ANYWHERE = [String.raw`\bpath\s*\.\s*(?:module|root|cwd)\b`, namesPattern(({ gives }) => gives === "new")];

function anyOf(names: readonly string[], anyName: string): string {
  const literals = [...new Set(names)].map(escapeRegExp);
  return literals.length > MAX_NAMES ? anyName : `(?:${literals.join("|") || "(?!)"})`;
}

/** What a text must have in it to become a path that matters. */
export class PathSigns {
  readonly sitesIn = memoize((module: Module) => sitesHolding(module, this.pattern, (text) => this.isWrittenIn(text)));
  private readonly texts = memoize(byKey<readonly string[]>);

  /** `pattern` fits each such text, and the source code around it. */
  constructor(
    protected readonly repository: RepositoryFiles,
    readonly pattern: RegExp,
  ) {}

  /** Whether a text has a sign, as it is written in a file. Functions may yet change it. */
  isWrittenIn(text: string): boolean {
    return this.pattern.test(text);
  }

  /** The same for the final value of an argument, or a word of it. */
  isIn(text: string): boolean {
    return this.isWrittenIn(text);
  }

  /** The texts with a sign among those of some files. Comments are passed over: many a data file names its schema in one. */
  textsAmong(files: PathPattern): readonly string[] {
    const hasSign = (text: string): boolean =>
      this.pattern.test(text) && this.isWrittenIn(text.replace(/^[ \t]*#(?!.*[$%]\{).*/gm, ""));
    const textsOfFile = (file: string): readonly string[] =>
      this.texts(file, () => textsOf(this.repository.textOf(file)).filter(isExact).filter(hasSign));
    return this.texts(patternKey(files), () => this.repository.filesFitting(files).flatMap(textsOfFile));
  }
}

/** The widest prefilter: any text from which a function could cut a path that leaves the root. */
export function anyWayOut(repository: RepositoryFiles): PathSigns {
  return new PathSigns(repository, new RegExp([DOTS, HALF_WAY_UP.source, ...ANYWHERE, topsOf(repository)].join("|")));
}

function topsOf({ tops }: RepositoryFiles): string {
  return anyOf(tops.map(withSlashes), "/");
}

/** A name in some paths, and the names that come after it in any of them. */
interface NameTree {
  readonly next: Map<string, NameTree>;
  /** True if one of the paths ends here. */
  isEnd: boolean;
}

/** The signs of a path that leads out of a root to one of some files. `../lib/x` does only if `lib/x` is on the way. */
export class SignsOfPathsTo extends PathSigns {
  private readonly otherSigns: RegExp;
  /** Each ending of each wanted path, since `..` may lead to any folder above it. */
  private readonly endings: NameTree = { next: new Map(), isEnd: false };
  private readonly verdicts = memoize(byKey<boolean>);

  /** `wanted` must include the links that lead to those files. */
  constructor(repository: RepositoryFiles, wanted: readonly string[]) {
    // A path with an unknown start may end in the name of a wanted file.
    const fileNames = wanted.map((path) => basename(path)).filter((name) => name.includes("."));
    const others = [...ANYWHERE, topsOf(repository), `/${anyOf(fileNames, String.raw`[^\s"/]+\.\w`)}`].join("|");
    super(repository, new RegExp(`${LEADS_UP.source}|${HALF_WAY_UP.source}|${others}`));
    this.otherSigns = new RegExp(others);
    for (const names of wanted.map((path) => path.toLowerCase().split(sep).slice(1))) {
      for (let start = 0; start < names.length; start++) this.addEnding(names.slice(start));
    }
  }

  override isIn(text: string): boolean {
    return this.has(text, false);
  }

  override isWrittenIn(text: string): boolean {
    return HALF_WAY_UP.test(text) || this.has(text, true);
  }

  private addEnding(names: readonly string[]): void {
    let tree = this.endings;
    for (const name of names) {
      const next = tree.next.get(name) ?? { next: new Map(), isEnd: false };
      tree.next.set(name, next);
      tree = next;
    }
    tree.isEnd = true;
  }

  private has(text: string, mayChange: boolean): boolean {
    const matters = (rest: string): boolean =>
      this.verdicts(`${mayChange} ${rest}`, () => this.mayLeadToWanted(rest, mayChange));
    return this.otherSigns.test(text) || [...text.matchAll(LAST_UP)].some(([, rest = ""]) => matters(rest));
  }

  private mayLeadToWanted(rest: string, mayChange: boolean): boolean {
    const [plain = ""] = /^[\w./\\-]*/.exec(rest) ?? [];
    const names = plain.split(/[\\/]/).filter((name) => name !== "" && name !== ".");
    let tree = this.endings;
    for (const [index, written] of names.entries()) {
      const name = written.toLowerCase();
      // More may be added to the last name, or be cut from its end.
      const isAlike = (other: string): boolean => other.startsWith(name) || name.startsWith(other);
      if (index === names.length - 1 && (tree.next.has(name) || [...tree.next.keys()].some(isAlike))) return true;
      const next = tree.next.get(name);
      // A name that nothing in the repository has may be a placeholder.
      if (!next) return mayChange && !this.repository.listing.names.has(written);
      if (next.isEnd) return true;
      tree = next;
    }
    return true;
  }
}
