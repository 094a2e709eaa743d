import type { LoadedRoot } from "../load/root.js";
import { addToGroup } from "../util/groups.js";
import { compareText } from "../util/order.js";
import { someOf } from "../util/some-of.js";
import { plural } from "../util/wording.js";
import { indent, labelledList, MAX_NAMED_ROOTS, RootNames, type Screen, widthOf, wrap } from "./screen.js";
import { displayWidth, printable, table } from "./terminal.js";

/** So that the summary of a large repository stays about one screen long. */
const MAX_SUMMARY_ROWS = 15;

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

  /** One line for each of the commonest, and what to do if something is missing. */
  summary(screen: Screen): string[] {
    const { style } = screen;
    const width = widthOf(screen);
    const subjects = this.subjects();
    const shown = subjects.length > MAX_SUMMARY_ROWS + 1 ? subjects.slice(0, MAX_SUMMARY_ROWS) : subjects;
    const starts = table(
      shown.map(({ name, count }) => [endOf(name, Math.floor(width * 0.42)), plural(count, "root")]),
    );
    const startWidth = Math.max(0, ...starts.map(displayWidth));
    const rows = shown.map(({ versions }, index) => {
      const start = starts[index] ?? "";
      return `${start}${" ".repeat(startWidth - displayWidth(start))}  ${versionsLine(versions, width - startWidth - 4)}`;
    });
    const hidden = subjects.length - shown.length;
    return [
      style.bold(`${plural(subjects.length, this.noun)} in ${this.folderCount()}`),
      ...indent([...rows, ...(hidden > 0 ? [`and ${hidden} more, which fewer roots use`] : [])]),
      ...(this.incomplete > 0 ? wrap(this.advice(), width).map(style.yellow) : []),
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
    const next = this.lacksModules ? "To read remote modules too, pass --fetch." : "The messages below say why.";
    return `${plural(this.incomplete, "root")} could not be read in full. ${next}`;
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

/** Addresses differ most at their ends. */
function endOf(name: string, width: number): string {
  return name.length > width ? `…${name.slice(1 - width)}` : name;
}

/** As many versions as fit, each with the number of its roots. */
function versionsLine(versions: Subject["versions"], width: number): string {
  const counted = versions.map(([version, roots]) => (versions.length > 1 ? `${version} (${roots.length})` : version));
  let shown = 1;
  while (shown < counted.length && displayWidth(someOf(counted, String, shown + 1)) <= width) shown++;
  return someOf(counted, String, shown);
}
