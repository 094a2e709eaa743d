import { dirname, join, relative, sep } from "node:path";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { addToGroup } from "../../util/groups.js";
import { isWithin, upwards } from "../../util/paths.js";
import type { Stack } from "./stack-file.js";

/** How the evaluation of a unit or stack went. */
export interface Result {
  readonly diagnostics: readonly Diagnostic[];
}

function fails({ diagnostics }: Result): boolean {
  return diagnostics.some(({ severity, code }) => severity === "error" || code === "terragrunt-missing-input");
}

/** Tells the units and stacks that are stored only to be copied by stacks from those that are run where they lie. */
export class Catalog {
  private readonly copied = new Set<string>();
  /** The folders that have copied ones directly in them. */
  private readonly shelves: ReadonlySet<string>;
  /** The unit folders at and below each copied folder. */
  private readonly unitsWithin = new Map<string, string[]>();

  constructor(stacks: readonly Stack[], unitFolders: readonly string[]) {
    for (const { directory, components } of stacks) {
      for (const { stored } of components.values()) if (!isWithin(directory, stored)) this.copied.add(stored);
    }
    this.shelves = new Set([...this.copied].map(dirname));
    for (const folder of this.copied.size > 0 ? unitFolders : []) {
      for (const above of upwards(folder)) if (this.copied.has(above)) addToGroup(this.unitsWithin, above, folder);
    }
  }

  /** The places where a stack may put a unit. A folder that it copies can hold further ones. */
  foldersGeneratedBy({ components }: Stack): string[] {
    return [...components.values()].flatMap(({ directory, stored, isStack }) => {
      const inside = (this.unitsWithin.get(stored) ?? []).map((folder) => join(directory, relative(stored, folder)));
      return [...new Set([...(isStack ? [] : [directory]), ...inside])];
    });
  }

  isCopied(folder: string): boolean {
    return this.copied.size > 0 && [...upwards(folder)].some((above) => this.copied.has(above));
  }

  /** One that no stack uses yet shows by where it lies: among copied ones, or in a `catalog`, where it does not work. */
  holds(folder: string, results: () => readonly Result[]): boolean {
    const isOnShelf = this.shelves.has(dirname(folder));
    const isInCatalog = this.copied.size > 0 && folder.split(sep).slice(-3, -1).includes("catalog");
    if (this.isCopied(folder) || (isOnShelf && isInCatalog)) return true;
    return (isOnShelf || isInCatalog) && results().some(fails);
  }
}
