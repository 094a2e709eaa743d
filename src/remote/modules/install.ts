import { resolve } from "node:path";
import { type Diagnostic, diagnostic, hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { type Range, Source } from "../../diagnostics/source.js";
import { type RootsOrPaths, rootsOf } from "../../load/loader.js";
import { currentManifest } from "../../load/modules/manifest.js";
import { identityOf, type Root, type RootIdentity } from "../../load/root.js";
import { sortedBy } from "../../util/collections.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { failureDiagnostic, InstallError } from "../failure.js";
import { requireDisk } from "../machine.js";
import { withEnvironment } from "../registry/options.js";
import { sideBySide } from "../side-by-side.js";
import { describeModule, type RemoteModule, type RemoteRootOptions, statusOf } from "./downloads.js";
import { ModulesFolder } from "./modules-folder.js";
import { Packages } from "./packages.js";
import { type RemoteStep, type Resolution, resolveRoot } from "./resolve.js";

/** How often a root is worked out again because another run has installed into it meanwhile. */
const MAX_TRIES = 10;

/** How to install. */
export interface InstallOptions extends RemoteRootOptions {
  /** Take the newest release that fits, and fetch other sources again. */
  readonly upgrade?: boolean | undefined;
}

/** A remote module in a root's `.terraform/modules`. */
export interface InstalledModule extends RemoteModule {
  readonly directory: string;
}

/** What installing did for one root. */
export interface InstalledRoot extends RootIdentity {
  /** Those that are now installed, by address. */
  readonly modules: readonly InstalledModule[];
  /** What went wrong in installing, and the errors of the configuration. */
  readonly diagnostics: readonly Diagnostic[];
  readonly valid: boolean;
  /** Every call was followed to its end. */
  readonly complete: boolean;
}

/** The tree was read from the cache, but people look for its files in `.terraform`. */
function relocated(item: Diagnostic, steps: readonly RemoteStep[], folder: ModulesFolder): Diagnostic {
  const move = (range: Range): Range => {
    const { filename, text, confidential } = range.source;
    const step = steps.find(({ enclosing }) => enclosing?.fetched?.entries && isWithin(filename, enclosing.directory));
    return step
      ? { ...range, source: new Source(folder.installedPath(step, filename), text, { confidential }) }
      : range;
  };
  const related = item.related.map((other) => ({ ...other, range: move(other.range) }));
  return { ...item, range: item.range && move(item.range), related };
}

function takenFolder({ key, request }: RemoteStep, folder: ModulesFolder): Diagnostic[] {
  if (!folder.wasTaken(key)) return [];
  const detail = `No installer is known to have made ${displayPath(resolve(folder.path, key))}, so it is left alone. The module is in ${folder.folderOf(key)} beside it.`;
  return [diagnostic("module-folder-taken", request.range, detail)];
}

/** A manifest with only local calls is written just for a whole, plain root: Terragrunt runs the engine elsewhere. */
function isWorthWriting({ root, steps, remoteSteps }: Resolution): boolean {
  const isUseful = remoteSteps.length > 0 || (root.complete && root.kind === "folder");
  return isUseful && steps.some(({ kept }) => !kept);
}

class ModuleInstaller {
  /** The root that installs into each folder. */
  private readonly owners = new Map<string, string>();

  constructor(
    private readonly packages: Packages,
    private readonly options: InstallOptions,
  ) {}

  async install(root: Root): Promise<InstalledRoot> {
    const { upgrade, signal } = this.options;
    const folder = new ModulesFolder(root);
    const owner = this.owners.get(folder.path) ?? root.directory;
    this.owners.set(folder.path, owner);
    for (let tries = 1; ; tries++) {
      const manifest = currentManifest(root);
      const resolution = await resolveRoot(this.packages, root, { manifest, upgrade });
      signal?.throwIfAborted();
      if (!isWorthWriting(resolution)) return this.summarise(resolution, folder);
      try {
        requireDisk(root);
        if (owner !== root.directory) {
          const detail = `TF_DATA_DIR makes this root share its modules with ${displayPath(owner)}. Give it a relative path, or install one root at a time.`;
          throw new InstallError("install-failed", detail);
        }
        const done = folder.install(resolution.steps, manifest);
        if (done) return this.summarise(resolution, folder);
        if (tries >= MAX_TRIES) throw new InstallError("install-failed", "Other runs keep changing modules.json.");
      } catch (thrown) {
        return this.summarise(resolution, folder, failureDiagnostic(thrown, undefined));
      } finally {
        root.loader.invalidate(folder.path);
      }
    }
  }

  private summarise(resolution: Resolution, folder: ModulesFolder, failure?: Diagnostic): InstalledRoot {
    const { root, remoteSteps, warnings } = resolution;
    const installed = remoteSteps.filter(({ kept }) => kept || !failure);
    const modules = installed.map((step) => ({
      ...describeModule(step.request, step.version, statusOf(step.enclosing?.fetched)),
      directory: folder.installedPath(step, step.directory),
    }));
    const found = [
      ...root.diagnostics.filter(({ severity, code }) => severity === "error" || code === "unevaluated-function"),
      ...warnings,
      ...(failure ? [failure] : installed.flatMap((step) => takenFolder(step, folder))),
    ];
    const diagnostics = tidyDiagnostics([
      ...found.map((item) => relocated(item, installed, folder)),
      ...this.packages.clients.diagnostics,
    ]);
    return {
      ...identityOf(root),
      modules: sortedBy(modules, ({ address }) => address),
      diagnostics,
      valid: !hasErrors(diagnostics),
      complete: root.complete && !failure,
    };
  }
}

/**
 * Installs the remote modules of each root where the engines do. Failures are diagnostics; only a cancellation rejects.
 *
 * @example
 * await installModules("infra/prod");
 */
export async function installModules(roots: RootsOrPaths, options: InstallOptions = {}): Promise<InstalledRoot[]> {
  const packages = new Packages(withEnvironment(options));
  const installer = new ModuleInstaller(packages, options);
  try {
    return await sideBySide(rootsOf(roots, options), (root) => installer.install(root));
  } finally {
    packages.close();
  }
}
