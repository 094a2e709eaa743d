import { basename, dirname, extname, relative, sep } from "node:path";
import { FileProblem } from "../../load/files.js";
import type { Root } from "../../load/root.js";
import { compareText } from "../../util/order.js";
import { childPath, isWithin, upwards } from "../../util/paths.js";
import type { Workspace } from "../workspace.js";
import { addDeclaredInputs } from "./declared-inputs.js";
import type { Input } from "./inputs.js";
import { LooseFiles } from "./loose-files.js";
import { PathIndex } from "./path-index.js";
import { isDeep } from "./path-pattern.js";
import { anyWayOut, type PathSigns, wayDown } from "./path-signs.js";
import { RootTree } from "./root-tree.js";
import { SharedFacts } from "./shared-facts.js";
import { addValueReads } from "./value-reads.js";

/**
 * Says what each root reads as globs, for tools that cannot run `affected`. Globs cannot leave out a module below a root,
 * so they fit more. They spell out only names that the repository has, since a secret may have gone into any other.
 */
export class ReadGlobs {
  private readonly shared: SharedFacts;
  private readonly loose: LooseFiles;
  private readonly wayOut: PathSigns;
  private readonly links: PathIndex;

  constructor(workspace: Workspace) {
    this.shared = new SharedFacts(workspace);
    const { repository } = this.shared;
    this.loose = new LooseFiles(this.shared, repository.listing.files);
    this.wayOut = anyWayOut(repository);
    this.links = new PathIndex(repository.listing.links);
  }

  /** Sorted, and relative to the root's folder. */
  of(root: Root): string[] {
    const { repository } = this.shared;
    const tree = new RootTree(root, this.shared);
    addDeclaredInputs(tree);
    for (const { module } of tree.tops) this.loose.addTo(tree.inputs, root, module);
    const links = this.links.fitting({ base: root.directory });
    addValueReads(tree, [this.wayOut, ...(links.length > 0 ? [wayDown(repository, root.directory, links)] : [])]);

    const everything = repository.tops.map((folder) => ({ folder, names: ALL }));
    const globs = tree.inputs.gaps.length > 0 ? everything : tree.inputs.found.flatMap((input) => this.globsOf(input));
    const whole = new Set(globs.filter(({ names }) => names === ALL).map(({ folder }) => folder));
    const isCovered = ({ folder, names }: Glob): boolean =>
      [...upwards(folder)].some((above) => whole.has(above) && (above !== folder || names !== ALL));
    const texts = globs
      .filter((glob) => repository.has(glob.folder) && !isCovered(glob))
      .map(({ folder, names }) =>
        [literal(relative(root.directory, folder).replaceAll(sep, "/")), names].filter(Boolean).join("/"),
      );
    return [...new Set(texts)].sort(compareText);
  }

  private globsOf(input: Input): Glob[] {
    const { files, tops } = this.shared.repository;
    if (input.kind === "module-folder") return this.exists(input.path) ? [{ folder: input.path, names: ALL }] : [];
    if (input.kind === "path") {
      if (files.kind(input.path) === "directory" && files.realPath(input.path) === input.path) return [];
      if (this.exists(input.path)) return [{ folder: dirname(input.path), names: literal(basename(input.path)) }];
      return input.isCertain ? [this.nearest(dirname(input.path), endingOf(input.path), false)] : [];
    }
    const { base, rest } = input.pattern;
    const ending = rest === undefined ? "" : endingOf(rest);
    if (base === undefined) return tops.map((folder) => ({ folder, names: ALL + ending }));
    if (rest === undefined && !this.exists(base)) return [];
    const inner = tops.filter((top) => isWithin(top, base));
    return (inner.length > 0 ? inner : [base]).map((folder) => this.nearest(folder, ending, isDeep(input.pattern)));
  }

  /** The files with an ending in a folder or, if there is no such folder yet, below the nearest one above it. */
  private nearest(wanted: string, ending: string, isBelow: boolean): Glob {
    const folder = [...upwards(wanted)].find((path) => this.exists(path)) ?? wanted;
    return { folder, names: (isBelow || folder !== wanted ? ALL : "*") + ending };
  }

  private exists(path: string): boolean {
    const { files } = this.shared.repository;
    const folder = files.list(dirname(path));
    return !(folder instanceof FileProblem) && folder.some(({ name }) => childPath(dirname(path), name) === path);
  }
}

interface Glob {
  readonly folder: string;
  readonly names: string;
}

const ALL = "**/*";

function endingOf(path: string): string {
  return /^\.[a-z]{1,6}$/.test(extname(path)) ? extname(path) : "";
}

function literal(text: string): string {
  return text.replace(/[*?[\]\\]/g, "\\$&");
}
