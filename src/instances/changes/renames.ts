// Pairs what a change deletes with what it creates, where a `moved` block was probably forgotten. Each step looks its
// candidates up by a key, so that many renamed instances take linear time.
import { formatInstanceKey } from "../../addresses/target.js";
import { innerValues, type Value } from "../../hcl/values/value.js";
import { addToGroup, groupBy } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { AddressTree, ANY_KEY, formatPattern, type Pattern } from "../moves.js";
import { ResourceInstance } from "../resource-instance.js";
import type { Fingerprint } from "./arguments.js";
import type { Comparison } from "./compare.js";
import { idOf, type StateEntry } from "./inventory.js";

export interface Rename {
  readonly from: StateEntry;
  readonly to: StateEntry;
  /** False if a person should look at it before a block is written. */
  readonly isCertain: boolean;
}

/** What an entry is matched by. */
interface RenameCandidate {
  readonly entry: StateEntry;
  /** Only entries of one kind can be paired. */
  readonly kind: string;
  /** The fingerprint of each argument. */
  readonly values: ReadonlyMap<string, string>;
  /** The kind and all values. */
  readonly whole: string;
}

/** A resource that refers to a renamed one matches once that is paired, which may take a further round. */
const MAX_ROUNDS = 12;
/** A value or a word that more candidates share does not lead to any of them. */
const MAX_SHARERS = 12;
/** A provider makes another object when one of these changes. */
const IS_IDENTITY = /^(?:bucket|identifier|(?:\w+_)?name|name_prefix|cluster_identifier|family)$/;
const IS_LABEL = /^(?:tags|labels|description|comment|version|providers)$/;

const argumentsOf = /* @__PURE__ */ memoize((entry: StateEntry) => entry.arguments());

function candidateOf(entry: StateEntry, fingerprint: Fingerprint): RenameCandidate {
  const { instance, steps } = entry;
  const type =
    instance instanceof ResourceInstance ? instance.type : instance.config.source?.normalized.replace(/\?.*/, "");
  const values = new Map(Array.from(argumentsOf(entry), ([name, value]) => [name, fingerprint(value)]));
  const kind = `${type} ${steps.at(-1)?.key === ANY_KEY}`;
  return { entry, kind, values, whole: kind + JSON.stringify([...values].sort()) };
}

function candidatesOf(entries: Iterable<StateEntry>, fingerprint: Fingerprint): RenameCandidate[] {
  return Array.from(entries, (entry) => candidateOf(entry, fingerprint));
}

function keysOf({ steps }: StateEntry): string {
  return steps.map(({ key }) => (key === ANY_KEY ? "" : formatInstanceKey(key))).join("");
}

/** What tells instances with equal values apart: the parts of their addresses that the change has kept. */
const TIE_BREAKERS: readonly ((entry: StateEntry) => string)[] = [
  () => "",
  (entry) => `${entry.steps.at(-1)?.name}${keysOf(entry)}`,
  (entry) => formatPattern(entry.steps.slice(-1)),
  (entry) => `${formatPattern(entry.steps.slice(0, -1))} ${keysOf(entry)}`,
  keysOf,
];

/** The words of an address, less types and the names that any module might use. */
function wordsOf(steps: Pattern): Set<string> {
  const text = steps.map(
    ({ name, key }) => `${name.slice(name.indexOf(".") + 1)} ${typeof key === "string" ? key : ""}`,
  );
  const words = text
    .join(" ")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u);
  return new Set(words.filter((word) => !["", "this", "main", "default"].includes(word)));
}

/** The share of words that two addresses have in common below their last common module, each from 0 to 1. */
function nameLikeness(a: StateEntry, b: StateEntry): { overall: number; ofShorter: number } {
  const start = a.steps.findIndex(({ name, key }, at) => name !== b.steps[at]?.name || key !== b.steps[at]?.key);
  const [former, present] = [wordsOf(a.steps.slice(start)), wordsOf(b.steps.slice(start))];
  const shared = [...former].filter((word) => present.has(word)).length;
  return {
    overall: shared && shared / (former.size + present.size - shared),
    ofShorter: shared && shared / Math.min(former.size, present.size),
  };
}

/** `length = 32` is true of many passwords, but a text or a reference belongs to one thing. */
function isDistinctive(value: Value): boolean {
  if (value.kind === "string") return !/^(?:true|false|[\d.]*)$/.test(value.value);
  return value.kind === "unknown" || innerValues(value).some(isDistinctive);
}

interface Likeness {
  readonly score: number;
  /** A `possible` pair counts only in a change that is known to rename things. An `unlikely` one is still a rival. */
  readonly grade: "certain" | "likely" | "possible" | "unlikely";
}

/** How well two candidates with different values match. */
function likenessOf(a: RenameCandidate, b: RenameCandidate): Likeness {
  const shared = [...a.values.keys()].filter((name) => b.values.has(name) && !IS_LABEL.test(name));
  const equal = shared.filter((name) => a.values.get(name) === b.values.get(name));
  const identity = shared.filter((name) => IS_IDENTITY.test(name));
  const isSameObject = identity.length > 0 && identity.every((name) => equal.includes(name));
  const values = equal.length && equal.length / shared.length;
  const { overall, ofShorter } = nameLikeness(a.entry, b.entry);
  const score = values + overall + (isSameObject ? 1 : 0);
  if (isSameObject && values === 1) return { score, grade: "certain" };
  if (isSameObject) return { score, grade: values > 0.5 || overall > 0 ? "likely" : "possible" };
  // The instances of one block are alike by nature, so one that goes says nothing of one that comes.
  if (isSameBlock(a.entry, b.entry)) return { score, grade: "unlikely" };
  const hasLikeValues = identity.length === 0 && values > 0.5;
  if (ofShorter > 0.5 || (hasLikeValues && overall > 0)) return { score, grade: "likely" };
  return { score, grade: hasLikeValues || (ofShorter > 0.3 && values > 0) ? "possible" : "unlikely" };
}

function isSameBlock(a: StateEntry, b: StateEntry): boolean {
  const declaration = ({ range, steps }: StateEntry): string => `${range.source.filename} ${steps.at(-1)?.name}`;
  return a.steps.length === b.steps.length && declaration(a) === declaration(b);
}

function tokensOf({ entry, kind, values }: RenameCandidate): string[] {
  const own = ["", ...Array.from(values, ([name, value]) => `${name}=${value}`), ...wordsOf(entry.steps)];
  return own.map((token) => `${kind} ${token}`);
}

/** The candidates with equal values, where no other could be meant. */
function equalPairs(
  former: readonly RenameCandidate[],
  present: readonly RenameCandidate[],
): [from: StateEntry, to: StateEntry][] {
  const pairs: [StateEntry, StateEntry][] = [];
  const paired = new Set<StateEntry>();
  for (const tieBreaker of TIE_BREAKERS) {
    const grouped = (side: readonly RenameCandidate[]): Map<string, RenameCandidate[]> =>
      groupBy(
        side.filter(({ entry }) => !paired.has(entry)),
        ({ entry, whole }) => `${whole} ${tieBreaker(entry)}`,
      );
    const targets = grouped(present);
    for (const [key, [from, other]] of grouped(former)) {
      const [to, rival] = targets.get(key) ?? [];
      if (!from || !to || other || rival) continue;
      pairs.push([from.entry, to.entry]);
      paired.add(from.entry).add(to.entry);
    }
  }
  return pairs;
}

/** The ways to read a rename as that of a whole block or module: the two starts, and the end that they have in common. */
export function* cutsOf(from: Pattern, to: Pattern): Generator<{ from: Pattern; to: Pattern }> {
  for (let kept = 0; kept < Math.min(from.length, to.length); kept++) {
    const [a, b] = [from.slice(0, from.length - kept), to.slice(0, to.length - kept)];
    yield { from: a, to: b };
    const [last, newLast] = [a.at(-1), b.at(-1)];
    if (!last || !newLast || last.key !== newLast.key) return;
    yield {
      from: [...a.slice(0, -1), { ...last, key: ANY_KEY }],
      to: [...b.slice(0, -1), { ...newLast, key: ANY_KEY }],
    };
    if (last.name !== newLast.name) return;
  }
}

/** Where an address ends up if the start that `from` stands for becomes `to`. */
export function rewritten(steps: Pattern, from: Pattern, to: Pattern): Pattern {
  const { key } = steps[from.length - 1] ?? {};
  const start = to.map((step) => (step.key === ANY_KEY ? { name: step.name, key } : step));
  return [...(start as Pattern), ...steps.slice(from.length)];
}

class RenameMatcher {
  readonly renames: Rename[] = [];
  private readonly gone: Set<StateEntry>;
  private readonly added: Set<StateEntry>;

  constructor(
    private readonly comparison: Comparison,
    private readonly addresses: Map<string, string>,
  ) {
    this.gone = new Set(comparison.gone);
    this.added = new Set(comparison.added);
  }

  /** Tries the surest way that finds anything. Gives false if none does. */
  round(ofAfter: Fingerprint): boolean {
    if (this.gone.size === 0 || this.added.size === 0) return false;
    const ofBefore = this.comparison.before.fingerprints((address) => this.addresses.get(address));
    const [former, present] = [candidatesOf(this.gone, ofBefore), candidatesOf(this.added, ofAfter)];
    const count = this.renames.length;
    for (const [from, to] of equalPairs(former, present)) this.pair(from, to, true);
    if (this.renames.length > count) this.pairChains(ofAfter);
    if (this.renames.length === count) this.pairSiblings(former, present);
    if (this.renames.length === count) this.pairAlike(former, present);
    return this.renames.length > count;
  }

  /**
   * Drops the pairs that only equal numbers and switches speak for, if the change also deletes and creates for real, or if
   * they are just two keys of one `for_each`.
   */
  result(): Rename[] {
    const isMixed = this.gone.size > 0 && this.added.size > 0;
    const isWeak = ({ from, to }: Rename): boolean => {
      const [was, is] = [from, to].map(({ steps }) => steps.at(-1)?.key);
      const isOtherKey = isSameBlock(from, to) && typeof was === "string" && typeof is === "string" && was !== is;
      const isUnrelated = isOtherKey || (isMixed && nameLikeness(from, to).overall === 0);
      return isUnrelated && ![...argumentsOf(to).values()].some(isDistinctive);
    };
    return this.renames.filter((one) => !isWeak(one));
  }

  private pair(from: StateEntry, to: StateEntry, isCertain: boolean): void {
    if (!this.gone.has(from) || !this.added.has(to)) return;
    this.gone.delete(from);
    this.added.delete(to);
    this.addresses.set(from.writtenAddress, to.address);
    this.renames.push({ from, to, isCertain });
  }

  /**
   * In a chain of references, each round would pair one more link. So this takes all that is unpaired for one thing,
   * and keeps the pairs that it finds in that way if they prove each other right.
   */
  private pairChains(ofAfter: Fingerprint): void {
    const { before, after } = this.comparison;
    const open = new Set(Array.from(this.gone, (entry) => entry.writtenAddress));
    const fresh = new Set(Array.from(this.added, (entry) => entry.address));
    const vagueBefore = before.fingerprints((address) => (open.has(address) ? "?" : this.addresses.get(address)));
    const vagueAfter = after.fingerprints((address) => (fresh.has(address) ? "?" : undefined));
    const guesses = equalPairs(candidatesOf(this.gone, vagueBefore), candidatesOf(this.added, vagueAfter));
    const guessed = new Map(guesses.map(([from, to]) => [from.writtenAddress, to.address]));
    const ofBefore = before.fingerprints((address) => guessed.get(address) ?? this.addresses.get(address));
    if (guesses.every(([from, to]) => candidateOf(from, ofBefore).whole === candidateOf(to, ofAfter).whole))
      for (const [from, to] of guesses) this.pair(from, to, true);
  }

  /** Where at least half of a module or a block has moved as one, the rest has too, whatever its values. */
  private pairSiblings(former: readonly RenameCandidate[], present: readonly RenameCandidate[]): void {
    const cuts = this.renames.flatMap(({ from, to, isCertain }) =>
      isCertain ? [...cutsOf(from.steps, to.steps)] : [],
    );
    const left = new AddressTree<RenameCandidate>();
    for (const candidate of former) left.at(candidate.entry.steps).items.push(candidate);
    const targets = new Map(present.map((candidate) => [candidate.entry.id, candidate]));
    for (const [cut, ...more] of groupBy(cuts, ({ from, to }) => `${idOf(from)} ${idOf(to)}`).values()) {
      const rest = left.matching(cut.from).flatMap((node) => Array.from(node.entries(), ([, candidate]) => candidate));
      const pairs = rest.flatMap((from) => {
        const to = targets.get(idOf(rewritten(from.entry.steps, cut.from, cut.to)));
        return to?.kind === from.kind ? { from, to } : [];
      });
      if (pairs.length <= more.length + 1) for (const { from, to } of pairs) this.pair(from.entry, to.entry, true);
    }
  }

  /** Pairs two candidates if each is the other's best match, and by some way. */
  private pairAlike(former: readonly RenameCandidate[], present: readonly RenameCandidate[]): void {
    const targets = new Map<string, RenameCandidate[]>();
    for (const to of present) for (const token of tokensOf(to)) addToGroup(targets, token, to);
    const matches = new Map<RenameCandidate, (Likeness & { other: RenameCandidate })[]>();
    for (const from of former) {
      const sharers = tokensOf(from).map((token) => targets.get(token) ?? []);
      for (const to of new Set(sharers.filter(({ length }) => length <= MAX_SHARERS).flat())) {
        const likeness = likenessOf(from, to);
        addToGroup(matches, from, { ...likeness, other: to });
        addToGroup(matches, to, { ...likeness, other: from });
      }
    }
    const bestOf = memoize((candidate: RenameCandidate) => {
      const [best, next] = matches.get(candidate)?.sort((a, b) => b.score - a.score) ?? [];
      if (!best || (next && best.score - next.score < 0.05)) return undefined;
      return next?.grade === "certain" && best.grade === "certain" ? ({ ...best, grade: "likely" } as const) : best;
    });
    const enough = ["certain", "likely", ...(this.renames.length > 0 ? ["possible"] : [])];
    for (const from of former) {
      const best = bestOf(from);
      const back = best && bestOf(best.other);
      if (back?.other !== from || !best || !enough.includes(best.grade)) continue;
      this.pair(from.entry, best.other.entry, best.grade === "certain" && back.grade === "certain");
    }
  }
}

export function findRenames(comparison: Comparison): Rename[] {
  const matcher = new RenameMatcher(comparison, new Map(comparison.addresses));
  const ofAfter = comparison.after.fingerprints();
  for (let round = 0; round < MAX_ROUNDS; round++) if (!matcher.round(ofAfter)) break;
  return matcher.result();
}
