import type { Listing } from "../instances/listing.js";
import { compareText } from "../util/order.js";
import { plural } from "../util/wording.js";
import { indent, RootNames, type Screen } from "./screen.js";
import { printable, table } from "./terminal.js";

const MAX_ROWS = 10;

/** What a summary needs of one root's listing. */
export interface ResourceCounts {
  /** The managed resource instances of each type. */
  readonly byType: ReadonlyMap<string, number>;
  readonly unexpandedCount: number;
}

export function countResources({ resources, unexpanded }: Listing): ResourceCounts {
  const byType = new Map<string, number>();
  for (const { mode, type } of resources) if (mode === "managed") byType.set(type, (byType.get(type) ?? 0) + 1);
  return { byType, unexpandedCount: unexpanded.length };
}

/** Counts and their names, the largest first. */
export function countRows(counts: Iterable<readonly [string, number]>, most = Number.POSITIVE_INFINITY): string[] {
  const sorted = [...counts].sort(([aName, a], [bName, b]) => b - a || compareText(aName, bName));
  const width = String(sorted[0]?.[1]).length;
  const rows = sorted.slice(0, most).map(([name, count]) => [String(count).padStart(width), printable(name)]);
  return indent([...table(rows), ...(sorted.length > most ? [`and ${sorted.length - most} more`] : [])]);
}

/** Sums up the resources of many roots. */
export class ResourcesSummary {
  private readonly byType = new Map<string, number>();
  private readonly byRoot = new Map<string, number>();
  private partialRoots = 0;

  add({ directory, byType, unexpandedCount }: ResourceCounts & { readonly directory: string }): void {
    let total = 0;
    for (const [type, count] of byType) {
      this.byType.set(type, (this.byType.get(type) ?? 0) + count);
      total += count;
    }
    this.byRoot.set(directory, total + (this.byRoot.get(directory) ?? 0));
    if (unexpandedCount > 0) this.partialRoots++;
  }

  summary({ style }: Screen): string[] {
    const total = [...this.byRoot.values()].reduce((sum, count) => sum + count, 0);
    const isPartial = this.partialRoots > 0;
    const sum = `${isPartial ? "At least " : ""}${plural(total, "resource")} in ${plural(this.byRoot.size, "root")}.`;
    const gap = `In ${plural(this.partialRoots, "root")}, some blocks could not be expanded.`;
    return [style.bold(sum), ...countRows(this.byType, MAX_ROWS), ...(isPartial ? [style.yellow(gap)] : [])];
  }

  details({ style }: Screen): string[][] {
    const names = new RootNames([...this.byRoot.keys()]);
    const counts = Array.from(this.byRoot, ([directory, count]) => [names.of([directory]).join(), count] as const);
    return [
      [style.bold("By root"), ...names.note, ...countRows(counts, MAX_ROWS)],
      ["Name a root to see its resources, or pass --type, --tree or --json."],
    ];
  }
}
