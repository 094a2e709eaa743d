import { Constraints } from "./constraints.js";
import { boundSetters, excludedRelease, VersionSet } from "./version-set.js";

/**
 * If no version meets all the items, a few that clash, in the order given: drop any one and the rest can be met.
 * Sets of one or two are preferred; larger ones arise only where `!=` terms use up a range.
 */
export function minimalConflict<T>(items: readonly T[], constraintsOf: (item: T) => Constraints): T[] | undefined {
  const firstByText = new Map<string, [Constraints, T]>();
  for (const item of items) {
    const constraints = constraintsOf(item);
    if (!firstByText.has(constraints.text)) firstByText.set(constraints.text, [constraints, item]);
  }
  const entries = [...firstByText.values()];
  const all = entries.map(([constraints]) => constraints);
  if (!clash(all)) return undefined;
  const culprits = new Set(findCulprits(all));
  return entries.filter(([constraints]) => culprits.has(constraints)).map(([, item]) => item);
}

/** The items of a minimal conflict, and each other item that says the same as one of those or could take its place. */
export function conflictingItems<T>(items: readonly T[], constraintsOf: (item: T) => Constraints): T[] {
  const core = (minimalConflict(items, constraintsOf) ?? []).map(constraintsOf);
  const verdicts = new Map(core.map(({ text }) => [text, true]));
  // A larger conflict is made of `!=` terms, which clash with nothing one by one.
  const rivals = core.length === 2 ? core : [];
  return items.filter((item) => {
    const own = constraintsOf(item);
    const verdict = verdicts.get(own.text) ?? rivals.some((rival) => clash([rival, own]));
    verdicts.set(own.text, verdict);
    return verdict;
  });
}

function setOf(list: readonly Constraints[]): VersionSet {
  return new VersionSet(Constraints.merge(list));
}

function clash(list: readonly Constraints[]): boolean {
  return setOf(list).isEmpty;
}

function findCulprits(all: readonly Constraints[]): Constraints[] {
  const alone = all.find((one) => clash([one]));
  if (alone) return [alone];

  // An exact term leaves one candidate, so some single other item must refuse it.
  const pinned = all.find((one) => one.terms.some((term) => term.operator === "="));
  if (pinned) return [pinned, ...all.filter((other) => clash([pinned, other])).slice(0, 1)];

  const { floor, ceiling } = boundSetters(all, (one) => one);
  const ends = [...new Set([...floor.slice(0, 1), ...ceiling.slice(0, 1)])];
  let culprits = clash(ends) ? ends : [...ends, ...coverHoles(setOf(ends), all)];
  // The items that make the holes may bring bounds of their own that do as well.
  for (const end of ends) {
    const rest = culprits.filter((one) => one !== end);
    if (clash(rest)) culprits = rest;
  }
  return culprits;
}

/** Items whose `!=` terms take out every release left in the range, each with a release that no other takes out. */
function coverHoles(range: VersionSet, all: readonly Constraints[]): Constraints[] {
  const gone = new Set(range.excluded.map(excludedRelease));
  if (range.constraints.dialect === "provider") gone.add("0.0.0");
  const makers = all.map((constraints) => {
    const inside = constraints.terms.filter((term) => term.operator === "!=" && range.spans(term.version));
    const holes = new Set(inside.map((term) => excludedRelease(term.version)));
    return { constraints, holes: [...holes].filter((hole) => hole !== undefined && !gone.has(hole)) };
  });
  const makerCounts = new Map<string | undefined, number>();
  const count = (holes: (string | undefined)[], change: number) => {
    for (const hole of holes) makerCounts.set(hole, (makerCounts.get(hole) ?? 0) + change);
  };
  for (const { holes } of makers) count(holes, 1);

  // Dropping first the items that take out least, and later ones before earlier, leaves few.
  const needed: Constraints[] = [];
  for (const { constraints, holes } of makers.reverse().sort((a, b) => a.holes.length - b.holes.length)) {
    if (holes.some((hole) => makerCounts.get(hole) === 1)) needed.push(constraints);
    else count(holes, -1);
  }
  return needed;
}
