import { addToGroup } from "../util/groups.js";
import { sortedBy } from "../util/order.js";
import { plural } from "../util/wording.js";
import { indent, labelledList, MAX_NAMED_ROOTS, RootNames, type Screen, widthOf, wrap } from "./screen.js";
import { displayWidth, printable, table } from "./terminal.js";

/** JSON has them all. */
const MAX_ROWS = 25;

/** What a command says of many roots: what it did or found and, after the diagnostics, how things stand. */
export interface Summary {
  readonly details: readonly string[];
  readonly verdict: readonly string[];
}

/** Lays out the summary of a command that ran on many roots. */
export class RootTally {
  private readonly names: RootNames;
  private readonly width: number;

  constructor(
    roots: readonly { readonly directory: string }[],
    private readonly screen: Screen,
  ) {
    this.names = new RootNames(roots.map(({ directory }) => directory));
    this.width = widthOf(screen);
  }

  /** The line that says which folder the roots' names start from, if they do not start here. */
  get note(): string[] {
    return this.names.note;
  }

  /** A table in which each row stands once, with the roots that have it: by name if they fit, or else by count. */
  table(title: string, rows: readonly (readonly [directory: string, cells: readonly string[]])[]): string[] {
    if (rows.length === 0) return [];
    const byCells = new Map<string, string[]>();
    for (const [directory, cells] of rows) addToGroup(byCells, cells.map(printable).join("\t"), directory);
    const all = sortedBy(byCells, ([cells]) => cells).map(([cells, roots]) => ({ cells, roots: new Set(roots) }));
    const commonest = new Set(all.toSorted((a, b) => b.roots.size - a.roots.size).slice(0, MAX_ROWS));
    const shown = all.filter((row) => commonest.has(row));
    const counted = shown.map(({ cells, roots }) => [...cells.split("\t"), plural(roots.size, "root")]);
    const lines = indent(table(counted)).map((line, index) => {
      const named = `${line}: ${this.names.of(shown[index]?.roots ?? []).join(", ")}`;
      return displayWidth(named) <= this.width ? named : line;
    });
    const more = all.length > shown.length ? [`  and ${all.length - shown.length} more, which --json lists`] : [];
    return [this.screen.style.bold(title), ...lines, ...more];
  }

  /** A label with the first few of some roots, unless there are none. */
  list(label: string, roots: readonly { readonly directory: string }[]): string[] {
    if (roots.length === 0) return [];
    const names = this.names.of(roots.map(({ directory }) => directory));
    return labelledList(`${label} (${roots.length}):`, names, this.width, MAX_NAMED_ROOTS);
  }

  /** `12 roots: 2 written, 10 up to date.` A count of 0 is left out. */
  counts(parts: Readonly<Record<string, number>>): string[] {
    const counted = Object.entries(parts).filter(([, count]) => count > 0);
    const total = counted.reduce((sum, [, count]) => sum + count, 0);
    return this.sentence(`${plural(total, "root")}: ${counted.map(([what, count]) => `${count} ${what}`).join(", ")}.`);
  }

  sentence(text: string): string[] {
    return wrap(text, this.width);
  }
}
