import type { RegistrySource, RemoteSource } from "../../addresses/module-source.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Config } from "../../config/config.js";
import { type Range, type Source, writtenRange } from "../../diagnostics/source.js";
import { ENGINE_NAMES, ENGINES } from "../../engines/engines.js";
import type { Files } from "../../load/files.js";
import type { LoadedRoot } from "../../load/root.js";
import { outermostRemote } from "../../requirements/remote-calls.js";
import { isWithin } from "../../util/paths.js";
import type { Constraints } from "../../versions/constraints.js";

/** A `module` block with a remote source, or the remote source of a Terragrunt unit. */
export interface RemoteCall {
  /** `module.net`, or `source` for a unit's own. */
  readonly address: string;
  /** The same for all roots and modules that reach this text. */
  readonly place: string;
  /** The module that it leads to. */
  readonly node: Config;
  readonly block: ModuleCall | undefined;
  readonly source: RegistrySource | RemoteSource;
  /** The module's folder in the package, if `source` leaves it out. */
  readonly subdirectory: string;
  /** Only a registry module has these. */
  readonly version: string | undefined;
  readonly constraints: Constraints | undefined;
  readonly sourceRange: Range;
}

/** The same for one place of one file, by whatever link it is reached. */
export function placeOf(range: Range, files: Files): string {
  const { source, start } = writtenRange(range);
  return `${files.physicalPath(source.filename)}:${start}`;
}

/** Whether a file came in a package. */
export function isDownloaded({ dataDirectory, loader }: LoadedRoot, { filename, pieces }: Source): boolean {
  return !pieces && (isWithin(filename, dataDirectory) || Boolean(loader.options.remoteModules?.holds(filename)));
}

/** A short name for a module, whatever its release. `source` is normalised, and has its secrets masked. */
export function moduleName(source: string): string {
  const host =
    ENGINE_NAMES.map((name) => `${ENGINES[name].defaultHost}/`).find((prefix) => source.startsWith(prefix)) ?? "";
  return source.slice(host.length).replace(/^git::(?:https:\/\/)?|\.git(?=$|\?|\/\/)|\?.*/g, "");
}

/** The remote calls of one tree. */
export class RemoteCalls {
  private readonly byAddress = new Map<string, RemoteCall>();

  constructor(private readonly root: LoadedRoot) {
    const own = root.workingFolder.source;
    if (own) {
      const { address, source, versionConstraints: constraints, sourceRange } = own.request;
      const { subdirectory, version } = own;
      this.add({
        address,
        node: root.config,
        block: undefined,
        source,
        subdirectory,
        version,
        constraints,
        sourceRange,
      });
    }
    for (const node of root.config.withTests()) {
      const { address, call: block, source, version, versionConstraints: constraints } = node;
      if (!block?.source || !source || source.kind === "local") continue;
      this.add({
        address,
        node,
        block,
        source,
        subdirectory: "",
        version,
        constraints,
        sourceRange: block.source.expression,
      });
    }
  }

  /** In tree order, with those inside remote modules. */
  get all(): RemoteCall[] {
    return [...this.byAddress.values()];
  }

  at(address: string): RemoteCall | undefined {
    return this.byAddress.get(address);
  }

  /** The user's own call through which a file of a module came, if it came through one. */
  through(node: Config, file: Source): RemoteCall | undefined {
    const outermost = outermostRemote(node);
    const own = this.root.workingFolder.source && this.at(this.root.workingFolder.source.request.address);
    if (own && isDownloaded(this.root, outermost?.call?.source?.source ?? file)) return own;
    return outermost && this.at(outermost.address);
  }

  private add(call: Omit<RemoteCall, "place">): void {
    const place = `${placeOf(call.sourceRange, this.root.files)} ${call.source.normalized} ${call.constraints?.text}`;
    this.byAddress.set(call.address, { ...call, place });
  }
}
