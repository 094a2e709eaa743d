// Some files reach a root although nothing in it names them: they are passed on a command line, or looked for upwards.
import { basename, dirname } from "node:path";
import type { Module } from "../../config/module.js";
import { isBackendFile, mayBeBackendFile, namesakesOf, suitsBackend } from "../../load/deployments/backend-files.js";
import type { Deployment } from "../../load/deployments/index.js";
import { readTfvars } from "../../load/deployments/variable-file.js";
import { nearestRelease, versionFileScope } from "../../load/engine/version-files.js";
import { FileProblem, type Files } from "../../load/files/files.js";
import type { Loader } from "../../load/loader.js";
import { PROJECT_FILE_NAME } from "../../load/project/project.js";
import type { DeclaredDeployment, Root } from "../../load/root.js";
import { addToGroup } from "../../util/collections.js";
import { isWithin, upwards } from "../../util/paths.js";
import { type Inputs, via } from "./inputs.js";
import type { SharedFacts } from "./shared-facts.js";

const TERRAGRUNT_VERSION_FILE = ".terragrunt-version";

/** What one side of a change has in a file. Undefined if it may have set anything. */
type NamesInFile = readonly string[] | undefined;

/** The backend, version and project files among some paths, and the roots that each could apply to. */
export class LooseFiles {
  private readonly backendFiles: { file: string; sides: readonly NamesInFile[]; below: string | undefined }[] = [];
  /** By the folder that they apply to, with all below it. */
  private readonly byFolder = new Map<string, string[]>();
  private readonly sides: readonly Files[];

  /** `before` sees the files as they were before the change, if that is known. */
  constructor(
    private readonly shared: SharedFacts,
    paths: Iterable<string>,
    private readonly before?: Loader,
  ) {
    this.sides = [shared.repository.files, ...(before ? [before.files] : [])];
    for (const path of paths) {
      const name = basename(path);
      const scope = name === PROJECT_FILE_NAME ? dirname(path) : versionFileScope(path);
      if (scope !== undefined && this.mayMatter(path)) addToGroup(this.byFolder, scope, path);
      if (mayBeBackendFile(path)) this.noteBackendFile(path);
    }
  }

  addTo(inputs: Inputs, root: Root, module: Module): void {
    const { directory } = root;
    const reaches = ({ below }: { below: string | undefined }): boolean => isWithin(directory, below ?? directory);
    const { backend } = module;
    const suits = (file: string, sides: readonly NamesInFile[]): boolean =>
      backend !== undefined && sides.some((side) => suitsBackend(file, side, backend.type));
    const settings = this.backendFiles
      .filter((item) => reaches(item) && suits(item.file, item.sides))
      .map(({ file }) => file);
    for (const folder of this.byFolder.size > 0 ? upwards(directory) : []) {
      settings.push(...(this.byFolder.get(folder) ?? []).filter((file) => this.applies(file, folder, root)));
    }
    for (const file of settings) inputs.path(file, via(undefined, directory, "takes-settings-from"));
  }

  /** The deployments that a change to one of these files is for. Undefined if nothing narrows them. */
  deploymentsFor(file: string, root: Root): readonly Deployment[] | undefined {
    if (basename(file) === PROJECT_FILE_NAME && this.before) {
      const old = this.before.root(root.directory);
      const same = new Set(old.declared.map((declared) => settingsOf(old, declared)));
      const changed = root.declared.filter((declared) => !same.has(settingsOf(root, declared))).map(({ name }) => name);
      return changed.includes(undefined) ? undefined : root.deployments().filter(({ name }) => changed.includes(name));
    }
    if (!this.backendFiles.some((item) => item.file === file)) return undefined;
    return root.deployments().length > 1 ? namesakesOf(file, root) : undefined;
  }

  /** The names that a file sets on each side where it exists. */
  private namesIn(path: string): NamesInFile[] {
    const having = this.sides.filter((files) => !(files.kind(path) instanceof FileProblem));
    return having.length > 0 ? having.map((files) => readTfvars(files, path).names) : [undefined];
  }

  private noteBackendFile(file: string): void {
    const sides = this.namesIn(file).filter((names) => isBackendFile(file, names));
    const holder = this.shared.repository.moduleAround(file);
    const below = holder && !this.shared.isLibrary(holder) ? holder : undefined;
    if (sides.length > 0) this.backendFiles.push({ file, sides, below });
  }

  /** A file that is shared with other tools matters only for its lines on the engines and Terragrunt. */
  private mayMatter(path: string): boolean {
    if (!/(?<!\.tfswitch)\.(?:toml|lock|tool-versions)$/.test(path)) return true;
    const texts = this.sides
      .map((files) => files.source(path, true))
      .map((source) => (source instanceof FileProblem ? undefined : source.text));
    // In TOML, a tool's version may stand on the line after its name.
    const [now, then] = texts.map(
      (text) => text?.match(/^.*(?:terraform|tofu|terragrunt|TF_)(?:.*\]\s*\n[^[]*|.*)/gm)?.join("\n") ?? "",
    );
    return then === undefined ? texts[0] === undefined || now !== "" : now !== then;
  }

  private applies(file: string, folder: string, root: Root): boolean {
    const name = basename(file);
    if (name === TERRAGRUNT_VERSION_FILE) return root.kind === "unit";
    if (name === PROJECT_FILE_NAME) {
      return this.before
        ? allSettingsOf(root) !== allSettingsOf(this.before.root(root.directory))
        : isWithin(folder, root.project.directory || folder);
    }
    const nearest = nearestRelease(root.files, root.directory, root.engine);
    return isWithin(folder, (nearest && versionFileScope(nearest.file)) ?? folder);
  }
}

/** What the project file decides of one plan. */
function settingsOf({ engine, engineVersion }: Root, { name, workspace, variableFiles }: DeclaredDeployment): string {
  return JSON.stringify([engine, engineVersion, name, workspace, variableFiles.map(({ file }) => file)]);
}

function allSettingsOf(root: Root): string {
  return root.declared.map((declared) => settingsOf(root, declared)).join();
}
