import { dirname, posix } from "node:path";
import { expand as expandBraces } from "brace-expansion";
import * as yaml from "js-yaml";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { type Deployment, selectedDeployments } from "../../load/deployments/index.js";
import { STACK_FILE, STACK_FOLDER } from "../../load/files/folder-kinds.js";
import { repositoryOf } from "../../load/repository/index.js";
import type { Root } from "../../load/root.js";
import { groupBy } from "../../util/collections.js";
import { displayPath, upwards } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import { ReadGlobs } from "../../workspace/affected/read-globs.js";
import { RootOrder } from "../../workspace/order/root-order.js";
import type { Workspace } from "../../workspace/workspace.js";

/** The text of an `atlantis.yaml`. */
export interface AtlantisFile {
  readonly text: string;
  /** A warning for each root or workspace that had to be left out. */
  readonly diagnostics: readonly Diagnostic[];
}

const HEADER = "# Written by: tftree roots --format atlantis\n";
const UNITS_NOTE = "# Terragrunt units need a workflow that runs terragrunt. Set one in the server's repos.yaml.\n";
const STACKS_NOTE =
  "# The units of a Terragrunt stack are one project, whose workflow must run: terragrunt stack run\n";
const FILES_NOTE = '# Some projects need a workflow that passes -var-file. "tftree roots --json" lists their files.\n';
/** Atlantis reads these in `dir` as a glob, and then allows no `name`. */
const GLOB_CHARACTERS = /[*?[\\]/g;
const REFUSED_WORKSPACE = /^$|^[-~]|\.\.|[/\\$\s\p{Cc}]/u;

/**
 * Atlantis drops a project whose folder is not in the checkout. So a unit that a Terragrunt stack generates is planned
 * from that stack's folder.
 */
function projectFolder({ files, directory, kind }: Root): string {
  const repository = repositoryOf(files, directory);
  const isMissing = (folder: string): boolean =>
    files.kind(folder) !== "directory" || folder.includes(STACK_FOLDER) || repository.ignores(folder, true);
  let folder = directory;
  while (kind === "unit" && dirname(folder) !== folder && isMissing(folder)) folder = dirname(folder);
  if (folder === directory) return directory;
  return [...upwards(folder)].find((above) => files.namesIn(above).includes(STACK_FILE)) ?? directory;
}

/** Atlantis's paths start at the top of the repository. */
function dirOf(root: Root): string {
  const { isGit, top } = repositoryOf(root.files, root.directory);
  return displayPath(projectFolder(root), isGit ? top : root.project.directory || undefined);
}

/** The order of the projects' folders. */
function orderOf(byFolder: ReadonlyMap<string, readonly Root[]>, order: RootOrder): RootOrder {
  const folders = new Map(
    [...byFolder].flatMap(([folder, roots]) => roots.map(({ directory }) => [directory, folder] as const)),
  );
  const entries = Array.from(byFolder, ([folder, roots]) => {
    const all = roots.flatMap(({ directory }) => order.after(directory));
    const after = all.map(({ directory, range }) => ({ directory: folders.get(directory) ?? directory, range }));
    return [
      folder,
      { after: after.filter(({ directory }) => directory !== folder), diagnostics: [], complete: true },
    ] as const;
  });
  return new RootOrder(new Map(entries));
}

function whyUnfit(root: Root): string | undefined {
  if (root.kind === "stack") return "Only HCP Terraform plans a Stack.";
  return dirOf(root).includes("..") ? 'Atlantis refuses a path with ".." in it.' : undefined;
}

function whyUnfitDeployment({ name, workspace }: Deployment, mayHaveName: boolean): string | undefined {
  if (workspace !== undefined) return REFUSED_WORKSPACE.test(workspace) ? "Atlantis refuses its name." : undefined;
  return name === undefined || mayHaveName ? undefined : "Atlantis allows no name for a project in such a folder.";
}

function leftOut(what: string, reason: string): Diagnostic {
  return diagnostic("not-for-atlantis", undefined, `${what} is left out. ${reason}`);
}

/** Atlantis's patterns have no braces, so a choice becomes several patterns. */
function exclusionsOf({ directory, ignores }: Root): string[] {
  return ignores.flatMap(({ directory: start, patterns }) => {
    const expanded = patterns.filter((pattern) => !pattern.startsWith("!")).flatMap((pattern) => expandBraces(pattern));
    return expanded.map((pattern) => `!${posix.join(displayPath(start, directory), pattern)}`);
  });
}

/** Gives each project a name of its own, in the characters that Atlantis allows. */
class ProjectNames {
  private readonly counts = new Map<string, number>();

  next(dir: string, deployment: string | undefined): string {
    const parts = [dir === "." ? "root" : dir, ...(deployment === undefined ? [] : [deployment])];
    const name = parts.join("-").replace(/[^\w./-]/g, "_");
    // Atlantis writes a slash as a dash in the name of a plan file.
    const key = name.replaceAll("/", "-");
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    return count === 1 ? name : `${name}~${count}`;
  }
}

/** A project for each deployment, planned when a file that it reads changes, and in a valid order. */
export function formatAtlantis(workspace: Workspace): AtlantisFile {
  const diagnostics: Diagnostic[] = [];
  const roots = workspace.roots().filter((root) => {
    const reason = whyUnfit(root);
    if (reason) diagnostics.push(leftOut(displayPath(root.directory), reason));
    return !reason;
  });
  const globs = new ReadGlobs(workspace);
  const names = new ProjectNames();
  const byFolder = groupBy(roots, projectFolder);
  const order = orderOf(byFolder, workspace.order());
  /** The globs of all its units, without their exclusions: a file that one unit ignores, another may read. */
  const readByStack = (folder: string, units: readonly Root[]): string[] => {
    const all = units.flatMap((unit) =>
      selectedDeployments(unit)
        .flatMap((deployment) => globs.of(unit, deployment))
        .flatMap((glob) => (glob.startsWith("!") ? [] : posix.join(displayPath(unit.directory, folder), glob))),
    );
    return [...new Set(all)].sort();
  };
  const projects = [...byFolder].flatMap(([folder, members]) => {
    const root = members[0] as Root;
    const path = dirOf(root);
    const dir = path.replace(GLOB_CHARACTERS, "\\$&");
    return selectedDeployments(root).flatMap((deployment) => {
      const { name } = deployment;
      const refusal = whyUnfitDeployment(deployment, dir === path);
      if (refusal) {
        diagnostics.push(
          leftOut(`The ${deployment.workspace ? "workspace" : "deployment"} ${quote(name ?? "")} of ${path}`, refusal),
        );
        return [];
      }
      const isStack = members.some(({ directory }) => directory !== folder);
      const whenModified = isStack
        ? readByStack(folder, members)
        : [...globs.of(root, deployment), ...exclusionsOf(root)];
      return {
        name: dir === path ? names.next(dir, name) : undefined,
        dir,
        workspace: deployment.workspace,
        // With none, the server's default applies, which is right only if the repository says nothing either.
        terraform_distribution: root.engineEvidence.kind === "default" && !root.engineVersion ? undefined : root.engine,
        terraform_version: root.engineVersion && `v${root.engineVersion}`,
        execution_order_group: order.stageOf(folder),
        autoplan: { enabled: true, when_modified: whenModified },
      };
    });
  });
  // This also quotes words such as `on` and `no`, which Go's YAML reader takes for booleans.
  const body = yaml.dump({ version: 3, projects }, { lineWidth: -1, noRefs: true, quotingType: '"' });
  const hasUnits = roots.some(({ kind }) => kind === "unit");
  const hasFiles = roots.some((root) => selectedDeployments(root).some(({ inputs }) => inputs.length > 0));
  const hasStacks = roots.some(({ directory }) => !byFolder.has(directory));
  const notes = [hasUnits && UNITS_NOTE, hasStacks && STACKS_NOTE, hasFiles && FILES_NOTE].filter(Boolean);
  return { text: [HEADER, ...notes, body].join(""), diagnostics };
}
