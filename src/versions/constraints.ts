import { DEFAULT_ENGINE, ENGINES, type EngineName } from "../engines/engines.js";
import { Problem } from "../util/wording.js";
import { compareTerms, meetsTerm, parseTerm, type Term } from "./term.js";
import { compareVersions, type Dialect, parseVersion, type Version } from "./version.js";

/** A version constraint: terms that must all hold. Immutable. */
export class Constraints {
  #canonical: string | undefined;

  private constructor(
    readonly dialect: Dialect,
    /** @internal In the order written. Merging drops repeats. */
    readonly terms: readonly Term[],
    private readonly written?: string,
    private readonly requestsModulePrerelease = false,
  ) {}

  /** Parses a constraint such as `>= 1.2, < 2.0`. The engine matters only to prereleases of modules. */
  static parse(text: string, dialect: Dialect, engine: EngineName = DEFAULT_ENGINE): Constraints | Problem {
    const terms: Term[] = [];
    for (const part of text.split(",")) {
      const term = parseTerm(part, dialect);
      if (term instanceof Problem) return term;
      terms.push(term);
    }
    return new Constraints(
      dialect,
      terms,
      text,
      dialect === "module" && ENGINES[engine].modulePrereleaseRequest.test(text),
    );
  }

  /** No constraint: any release will do. */
  static none(dialect: Dialect): Constraints {
    return new Constraints(dialect, []);
  }

  /** All of the given constraints at once. They share one dialect; `dialect` is for an empty list. */
  static merge(list: Iterable<Constraints>, dialect: Dialect = "provider"): Constraints {
    const parts = [...new Set(list)];
    const filled = parts.filter((part) => !part.isEmpty);
    const first = filled[0] ?? parts[0] ?? Constraints.none(dialect);
    if (filled.length <= 1) return first;
    const terms = distinct(filled.flatMap((part) => part.terms));
    const requested = filled.every((part) => part.requestsModulePrerelease);
    return new Constraints(first.dialect, terms, undefined, requested);
  }

  /** Whether there are no terms. To learn whether any version fits, see `VersionSet`. */
  get isEmpty(): boolean {
    return this.terms.length === 0;
  }

  /** The text as written, or the canonical text of a merged constraint. */
  get text(): string {
    return this.written ?? this.toString();
  }

  /** Whether the engine would install this version or, for `required_version`, run as it. False for a non-version. */
  allows(version: string | Version): boolean {
    const candidate = this.read(version);
    return candidate !== undefined && this.keeps(candidate) && this.maySelect(candidate);
  }

  /** Whether every term holds, which is all that the engine asks of a module that is already installed. */
  keeps(version: string | Version): boolean {
    const given = this.read(version);
    // A prerelease of an engine counts as the release that it leads to.
    const candidate = this.dialect === "core" && given?.prerelease ? given.release : given;
    return candidate !== undefined && this.terms.every((term) => meetsTerm(candidate, term));
  }

  /** The entry that the engine would select, as it is spelled in the list. Among equals the first wins. */
  newest(available: Iterable<string>): string | undefined {
    let best: { text: string; version: Version } | undefined;
    for (const text of available) {
      const version = this.read(text);
      if (!version || (this.dialect === "core" && version.prerelease)) continue;
      if ((!best || compareVersions(version, best.version) > 0) && this.allows(version)) best = { text, version };
    }
    return best?.text;
  }

  /** The canonical text, as in a lock file: padded, sorted and without repeats. */
  toString(): string {
    this.#canonical ??= distinct(this.terms)
      .sort(compareTerms)
      .map((term) => term.text)
      .join(", ");
    return this.#canonical;
  }

  toJSON(): string {
    return this.toString();
  }

  private read(version: string | Version): Version | undefined {
    const parsed = typeof version === "string" ? parseVersion(version, this.dialect) : version;
    return parsed instanceof Problem ? undefined : parsed;
  }

  /** No range selects a prerelease, and to the provider installer 0.0.0 means "no version". */
  private maySelect(version: Version): boolean {
    if (this.dialect === "core") return true;
    if (!version.prerelease) return this.dialect === "module" || version.toString() !== "0.0.0";
    if (this.dialect === "provider") return this.terms.some((term) => term.operator === "=");
    return this.requestsModulePrerelease && this.terms[0]?.text === version.toString();
  }
}

function distinct(terms: readonly Term[]): Term[] {
  const byText = new Map<string, Term>();
  for (const term of terms) if (!byText.has(term.text)) byText.set(term.text, term);
  return [...byText.values()];
}
