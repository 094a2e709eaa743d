import { posix } from "node:path";
import { expand as expandBraces } from "brace-expansion";
import * as yaml from "js-yaml";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { DEFAULT_ENGINE } from "../engines/engines.js";
import { type Deployment, selectedDeployments } from "../load/deployments/index.js";
import { enclosingRepository } from "../load/repository.js";
import type { Root } from "../load/root.js";
import { displayPath } from "../util/paths.js";
import { quote } from "../util/wording.js";
import { ReadGlobs } from "../workspace/affected/read-globs.js";
import type { Workspace } from "../workspace/workspace.js";

/** The text of an `atlantis.yaml`. */
export interface AtlantisFile {
  readonly text: string;
  /** A warning for each root or workspace that had to be left out. */
  readonly diagnostics: readonly Diagnostic[];
}

const HEADER = "# Written by: tftree roots --format atlantis\n";
const UNITS_NOTE = "# Terragrunt units need a workflow that runs terragrunt. Set one in the server's repos.yaml.\n";
const FILES_NOTE = '# Some projects need a workflow that passes -var-file. "tftree roots --json" lists their files.\n';
/** Atlantis reads these in `dir` as a glob, and then allows no `name`. */
const GLOB_CHARACTERS = /[*?[\\]/g;
const REFUSED_WORKSPACE = /^$|^[-~]|\.\.|[/\\$\s\p{Cc}]/u;

/** Atlantis's paths start at the top of the repository. */
function dirOf({ files, directory, project }: Root): string {
  return displayPath(directory, enclosingRepository(files, directory) ?? (project.directory || undefined));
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
class Names {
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
  const order = workspace.order();
  const roots = workspace.roots().filter((root) => {
    const reason = whyUnfit(root);
    if (reason) diagnostics.push(leftOut(displayPath(root.directory), reason));
    return !reason;
  });
  const globs = new ReadGlobs(workspace);
  const names = new Names();
  const projects = roots.flatMap((root) => {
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
      const whenModified = [...globs.of(root, deployment), ...exclusionsOf(root)];
      return {
        name: dir === path ? names.next(dir, name) : undefined,
        dir,
        workspace: deployment.workspace,
        terraform_distribution: root.engine === DEFAULT_ENGINE ? undefined : root.engine,
        terraform_version: root.engineVersion && `v${root.engineVersion}`,
        execution_order_group: order.stageOf(root.directory),
        autoplan: { enabled: true, when_modified: whenModified },
      };
    });
  });
  // This also quotes words such as `on` and `no`, which Go's YAML reader takes for booleans.
  const body = yaml.dump({ version: 3, projects }, { lineWidth: -1, noRefs: true, quotingType: '"' });
  const hasUnits = roots.some(({ kind }) => kind === "unit");
  const hasFiles = roots.some((root) => selectedDeployments(root).some(({ inputs }) => inputs.length > 0));
  return { text: HEADER + (hasUnits ? UNITS_NOTE : "") + (hasFiles ? FILES_NOTE : "") + body, diagnostics };
}
