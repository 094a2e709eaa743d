import type { Module } from "../../config/module.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { isWithinRange } from "../../diagnostics/source.js";
import { applyEdits } from "../../hcl/edits/apply.js";
import type { Edit } from "../../hcl/edits/edit.js";
import type { LoadedRoot } from "../../load/root.js";
import { Draft } from "../../workspace/edits/draft.js";
import { writtenEdit } from "../../workspace/edits/refusal.js";
import { allSettled } from "../side-by-side.js";
import { isDownloaded, type RemoteCall, RemoteCalls } from "./calls.js";
import { type Demand, demandsOf, findClash, type Goal, releasesLeft } from "./demands.js";
import { blockAddresses, describeChange, type InterfaceChange, interfaceChanges } from "./interface.js";
import type { ModuleOffer } from "./releases.js";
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
    range !== undefined && (files.has(range.source) || (!isRead && isWithinRange(range, written)));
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
async function loadRelease(session: Session, root: LoadedRoot, call: RemoteCall, offer: ModuleOffer): Promise<Release> {
  const edit = writtenEdit(offer.change().edits[0]);
  if ("reason" in edit) return UNREAD;
  const module = call.source.normalized.replace(/(?<=[?&]ref=)[^&]*/, "");
  const key = [root.engine, root.engineVersion, module, call.subdirectory, call.block === undefined, offer.name];
  return session.releases(key.join("\0"), () => loadEdited(session, root, call, edit));
}

/** How many releases of one module are fetched at once. The first often does, so the search starts with one. */
const MAX_LOOK_AHEAD = 8;
/** Bounds the search for releases that fit each other, which could take exponential time. */
const MAX_COMBINATIONS = 10_000;
/** Failures of the network or of this machine, which say nothing about the release itself. */
const PASSING_FAILURES = [
  "download-failed",
  "discovery-failed",
  "not-in-cache",
  "install-failed",
  "unsupported-source",
  "checksum-mismatch",
];

/** What a release has to fit. */
export interface ReleaseCriteria {
  readonly session: Session;
  readonly root: LoadedRoot;
  readonly goal: Goal;
  /** The demands of the parts of the tree that stay. */
  readonly rest: readonly Demand[];
  /** By FQN, the locked versions that must stay too. */
  readonly pins: ReadonlyMap<string, string>;
}

/** A release that will do. */
export interface Choice {
  readonly offer: ModuleOffer;
  readonly demands: readonly Demand[];
}

/** The releases that one call could move to, tried oldest first and only as far as needed. */
export class Candidates {
  /** Releases that admit the goal and still will not do. */
  readonly rejected: { readonly version: string; readonly reason: string }[] = [];
  /** The oldest release that would do, if the call were changed. */
  needed: { readonly version: string; readonly changes: readonly InterfaceChange[] } | undefined;
  /** Why some releases could not be looked at. */
  readonly failures: Diagnostic[] = [];
  private readonly fitting: Choice[] = [];
  private tried = 0;

  constructor(
    private readonly call: RemoteCall,
    private readonly offers: readonly ModuleOffer[],
    private readonly criteria: ReleaseCriteria,
  ) {}

  /** One of the releases that admit the goal and fit the parts of the tree that stay. */
  async at(index: number): Promise<Choice | undefined> {
    const { session, root } = this.criteria;
    while (index >= this.fitting.length && this.tried < this.offers.length) {
      const batch = this.offers.slice(this.tried, this.tried + Math.min(this.tried + 1, MAX_LOOK_AHEAD));
      const releases = await allSettled(batch.map((offer) => loadRelease(session, root, this.call, offer)));
      for (const [position, offer] of batch.entries()) {
        if (index < this.fitting.length || offer !== this.offers[this.tried]) break;
        this.tried++;
        const changes = this.judge(offer, releases[position] as Release);
        if (changes.length > 0) await this.skipMajorVersion(offer, changes);
      }
    }
    return this.fitting[index];
  }

  /** If the last release of a major version still asks for one of the changes, those between are passed over. */
  private async skipMajorVersion(offer: ModuleOffer, changes: readonly InterfaceChange[]): Promise<void> {
    const { session, root } = this.criteria;
    const lastIndex = this.offers.findLastIndex(({ version }) => version.numbers[0] === offer.version.numbers[0]);
    const last = this.offers[lastIndex];
    if (!last || lastIndex < this.tried) return;
    const lasting = interfaceChanges(this.call, root, await loadRelease(session, root, this.call, last));
    if (lasting.some(({ kind, name }) => changes.some((one) => one.kind === kind && one.name === name)))
      this.tried = lastIndex + 1;
  }

  /** Gives what the call would have to change, if nothing else is in the way. */
  private judge(offer: ModuleOffer, release: Release): InterfaceChange[] {
    const { root, goal } = this.criteria;
    const { module, demands } = release;
    if (releasesLeft(demands, goal).length === 0) return [];
    // Errors that the tree has today are no reason against a release.
    const errors = release.errors.filter(({ detail }) => !root.diagnostics.some((known) => known.detail === detail));
    this.failures.push(...errors.filter(({ code }) => PASSING_FAILURES.includes(code)));
    const fault = errors[0]?.detail ?? (module ? this.clashOf(demands) : "It cannot be read in full.");
    const changes = fault ? [] : interfaceChanges(this.call, root, release);
    if (changes.length > 0) this.needed ??= { version: offer.name, changes };
    const reason = fault ?? (changes.length > 0 ? changes.map(describeChange).join(" ") : this.pinOutgrown(demands));
    if (reason) this.rejected.push({ version: offer.name, reason });
    else this.fitting.push({ offer, demands });
    return changes;
  }

  private clashOf(demands: readonly Demand[]): string | undefined {
    const subject = findClash(demands, this.criteria.rest, this.criteria.goal);
    return subject && `It leaves no version of ${subject} that the rest of the tree allows.`;
  }

  private pinOutgrown(demands: readonly Demand[]): string | undefined {
    for (const { subject, constraints } of demands) {
      const locked = this.criteria.pins.get(subject);
      if (locked === undefined || constraints.keeps(locked)) continue;
      return `It needs ${subject} ${constraints.text}, and ${locked} is locked. Move that first: tftree lock --upgrade=${subject.split("/").at(-1)}`;
    }
    return undefined;
  }
}

/** The oldest releases, one for each call, that also fit each other. An earlier call keeps its older release if it can. */
export async function chooseTogether(
  all: readonly Candidates[],
  { rest, goal }: ReleaseCriteria,
): Promise<Choice[] | undefined> {
  let budget = MAX_COMBINATIONS;
  const extend = async (chosen: readonly Choice[]): Promise<Choice[] | undefined> => {
    const next = all[chosen.length];
    if (!next) return [...chosen];
    const fixed = [...rest, ...chosen.flatMap(({ demands }) => demands)];
    for (let index = 0; budget-- > 0; index++) {
      const choice = await next.at(index);
      if (!choice) break;
      const found = findClash(choice.demands, fixed, goal) ? undefined : await extend([...chosen, choice]);
      if (found) return found;
    }
    return undefined;
  };
  return extend([]);
}
