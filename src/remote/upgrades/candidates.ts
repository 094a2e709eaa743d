import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../../load/root.js";
import { allSettled } from "../side-by-side.js";
import type { RemoteCall } from "./calls.js";
import { type Demand, findClash, type Goal, releasesLeft } from "./demands.js";
import { describeChange, type InterfaceChange, interfaceChanges } from "./interface.js";
import { loadRelease, type Release } from "./release.js";
import type { Offer } from "./release-list.js";
import type { Session } from "./session.js";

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
export interface Setting {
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
  readonly offer: Offer;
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
    private readonly offers: readonly Offer[],
    private readonly setting: Setting,
  ) {}

  /** One of the releases that admit the goal and fit the parts of the tree that stay. */
  async at(index: number): Promise<Choice | undefined> {
    const { session, root } = this.setting;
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
  private async skipMajorVersion(offer: Offer, changes: readonly InterfaceChange[]): Promise<void> {
    const { session, root } = this.setting;
    const lastIndex = this.offers.findLastIndex(({ version }) => version.numbers[0] === offer.version.numbers[0]);
    const last = this.offers[lastIndex];
    if (!last || lastIndex < this.tried) return;
    const lasting = interfaceChanges(this.call, root, await loadRelease(session, root, this.call, last));
    if (lasting.some(({ kind, name }) => changes.some((one) => one.kind === kind && one.name === name)))
      this.tried = lastIndex + 1;
  }

  /** Gives what the call would have to change, if nothing else is in the way. */
  private judge(offer: Offer, release: Release): InterfaceChange[] {
    const { root, goal } = this.setting;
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
    const subject = findClash(demands, this.setting.rest, this.setting.goal);
    return subject && `It leaves no version of ${subject} that the rest of the tree allows.`;
  }

  private pinOutgrown(demands: readonly Demand[]): string | undefined {
    for (const { subject, constraints } of demands) {
      const locked = this.setting.pins.get(subject);
      if (locked === undefined || constraints.keeps(locked)) continue;
      return `It needs ${subject} ${constraints.text}, and ${locked} is locked. Move that first: tftree lock --upgrade=${subject.split("/").at(-1)}`;
    }
    return undefined;
  }
}

/** The oldest releases, one for each call, that also fit each other. An earlier call keeps its older release if it can. */
export async function chooseTogether(
  all: readonly Candidates[],
  { rest, goal }: Setting,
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
