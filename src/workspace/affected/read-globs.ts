import { basename, dirname, extname, relative } from "node:path";
import type { Deployment } from "../../load/deployments/index.js";
import type { Root } from "../../load/root.js";
import { addToGroup, compareText } from "../../util/collections.js";
import { isWithin, upwards, withSlashes } from "../../util/paths.js";
import { knownEnd } from "../guesses/texts.js";
import type { Workspace } from "../workspace.js";
import { README } from "./change-set.js";
import type { Input } from "./inputs.js";
import { LooseFiles } from "./loose-files.js";
import { isDeep } from "./path-pattern.js";
import { addDeclaredInputs, RootTree } from "./root-tree.js";
import { SharedFacts } from "./shared-facts.js";
import { addValueReads } from "./value-reads.js";

const ALL = "**/*";

interface Glob {
  readonly folder: string;
  readonly names: string;
  /** True if it stands only for the files that are kept with a module. */
  readonly isModule?: boolean;
}

/**
 * Says what each root reads as globs, for tools that cannot run `affected`. They spell out only names that the repository
 * has, since a secret may have gone into any other.
 */
export class ReadGlobs {
  private readonly shared: SharedFacts;
  private readonly loose: LooseFiles;

  constructor(workspace: Workspace) {
    this.shared = new SharedFacts(workspace);
    const { repository } = this.shared;
    this.loose = new LooseFiles(this.shared, repository.listing.files);
  }

  /** Relative to the root's folder. Those that start with `!` come last, and take a file or a folder out again. */
  of(root: Root, deployment: Deployment): string[] {
    const { repository } = this.shared;
    const given = new Set([...deployment.inputs.map(({ file }) => file), ...deployment.strayFiles]);
    const ofOthers = root
      .deployments()
      .flatMap(({ inputs }) => inputs.map(({ file }) => file).filter((file) => !given.has(file)));
    const globs = this.globsOf(root, deployment, given, new Set(ofOthers)).filter(({ folder }) =>
      repository.has(folder),
    );
    const whole = new Set(globs.filter(({ names }) => names === ALL).map(({ folder }) => folder));
    const isCovered = ({ folder, names }: Glob): boolean =>
      [...upwards(folder)].some((above) => whole.has(above) && (above !== folder || names !== ALL));
    const fromRoot = (path: string): string => literal(withSlashes(relative(root.directory, path)));
    const taken = globs
      .filter((glob) => !isCovered(glob))
      .map(({ folder, names }) => (folder === root.directory ? names : `${fromRoot(folder)}/${names}`));
    const left = this.unread(
      globs,
      ofOthers.filter((file) => isWithin(file, root.directory)),
    ).map((path) => `!${fromRoot(path)}`);
    return [taken, left].flatMap((texts) => [...new Set(texts)].sort(compareText));
  }

  private globsOf(
    root: Root,
    deployment: Deployment,
    given: ReadonlySet<string>,
    ofOthers: ReadonlySet<string>,
  ): Glob[] {
    const { repository } = this.shared;
    const tree = new RootTree(root, this.shared, undefined, root.deployments().length > 1 ? deployment : undefined);
    addDeclaredInputs(tree);
    for (const file of given) tree.inputs.path(file, undefined);
    for (const { module } of tree.tops) this.loose.addTo(tree.inputs, root, module);
    // Any word may name a link or a module below the root, so there is no prefilter for those.
    const hasMore = tree.starts.some((start) => repository.keptIn(start).links.length + this.apartIn(start).length > 0);
    addValueReads(tree, hasMore ? undefined : this.shared.anyWayOut);
    if (tree.inputs.gaps.length > 0) return repository.tops.map((folder) => ({ folder, names: ALL }));
    const isOthers = (input: Input): boolean =>
      input.kind === "path" && input.chain?.step.relation === "takes-variables-from" && ofOthers.has(input.path);
    return tree.inputs.found.flatMap((input) => (isOthers(input) ? [] : this.globsFor(input)));
  }

  private globsFor(input: Input): Glob[] {
    const { files, tops } = this.shared.repository;
    if (input.kind === "module-folder") {
      return this.exists(input.path) ? [{ folder: input.path, names: ALL, isModule: true }] : [];
    }
    if (input.kind === "path") {
      if (files.kind(input.path) === "directory" && files.realPath(input.path) === input.path) return [];
      if (this.exists(input.path)) return [{ folder: dirname(input.path), names: literal(basename(input.path)) }];
      return input.isCertain ? [this.nearest(dirname(input.path), endingOf(input.path), false)] : [];
    }
    const { base, rest } = input.pattern;
    const ending = rest === undefined ? "" : endingOf(`_${knownEnd(rest)}`);
    if (base === undefined) return tops.map((folder) => ({ folder, names: ALL + ending }));
    if (rest === undefined && !this.exists(base)) return [];
    const inner = tops.filter((top) => isWithin(top, base));
    return (inner.length > 0 ? inner : [base]).map((folder) => this.nearest(folder, ending, isDeep(input.pattern)));
  }

  /** What lies in a module's folder and is not kept with it: its README, and the modules below it. */
  private apartIn(folder: string): string[] {
    const { files, skipped } = this.shared.repository.keptIn(folder);
    return [...skipped, ...files.filter((file) => dirname(file) === folder && README.test(basename(file)))];
  }

  /** Those of them, and of the tfvars files of `otherDeployments`, that no other glob has anything to do with. */
  private unread(globs: readonly Glob[], otherDeployments: readonly string[]): string[] {
    const holding = new Set(globs.flatMap(({ folder }) => [...upwards(folder)]));
    const reads = new Map<string, string[]>();
    for (const { folder, names, isModule } of globs) if (!isModule) addToGroup(reads, folder, names);
    const mayFit = (path: string, folder: string, names: string): boolean => {
      if (!README.test(basename(path)) && !otherDeployments.includes(path)) return names.startsWith(ALL);
      const isNear = names.startsWith(ALL) || folder === dirname(path);
      return isNear && basename(path).endsWith(names.slice(names.lastIndexOf("*") + 1));
    };
    const isRead = (path: string): boolean =>
      holding.has(path) ||
      [...upwards(path)].some((folder) => reads.get(folder)?.some((names) => mayFit(path, folder, names)));
    return globs
      .flatMap(({ folder, isModule }) => (isModule ? this.apartIn(folder) : []))
      .concat(otherDeployments)
      .filter((path) => !isRead(path));
  }

  /** The files with an ending in a folder or, if there is no such folder yet, below the nearest one above it. */
  private nearest(wanted: string, ending: string, isBelow: boolean): Glob {
    const folder = [...upwards(wanted)].find((path) => this.exists(path)) ?? wanted;
    return { folder, names: (isBelow || folder !== wanted ? ALL : "*") + ending };
  }

  /** A link that leads nowhere exists too. */
  private exists(path: string): boolean {
    const { repository } = this.shared;
    return repository.kind(path) !== undefined || repository.route(path).links.includes(path);
  }
}

function endingOf(path: string): string {
  return /^\.[a-z]{1,6}$/.test(extname(path)) ? extname(path) : "";
}

function literal(text: string): string {
  return text.replace(/^!|[*?[\]\\]/g, "\\$&");
}
