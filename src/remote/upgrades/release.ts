import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { applyEdits } from "../../hcl/edits/apply.js";
import type { Edit } from "../../hcl/edits/edit.js";
import type { LoadedRoot } from "../../load/root.js";
import { Draft } from "../../workspace/edits/draft.js";
import { writtenEdit } from "../../workspace/edits/written-edit.js";
import { isDownloaded, type RemoteCall, RemoteCalls } from "./calls.js";
import { type Demand, demandsOf } from "./demands.js";
import type { Offer } from "./release-list.js";
import type { Session } from "./session.js";

/** One release of a module, with all that it calls. */
export interface Release {
  /** Undefined if it cannot be read in full. */
  readonly module: Module | undefined;
  /** The calls and resources at and below it, as `blockAddresses` gives them. */
  readonly addresses: ReadonlySet<string>;
  readonly demands: readonly Demand[];
  /** The errors in its files or, if it cannot be read, those that say why. */
  readonly errors: readonly Diagnostic[];
}

const UNREAD: Release = { module: undefined, addresses: new Set(), demands: [], errors: [] };

/** The calls and resources of a tree, from its top and with no keys: `module.subnets.aws_subnet.all` */
export function blockAddresses(top: Config): Set<string> {
  const addresses = [...top].flatMap(({ path, module }) => {
    const above = path.slice(top.path.length).map((name) => `module.${name}`);
    const own = [...module.resources.keys(), ...Array.from(module.calls.keys(), (name) => `module.${name}`)];
    return own.map((name) => [...above, name].join("."));
  });
  return new Set(addresses);
}

/** What a call leads to in a tree. */
function releaseIn(tree: LoadedRoot, address: string): Release {
  const calls = new RemoteCalls(tree);
  const call = calls.at(address);
  if (!call) return UNREAD;
  const nodes = [...call.node];
  const isRead =
    nodes.every(({ status, module }) => status === "loaded" && module.complete) &&
    call.node.module.files.some(({ source }) => isDownloaded(tree, source));
  const files = new Set(
    nodes
      .flatMap(({ module }) => module.files.map(({ source }) => source))
      .filter((source) => isDownloaded(tree, source)),
  );
  const written = call.block?.block ?? call.sourceRange;
  const isAbout = ({ range }: Diagnostic): boolean =>
    range !== undefined &&
    (files.has(range.source) ||
      (!isRead && range.source === written.source && range.start >= written.start && range.end <= written.end));
  return {
    module: isRead ? call.node.module : undefined,
    addresses: blockAddresses(call.node),
    demands: demandsOf(tree, calls).filter(({ through }) => through === call),
    errors: tree.diagnostics.filter((item) => item.severity === "error" && isAbout(item)),
  };
}

async function loadEdited(session: Session, root: LoadedRoot, call: RemoteCall, edit: Edit): Promise<Release> {
  const draft = new Draft(new Map([[root.files.physicalPath(edit.source.filename), applyEdits(edit.source, [edit])]]));
  return releaseIn(await session.loadFresh(draft.open(root)), call.address);
}

/** Loads a release through the first call that asks for it. All other calls of that module get the same answer. */
export async function loadRelease(
  session: Session,
  root: LoadedRoot,
  call: RemoteCall,
  offer: Offer,
): Promise<Release> {
  const edit = writtenEdit(offer.change().edits[0]);
  if ("reason" in edit) return UNREAD;
  const module = call.source.normalized.replace(/(?<=[?&]ref=)[^&]*/, "");
  const key = [root.engine, root.engineVersion, module, call.subdirectory, call.block === undefined, offer.name];
  return session.releases(key.join("\0"), () => loadEdited(session, root, call, edit));
}
