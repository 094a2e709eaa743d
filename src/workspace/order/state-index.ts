import { sep } from "node:path";
import { addToGroup } from "../../util/collections.js";
import {
  ANY_NAME,
  holesIn,
  isExact,
  knownEnd,
  knownPart,
  knownStart,
  piecesOf,
  splitKnown,
  type Text,
  widest,
} from "../guesses/texts.js";
import type { StatePlace } from "./state-places.js";

/** One name under which a root may keep its state. */
interface OwnedState {
  readonly directory: string;
  readonly place: StatePlace;
  readonly name: Text;
}

/** The roots whose state a place may be. */
export interface StateOwners {
  readonly directories: readonly string[];
  /** True if too little is known of the state's name to tell which root is meant. */
  readonly isVague: boolean;
  /** True if the backend of one of them names each state that may be meant. */
  readonly isSure: boolean;
  /** If no root is known to keep it, those that may, since their backend does not name their state. */
  readonly unnamed: readonly string[];
}

/** Whether a text that is known only in part may be a given text. */
function mayBe(partial: Text, text: string): boolean {
  const pieces = piecesOf(partial);
  const start = pieces.shift() ?? "";
  const end = pieces.pop() ?? "";
  if (!text.startsWith(start) || !text.endsWith(end) || text.length < start.length + end.length) return false;
  let rest = text.slice(start.length, text.length - end.length);
  for (const piece of pieces) {
    if (!rest.includes(piece)) return false;
    rest = rest.slice(rest.indexOf(piece) + piece.length);
  }
  return hasOnlyNames(partial) ? slashesIn(partial) === slashesIn(text) : true;
}

function hasOnlyNames(text: Text): boolean {
  return widest(holesIn(text)) === ANY_NAME;
}

function slashesIn(text: Text): number {
  return knownPart(text).split("/").length;
}

function mayBeEqual(a: Text, b: Text): boolean {
  if (isExact(a)) return isExact(b) ? a === b : mayBe(b, a);
  if (isExact(b)) return mayBe(a, b);
  if (hasOnlyNames(a) && hasOnlyNames(b) && (slashesIn(a) > 1 || slashesIn(b) > 1)) {
    const others = splitKnown(b, "/");
    return (
      slashesIn(a) === others.length && splitKnown(a, "/").every((name, index) => mayBeEqual(name, others[index] ?? ""))
    );
  }
  const [startA, startB, endA, endB] = [knownStart(a), knownStart(b), knownEnd(a), knownEnd(b)];
  return (startA.startsWith(startB) || startB.startsWith(startA)) && (endA.endsWith(endB) || endB.endsWith(endA));
}

function sharesStore(a: StatePlace, b: StatePlace): boolean {
  return (
    a.backend === b.backend &&
    a.store.every((texts, index) => texts.some((text) => b.store[index]?.some((other) => mayBeEqual(text, other))))
  );
}

/** Whether a name is known well enough to tell one root's state from another's. An unknown workspace does no harm. */
function isTelling(name: Text): boolean {
  const known = knownPart(name);
  if (hasOnlyNames(name)) return known !== "";
  return /[\p{L}\p{N}]/u.test(known.replace(/env:|terraform|default|\.tfstate/g, ""));
}

/** `-root-dns-prod-` for `Root_DNS/prod`, so that one such text has another only as whole words. */
function asWords(text: string): string {
  return `-${text}-`.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
}

/**
 * The folders that a state is named after. Where a script or a tag chooses a root's state, its name nearly always has
 * that of the folder. Those win whose path, read from its end, accounts for most of the name.
 */
function namesakesOf(name: Text, directories: readonly string[]): string[] {
  const words = asWords(
    piecesOf(name)
      .join("-")
      .replace(/(?:terraform)?\.tfstate/, ""),
  );
  const scores = directories.map((directory) => {
    const folders = directory.split(sep).reverse().map(asWords);
    const end = folders.findIndex((folder) => folder === "-" || !words.includes(folder));
    return folders.slice(0, end).join("").length;
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 1);
  return directories.filter((_, index) => scores[index] === best);
}

/** Finds the roots that keep their state at a place. */
export class StateIndex {
  private readonly all: OwnedState[] = [];
  /** By the known start and end of the name, so that a look-up need not try each root. */
  private readonly byEnds = new Map<string, OwnedState[]>();
  /** The lengths of those two, each pair once. */
  private readonly lengths = new Map<string, readonly [start: number, end: number]>();
  /** The roots whose backend does not say what their state is named. */
  private readonly unnamed: Omit<OwnedState, "name">[] = [];

  add(directory: string, place: StatePlace): void {
    const names = place.names.filter(isTelling);
    if (names.length === 0) this.unnamed.push({ directory, place });
    for (const name of names) {
      const kept = { directory, place, name };
      const [start, end] = isExact(name) ? [name, ""] : [knownStart(name), knownEnd(name)];
      this.all.push(kept);
      addToGroup(this.byEnds, `${start}\0${end}`, kept);
      this.lengths.set(`${start.length} ${end.length}`, [start.length, end.length]);
    }
  }

  /** `reader` is the root that asks. It is never among the answers. */
  ownersOf(place: StatePlace, reader: string): StateOwners {
    const directories = new Set<string>();
    let isVague = false;
    let isSure = true;
    const unnamed = new Set<string>();
    for (const name of place.names) {
      const found = this.find(name, place);
      const others = found.filter(({ directory }) => directory !== reader);
      // A name that fits the reader's own state and several others says nothing of which is meant.
      const fitsTooMany = others.length > 1 && others.length < found.length;
      isSure &&= isTelling(name) && others.length > 0 && others.length === found.length;
      if (!isTelling(name) || fitsTooMany) isVague ||= others.length > 0;
      else for (const { directory } of others) directories.add(directory);
      if (found.length > 0 && isTelling(name)) continue;

      const possible = this.unnamed
        .filter((root) => root.directory !== reader && sharesStore(root.place, place))
        .map(({ directory }) => directory);
      const likely = namesakesOf(name, possible);
      for (const directory of likely) directories.add(directory);
      if (likely.length === 0) for (const directory of possible) unnamed.add(directory);
    }
    return { directories: [...directories], isVague, isSure, unnamed: [...unnamed] };
  }

  private find(name: Text, place: StatePlace): OwnedState[] {
    const fits = (kept: OwnedState): boolean => mayBeEqual(name, kept.name) && sharesStore(place, kept.place);
    if (!isExact(name)) return this.all.filter(fits);
    const found = [...this.lengths.values()]
      .filter(([start, end]) => start + end <= name.length)
      .flatMap(([start, end]) => this.byEnds.get(`${name.slice(0, start)}\0${name.slice(name.length - end)}`) ?? [])
      .filter(fits);
    // The workspace `app-db-prod` belongs to the prefix `app-db-`, though `app-` fits it too.
    const longest = found.reduce((most, kept) => Math.max(most, knownPart(kept.name).length), 0);
    return found.filter((kept) => knownPart(kept.name).length === longest);
  }
}
