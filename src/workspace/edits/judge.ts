import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { ENGINES, type EngineName } from "../../engines/engines.js";
import { lockFileOf } from "../../load/lock/lock-file.js";
import { loadRoot } from "../../load/read-root.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { providerRequirements } from "../../requirements/requirements.js";
import { addToGroup } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { displayPath } from "../../util/paths.js";
import { type Draft, isSameList, underOtherEngine } from "./draft.js";
import type { ProposalPart } from "./transaction.js";

/** Gives the errors of a root. Rules lie in a later layer, so the caller brings them. */
export type FindErrors = (root: LoadedRoot) => readonly Diagnostic[];

/** By code, the detail of each error. Places move with an edit, so errors are told apart by code and count. */
export type Errors = ReadonlyMap<string, readonly string[]>;

/** What is compared before and after an edit, besides errors. It holds on to no tree. */
interface Health {
  /** The addresses of the modules that could not be read. */
  readonly unread: ReadonlySet<string>;
  readonly providers: ReadonlySet<string>;
  /** By FQN, the locked versions. */
  readonly pins: ReadonlyMap<string, string>;
}

function healthOf(root: LoadedRoot): Health {
  const unread = root.config.withTests().filter(({ status, module }) => status !== "loaded" || !module.complete);
  return {
    unread: new Set(unread.map(({ address }) => address || "its own module")),
    providers: new Set(providerRequirements(root.config).keys()),
    pins: new Map(Array.from(lockFileOf(root)?.entries ?? [], ([fqn, { version }]) => [fqn, version])),
  };
}

function errorsByCode(found: readonly Diagnostic[]): Errors {
  const errors = new Map<string, string[]>();
  for (const { code, detail, summary } of found) addToGroup(errors, code, detail || summary);
  return errors;
}

/** If a root has a further error, the end of a sentence that starts with that root. The functions below give the same. */
function newError(before: Errors, after: Errors): string | undefined {
  for (const [code, details] of after) {
    const earlier = before.get(code) ?? [];
    if (details.length <= earlier.length) continue;
    return `would get an error (${code}): ${details.find((detail) => !earlier.includes(detail)) ?? details[0]}`;
  }
  return undefined;
}

function lostModule(before: Health, after: Health): string | undefined {
  const lost = [...after.unread].find((address) => !before.unread.has(address));
  return lost && `could no longer be checked, since ${lost} could not be read.`;
}

function providerChange(before: Health, after: Health): string | undefined {
  const gained = [...after.providers].find((provider) => !before.providers.has(provider));
  const lost = [...before.providers].find((provider) => !after.providers.has(provider));
  if (gained) return `would need ${gained}${lost ? ` in place of ${lost}` : " too"}.`;
  return lost && `would no longer need ${lost}.`;
}

function movedPin(before: Health, after: Health): string | undefined {
  const moved = [...before.pins].find(([fqn, version]) => after.pins.get(fqn) !== version);
  return moved && `shares its lock file, and would no longer be locked to ${moved.join(" ")}.`;
}

/** A root before any edit, under one engine. */
interface Baseline extends Health {
  /** Most roots have none after an edit, and then these are not looked for. */
  errors?: Errors;
}

/** Says how a root has changed in a way that it must not, if it has. */
type HealthComparison = (after: Health, engine: EngineName, before: Health) => string | undefined;

/** Tells whether a root gets worse, and through which edits. */
export class Judge {
  /** For each engine that a root supports, its own first. */
  private readonly baselinesOf = memoize((root: Root): ReadonlyMap<EngineName, Baseline> => {
    const own = loadRoot(root);
    const other = underOtherEngine(own, this.unchanged);
    return new Map((other ? [own, other] : [own]).map((tree) => [tree.engine, healthOf(tree)]));
  });
  /** For each root, the inputs with which it last passed `isUnharmed`. */
  private readonly passed = new Map<Root, readonly unknown[]>();

  /** `onLoad` gets each tree with edits, which may have led it to further folders. */
  constructor(
    private readonly unchanged: Draft,
    private readonly findErrors: FindErrors,
    private readonly onLoad: (root: Root, tree: LoadedRoot) => void,
  ) {}

  /** The quick test: whether a root that reads the edited `paths` is no worse in a draft, and has the same providers. */
  isUnharmed(root: Root, draft: Draft, paths: readonly string[], hasOwnEdits: boolean): boolean {
    const inputs = [hasOwnEdits, ...paths, ...paths.map((path) => draft.texts.get(path))];
    const earlier = this.passed.get(root);
    if (earlier && isSameList(earlier, inputs)) return true;
    const compare: HealthComparison = (after, _, before) =>
      providerChange(before, after) ?? (hasOwnEdits ? undefined : movedPin(before, after));
    if (this.harm(root, draft, compare)) return false;
    this.passed.set(root, inputs);
    return true;
  }

  /** The fewest parts that a root cannot take, each with a sentence that says why. Only its own may change its providers. */
  culprits(
    root: Root,
    parts: readonly ProposalPart[],
    draftOf: (some: readonly ProposalPart[]) => Draft,
  ): Map<ProposalPart, string> {
    const isOwn = ({ roots }: ProposalPart): boolean => roots.has(root.directory);
    const culprits = new Map<ProposalPart, string>();
    let kept: ProposalPart[] = [];
    const sift = (next: readonly ProposalPart[]): void => {
      const tried = [...kept, ...next];
      const harm = this.harm(root, draftOf(tried), (after, engine) => {
        if (tried.every(isOwn)) return undefined;
        const due = healthOf(loadRoot(draftOf(tried.filter(isOwn)).open(root, engine)));
        return providerChange(due, after) ?? movedPin(due, after);
      });
      if (harm === undefined) {
        kept = tried;
      } else if (next.length > 1) {
        const half = Math.ceil(next.length / 2);
        sift(next.slice(0, half));
        sift(next.slice(half));
      } else {
        for (const part of next) culprits.set(part, harm);
      }
    };
    // The edits of others may be harmless only together with the root's own.
    sift([...parts.filter(isOwn), ...parts.filter((part) => !isOwn(part))]);
    return culprits;
  }

  private harm(root: Root, draft: Draft, compare: HealthComparison): string | undefined {
    for (const [engine, before] of this.baselinesOf(root)) {
      const tree = loadRoot(draft.open(root, engine));
      this.onLoad(root, tree);
      const after = healthOf(tree);
      const lost = lostModule(before, after);
      const isOwnEngine = engine === root.engine;
      // Modules are fetched for the root's own engine alone, so the other may well not find a new one.
      const change = (): string | undefined =>
        lost && !isOwnEngine ? undefined : (lost ?? compare(after, engine, before));
      const harm = this.newErrorIn(root, tree, before) ?? change();
      const opening = isOwnEngine ? "The" : `Under ${ENGINES[engine].title}, the`;
      if (harm) return `${opening} root in ${displayPath(root.directory)} ${harm}`;
    }
    return undefined;
  }

  private newErrorIn(root: Root, tree: LoadedRoot, before: Baseline): string | undefined {
    const errors = this.errorsOf(root, tree);
    if (errors.size === 0) return undefined;
    before.errors ??= this.errorsOf(root, loadRoot(this.unchanged.open(root, tree.engine)));
    return newError(before.errors, errors);
  }

  /** The lock file is written for one engine, and says nothing of how the other would fare. */
  private errorsOf(root: Root, tree: LoadedRoot): Errors {
    return errorsByCode(
      this.findErrors(tree).filter(({ code }) => tree.engine === root.engine || !code.startsWith("lock-")),
    );
  }
}
