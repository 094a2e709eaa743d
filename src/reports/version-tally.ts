import type { LoadedRoot } from "../load/root.js";
import { addToGroup } from "../util/groups.js";
import { compareText } from "../util/order.js";
import { plural } from "../util/wording.js";
import { indent, labelledList, MAX_NAMED_ROOTS, RootNames, type Screen, widthOf, wrap, wrapList } from "./screen.js";
import { displayWidth, printable } from "./terminal.js";

/** So that the summary of a large repository stays about one screen long. */
const MAX_SUMMARY_ROWS = 15;
const MAX_SUMMARY_VERSIONS = 3;
/** A longer name, such as a Git address, gets a line to itself. */
const MAX_NAME_COLUMN = 32;

/** A provider or a module, and the version that one root has of it. */
export type Use = readonly [name: string, version: string];

interface Subject {
  readonly name: string;
  readonly count: number;
  /** The roots that have each version, the commonest first. */
  readonly versions: readonly (readonly [string, readonly string[]])[];
}

/** Counts which roots have which version of each provider or module. */
export class VersionTally<T extends LoadedRoot> {
  private readonly roots = new Map<string, Map<string, string[]>>();
  private readonly directories: string[] = [];
  private libraries = 0;
  private incomplete = 0;
  private lacksModules = false;

  constructor(
    /** What is counted: `provider` or `remote module`. */
    private readonly noun: string,
    private readonly usesOf: (root: T) => readonly Use[],
  ) {}

  add(root: T): void {
    const { directory, role, complete, diagnostics } = root;
    this.directories.push(directory);
    if (role.kind === "library") this.libraries++;
    if (!complete) this.incomplete++;
    this.lacksModules ||= diagnostics.some(({ code }) => code === "module-not-installed");
    for (const [name, version] of this.usesOf(root)) {
      const versions = this.roots.get(name) ?? new Map<string, string[]>();
      this.roots.set(name, versions);
      if (versions.get(version)?.at(-1) !== directory) addToGroup(versions, version, directory);
    }
  }

  /** A line for each of the commonest, and what to do if something is missing. */
  summary(screen: Screen): string[] {
    const width = widthOf(screen);
    const subjects = this.subjects();
    const shown = subjects.length > MAX_SUMMARY_ROWS + 1 ? subjects.slice(0, MAX_SUMMARY_ROWS) : subjects;
    const fitting = shown.map(({ name }) => displayWidth(name)).filter((length) => length <= MAX_NAME_COLUMN);
    const nameWidth = Math.max(0, ...fitting);
    const countWidth = plural(subjects[0]?.count ?? 0, "root").length;
    const margin = " ".repeat(nameWidth + countWidth + 4);
    const rows = shown.flatMap(({ name, count, versions }) => {
      const counted = versions.map(([version, roots]) =>
        versions.length > 1 ? `${version} (${roots.length})` : version,
      );
      const [first, ...more] = wrapList(counted, width - margin.length - 2, MAX_SUMMARY_VERSIONS);
      const isLong = displayWidth(name) > nameWidth;
      const start = isLong
        ? " ".repeat(nameWidth)
        : screen.style.cyan(name) + " ".repeat(nameWidth - displayWidth(name));
      const row = `${start}  ${plural(count, "root").padEnd(countWidth)}  ${first}`;
      return [...(isLong ? [screen.style.cyan(name)] : []), row, ...more.map((line) => margin + line)];
    });
    const hidden = subjects.length - shown.length;
    return [
      screen.style.bold(`${plural(subjects.length, this.noun)} in ${this.folderCount()}`),
      ...indent([...rows, ...(hidden > 0 ? [`and ${hidden} more, which fewer roots use`] : [])]),
      ...wrap(this.advice(), width).filter(Boolean).map(screen.style.yellow),
    ];
  }

  /** For each one, the roots that have each of its versions. */
  details(screen: Screen): string[][] {
    const width = widthOf(screen) - 2;
    const names = new RootNames(this.directories);
    const parts = this.subjects().map(({ name, versions }) => [
      screen.style.cyan(name),
      ...indent(
        versions.flatMap(([version, roots]) => labelledList(`${version}:`, names.of(roots), width, MAX_NAMED_ROOTS)),
      ),
    ]);
    const advice = wrap("For a root's tree, name that root or pass --tree. With --json, nothing is left out.", width);
    return [[...advice, ...names.note].map(screen.style.dim), ...parts];
  }

  private folderCount(): string {
    const roots = plural(this.directories.length - this.libraries, "root");
    return this.libraries > 0 ? `${roots} and ${plural(this.libraries, "library module")}` : roots;
  }

  private advice(): string {
    if (this.incomplete === 0) return "";
    const next = this.lacksModules ? "To read remote modules too, pass --fetch." : "The messages below say why.";
    return `${this.incomplete} of them could not be read in full. ${next}`;
  }

  private subjects(): Subject[] {
    const subjects = [...this.roots].map(([name, versions]) => ({
      name: printable(name),
      count: new Set([...versions.values()].flat()).size,
      versions: [...versions]
        // A constraint's own commas would blur a list of them.
        .map(([version, roots]) => [printable(version).replace(/,\s*/g, " "), roots] as const)
        .sort(([a, first], [b, second]) => second.length - first.length || compareText(a, b)),
    }));
    return subjects.sort((a, b) => b.count - a.count || compareText(a.name, b.name));
  }
}
