import { dirname, resolve } from "node:path";
import type { EngineName } from "../../addresses/host.js";
import { type Diagnostic, diagnostic, hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { type Range, Source } from "../../diagnostics/source.js";
import { sortedBy } from "../../util/order.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { failureDiagnostic, InstallError } from "../failure.js";
import { forEachRoot, withRun } from "./each-root.js";
import { ModulesFolder } from "./modules-folder.js";
import type { RootOptions } from "./options.js";
import { describeModule, type RemoteModule, statusOf } from "./remote-module.js";
import { type Resolution, type Run, resolveTree, type Step } from "./resolve.js";

/** How often a root is worked out again because another run has installed into it meanwhile. */
const MOST_TRIES = 10;

/** How to install. */
export interface InstallOptions extends RootOptions {
  /** Take the newest release that fits, and fetch other sources again. */
  readonly upgrade?: boolean | undefined;
}

/** What installing did for one root. */
export interface InstalledRoot {
  readonly directory: string;
  readonly engine: EngineName;
  /** Those that are now installed, by address. */
  readonly modules: readonly (RemoteModule & { readonly directory: string })[];
  /** What went wrong in installing, and the errors of the configuration. */
  readonly diagnostics: readonly Diagnostic[];
  readonly valid: boolean;
  /** Every call was followed to its end. */
  readonly complete: boolean;
}

/** The tree was read from the cache, but people look for its files in `.terraform`. */
function relocated(item: Diagnostic, steps: readonly Step[], folder: ModulesFolder): Diagnostic {
  const move = (range: Range): Range => {
    const { filename, text, confidential } = range.source;
    const step = steps.find(({ home }) => home?.package?.entries && isWithin(filename, home.directory));
    return step
      ? { ...range, source: new Source(folder.installedPath(step, filename), text, { confidential }) }
      : range;
  };
  const related = item.related.map((other) => ({ ...other, range: move(other.range) }));
  return { ...item, range: item.range && move(item.range), related };
}

function takenFolder({ request }: Step, folder: ModulesFolder): Diagnostic[] {
  const name = folder.folderOf(request.key);
  if (name === request.key) return [];
  const detail = `No installer is known to have made ${displayPath(resolve(folder.path, request.key))}, so it is left alone. The module is in ${name} beside it.`;
  return [diagnostic("module-folder-taken", request.call.range, detail)];
}

function commonFolder(a: string, b: string): string {
  return isWithin(b, a) || dirname(a) === a ? a : commonFolder(dirname(a), b);
}

class Installer {
  /** The root that installs into each folder. */
  private readonly owners = new Map<string, string>();

  /** A folder that holds all that has changed. */
  written: string | undefined;

  constructor(
    private readonly run: Run,
    private readonly options: InstallOptions,
  ) {}

  async install(root: string): Promise<InstalledRoot> {
    const { loader } = this.run;
    const { upgrade, signal } = this.options;
    const folder = new ModulesFolder(root, loader.env);
    const owner = this.owners.get(folder.path) ?? root;
    this.owners.set(folder.path, owner);
    for (let tries = 1; ; tries++) {
      const manifest = folder.readManifest();
      const resolution = await resolveTree(this.run, root, { manifest, upgrade });
      signal?.throwIfAborted();
      const steps = [...resolution.steps.values()];
      // Records of local calls alone are of no use in a tree that the engine cannot load.
      const isFutile = !resolution.root.complete && steps.every(({ request }) => request.source.kind === "local");
      if (isFutile || steps.every(({ kept }) => kept)) return this.summarise(resolution, folder);
      try {
        if (owner !== root) {
          const detail = `TF_DATA_DIR makes this root share its modules with ${displayPath(owner)}. Give it a relative path, or install one root at a time.`;
          throw new InstallError("install-failed", detail);
        }
        this.written = commonFolder(this.written ?? folder.path, folder.path);
        const done = await folder.install(steps, manifest);
        if (done) return this.summarise(resolution, folder);
        loader.invalidate(folder.path);
        if (tries >= MOST_TRIES) throw new InstallError("install-failed", "Other runs keep changing modules.json.");
      } catch (thrown) {
        return this.summarise(resolution, folder, failureDiagnostic(thrown, undefined));
      }
    }
  }

  private summarise({ root, steps, warnings }: Resolution, folder: ModulesFolder, failure?: Diagnostic): InstalledRoot {
    const remote = [...steps.values()].filter(
      ({ request, kept }) => request.source.kind !== "local" && (kept || !failure),
    );
    const modules = remote.map((step) => ({
      ...describeModule(step.request, step.version, statusOf(step.home?.package)),
      directory: folder.installedPath(step, step.directory),
    }));
    const found = [
      ...root.diagnostics.filter(({ severity, code }) => severity === "error" || code === "unevaluated-function"),
      ...warnings,
      ...(failure ? [failure] : remote.flatMap((step) => takenFolder(step, folder))),
    ];
    const diagnostics = tidyDiagnostics([
      ...found.map((item) => relocated(item, remote, folder)),
      ...this.run.packages.clients.diagnostics,
    ]);
    return {
      directory: root.directory,
      engine: root.engine,
      modules: sortedBy(modules, ({ address }) => address),
      diagnostics,
      valid: !hasErrors(diagnostics),
      complete: root.complete && !failure,
    };
  }
}

/** Installs the remote modules of each root where the engines do. Failures are diagnostics; only a cancellation throws. */
export function installModules(directories: readonly string[], options: InstallOptions = {}): Promise<InstalledRoot[]> {
  return withRun(options, async (run) => {
    const installer = new Installer(run, options);
    try {
      return await forEachRoot(run, directories, (root) => installer.install(root));
    } finally {
      // Once, since each call looks at all that the loader holds.
      if (installer.written) run.loader.invalidate(installer.written);
    }
  });
}
