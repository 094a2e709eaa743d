// The one way to sum up many roots: each fact is said once, with the roots that it holds for.

import { posix } from "node:path";
import type { Range } from "../../diagnostics/source.js";
import { compareText, groupBy, sortedBy } from "../../util/collections.js";
import { plural } from "../../util/wording.js";
import { fitList, pathText, placeText, type Screen, section, table, widthOf, wrap, wrapList } from "./layout.js";
import { displayWidth, printable } from "./terminal.js";

/** How many roots with one answer are named. JSON has them all. */
export const MAX_NAMED_ROOTS = 8;
/** Up to this many paths are always written in full. */
const MAX_FULL_PATHS = 10;
const MAX_REPEATED_PREFIX = 12;
/** The share of the paths that must lie in the folder that is left out. The others then start with "../". */
const USUAL_SHARE = 0.8;
/** Lists are indented at most twice. */
const MARGIN = 4;

/** A root, or a fact about one. */
interface OfRoot {
  readonly directory: string;
}

/** What a command says of many roots. */
export interface RootsSummary {
  /** What it did or found, as paragraphs. */
  readonly details: readonly (readonly string[])[];
  /** How things stand, and what to do next. */
  readonly totals: readonly string[];
}

export function rootCount(facts: readonly OfRoot[]): number {
  return new Set(facts.map(({ directory }) => directory)).size;
}

/** Facts by a key, those of the most roots first. */
export function commonest<T extends OfRoot>(facts: readonly T[], keyOf: (fact: T) => string): [string, T[]][] {
  return [...groupBy(facts, keyOf)].sort(
    ([a, first], [b, second]) => rootCount(second) - rootCount(first) || compareText(a, b),
  );
}

/** A table of how many roots stand where. A count of 0 is left out. */
export function rootCounts(rows: readonly (readonly [title: string, count: number, note?: string])[]): string[] {
  return table(rows.flatMap(([title, count, note = ""]) => (count > 0 ? [[title, plural(count, "root") + note]] : [])));
}

/** The deepest folder that holds most of the paths, with its slash, or "". */
function usualFolder(paths: readonly string[]): string {
  const folders = paths.flatMap((path) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1)));
  const usual = [...groupBy(folders, String)].filter(([, { length }]) => length >= paths.length * USUAL_SHARE);
  return usual.reduce((deepest, [folder]) => (folder.length > deepest.length ? folder : deepest), "");
}

/** Lists the roots and places of one report. If there are many, the folder that holds most of them is said once. */
export class Tally {
  /** The line that says which folder is left out, if one is. */
  readonly note: readonly string[];
  private readonly prefix: string;

  constructor(
    private readonly screen: Screen,
    roots: readonly OfRoot[],
    places: readonly Range[] = [],
  ) {
    const paths = [...new Set([...roots.map(({ directory }) => pathText(directory)), ...places.map(placeText)])];
    const folder = paths.length > MAX_FULL_PATHS ? usualFolder(paths) : "";
    this.prefix = folder.length > MAX_REPEATED_PREFIX ? folder : "";
    this.note = this.prefix ? [`Paths start at ${this.prefix}.`] : [];
  }

  shorten(path: string): string {
    return this.prefix ? posix.relative(this.prefix, path) || "." : path;
  }

  sentence(text: string): string[] {
    return wrap(text, widthOf(this.screen) - MARGIN);
  }

  /** `label: a, b and 3 more` if that fits, else with the paths below the label. Nothing if there are no paths. */
  list(label: string, paths: readonly string[]): string[] {
    const width = widthOf(this.screen) - MARGIN;
    const lines = wrapList(
      [...new Set(paths)].map((path) => this.shorten(path)),
      width - 2,
      MAX_NAMED_ROOTS,
    );
    const oneLine = `${label}: ${lines[0]}`;
    return lines.length === 1 && displayWidth(oneLine) <= width ? [oneLine] : section(`${label}:`, lines);
  }

  roots(label: string, roots: readonly OfRoot[]): string[] {
    return this.list(
      label,
      roots.map(({ directory }) => pathText(directory)),
    );
  }

  /** `label (2): a, b` */
  counted(label: string, roots: readonly OfRoot[]): string[] {
    return this.roots(`${label} (${roots.length})`, roots);
  }

  /** Each label with its roots, the commonest first. */
  groups<T extends OfRoot>(facts: readonly T[], labelOf: (fact: T) => string): string[] {
    return commonest(facts, labelOf).flatMap(([label, group]) => this.roots(printable(label), group));
  }

  /** Each different row once, on one line, with as many of its roots as fit: `hashicorp/aws  5.31.0  2 roots: dev, prod` */
  table(title: string, rows: readonly (OfRoot & { readonly cells: readonly string[] })[]): string[] {
    const groups = sortedBy(
      groupBy(rows, ({ cells }) => cells.map(printable).join("\t")),
      ([cells]) => cells,
    );
    const labels = table(groups.map(([cells, group]) => [...cells.split("\t"), plural(rootCount(group), "root")]));
    const lines = labels.map((label, index) => {
      const names = new Set(groups[index]?.[1].map(({ directory }) => this.shorten(pathText(directory))));
      const room = widthOf(this.screen) - MARGIN - displayWidth(label);
      const list = fitList([...names], room);
      return displayWidth(list) <= room ? `${label}: ${list}` : label;
    });
    return section(this.screen.style.bold(title), lines);
  }

  /** `12 roots: 2 written, 10 up to date.` A count of 0 is left out. */
  totals(parts: Readonly<Record<string, number>>): string[] {
    const counted = Object.entries(parts).filter(([, count]) => count > 0);
    const total = counted.reduce((sum, [, count]) => sum + count, 0);
    return this.sentence(`${plural(total, "root")}: ${counted.map(([what, count]) => `${count} ${what}`).join(", ")}.`);
  }
}
