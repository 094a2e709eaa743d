import { maskSource } from "../../addresses/module-source.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { type Range, span, textOf } from "../../diagnostics/source.js";
import type { LoadedRoot } from "../../load/root.js";
import { Problem } from "../../util/wording.js";
import { raisedConstraint } from "../../versions/rewrite.js";
import { compareVersions, type Version } from "../../versions/version.js";
import { failureDiagnostic } from "../failure.js";
import { allSettled } from "../side-by-side.js";
import { type CallChange, changeVersion, type RemoteCall, RemoteCalls } from "./calls.js";
import { Candidates, type Choice, chooseTogether, type ReleaseCriteria } from "./candidates.js";
import { blocks, type Demand, demandsOf, type Goal } from "./demands.js";
import type { InterfaceChange } from "./interface.js";
import { listReleases, type ModuleOffer, type ReleaseList } from "./releases.js";

/** A change to one of the user's files, for people to read. */
export interface SuggestedEdit {
  /** What `old` covers or, with no `old`, the header of the module block that needs a `version` argument. */
  readonly range: Range;
  /** HCL, with its quotes. For a part of a `source`, such as its `ref`, the bare text of that part. */
  readonly old: string | undefined;
  readonly new: string;
}

/** What can be done about one call of a remote module that is in the way. */
export interface ModuleSuggestion {
  readonly address: string;
  /** With secrets masked. */
  readonly source: string;
  /** Where the call's source is written. */
  readonly range: Range;
  /** A registry's version, or the name of a Git tag. So are the other versions here. */
  readonly current: string | undefined;
  /**
   * - `edit`: `version` is the oldest release that will do, and `edit` selects it
   * - `upgrade`: `init -upgrade` is enough
   * - `no-release`: no newer release will do, alone or with those of the other modules
   * - `not-registry`: it has no releases to try, and `note` says why
   */
  readonly outcome: "edit" | "upgrade" | "no-release" | "not-registry";
  readonly version: string | undefined;
  readonly edit: SuggestedEdit | undefined;
  /** Older releases that admit the provider version, and why each still will not do. */
  readonly rejected: readonly { readonly version: string; readonly reason: string }[];
  /** If no release will do as the call stands: the oldest that would after these changes. */
  readonly needed: { readonly version: string; readonly changes: readonly InterfaceChange[] } | undefined;
  readonly note: string | undefined;
}

/** A suggestion, and what an upgrade writes for it. */
export interface ModuleMove {
  readonly call: RemoteCall;
  readonly suggestion: ModuleSuggestion;
  readonly offer: ModuleOffer | undefined;
  readonly change: CallChange | undefined;
}

/** What `moveModules` is asked. */
interface MoveRequest extends Omit<ReleaseCriteria, "rest"> {
  /** The tree that `init -upgrade` would give. */
  readonly fresh: LoadedRoot;
  /** By the place of a call, the release that another root needs there. */
  readonly floors: ReadonlyMap<string, Version>;
}

/** How the search for one call went. */
interface ReleaseSearch {
  readonly call: RemoteCall;
  readonly list?: ReleaseList | Problem;
  readonly candidates?: Candidates;
  readonly isHopeful?: boolean;
}

/** By place. */
function blockingCalls(demands: readonly Demand[], goal: Goal): Map<string, RemoteCall> {
  return new Map(
    demands.flatMap((demand) =>
      demand.through && blocks(demand, goal) ? [[demand.through.place, demand.through]] : [],
    ),
  );
}

export function suggestedEdit({ block }: RemoteCall, { edits: [edit], text }: CallChange): SuggestedEdit {
  if (block && edit.start === edit.end) return { range: span(block.range), old: undefined, new: text };
  const masked = (written: string): string => written.replace(/[^"]+/g, maskSource);
  return { range: span(edit), old: masked(textOf(edit)), new: masked(text) };
}

/** If `init -upgrade` would take the release anyway, a higher floor makes a plain `init` take it too. */
function changeFor(call: RemoteCall, offer: ModuleOffer, freshVersion: string | undefined): CallChange | undefined {
  if (offer.name !== freshVersion) return offer.change();
  if (offer.name === call.version) return undefined;
  return changeVersion(
    call,
    call.constraints ? raisedConstraint(call.constraints, offer.version) : `>= ${offer.version}`,
  );
}

function moveOf(
  { call, list, candidates }: ReleaseSearch,
  choice: Choice | undefined,
  freshVersion: string | undefined,
): ModuleMove {
  const offer = choice?.offer;
  const change = offer && changeFor(call, offer, freshVersion);
  const edit = change && offer.name !== freshVersion ? suggestedEdit(call, change) : undefined;
  const lacking = list instanceof Problem ? "not-registry" : list ? "no-release" : "upgrade";
  const suggestion: ModuleSuggestion = {
    address: call.address,
    source: maskSource(call.source.normalized),
    range: span(call.sourceRange),
    current: list instanceof Problem ? undefined : list?.current,
    outcome: edit ? "edit" : offer ? "upgrade" : lacking,
    version: offer?.name,
    edit,
    rejected: candidates?.rejected ?? [],
    needed: offer ? undefined : candidates?.needed,
    note: list instanceof Problem ? list.message : undefined,
  };
  return { call, suggestion, offer, change };
}

/** What to do about each module that blocks the goal now, or would after `init -upgrade`, and the tree's demands once that is done. */
export async function moveModules(
  question: MoveRequest,
): Promise<{ moves: ModuleMove[]; demands: Demand[]; failures: Diagnostic[] }> {
  const { session, root, fresh, goal, floors } = question;
  const [calls, freshCalls] = [new RemoteCalls(root), new RemoteCalls(fresh)];
  const freshDemands = demandsOf(fresh, freshCalls);
  const stillBlocking = blockingCalls(freshDemands, goal);
  const inTheWay = new Map([...blockingCalls(demandsOf(root, calls), goal), ...stillBlocking]);
  const isOnlyStale = ({ source, place }: RemoteCall): boolean =>
    source.kind !== "registry" && !stillBlocking.has(place);
  const rest = freshDemands.filter(({ through }) => !through || !inTheWay.has(through.place) || isOnlyStale(through));
  const criteria = { ...question, rest };
  const failures: Diagnostic[] = [];

  const search = async (found: RemoteCall): Promise<ReleaseSearch> => {
    const call = calls.at(found.address) ?? found;
    if (isOnlyStale(call)) return { call };
    const list = await listReleases(call, root, session.cache).catch((thrown) => {
      failures.push(failureDiagnostic(thrown, call.sourceRange));
      return { current: call.version, offers: [] };
    });
    if (list instanceof Problem) return { call, list };
    const floor = floors.get(call.place);
    const candidates = new Candidates(
      call,
      list.offers.filter(({ version }) => !floor || compareVersions(version, floor) >= 0),
      criteria,
    );
    return { call, list, candidates, isHopeful: (await candidates.at(0)) !== undefined };
  };
  const searches = await allSettled([...inTheWay.values()].map(search));
  const hopeful = searches.flatMap(({ candidates, isHopeful }) => (candidates && isHopeful ? candidates : []));
  const choices = (await chooseTogether(hopeful, criteria)) ?? [];
  const moves = searches.map((one) =>
    moveOf(one, one.candidates && choices[hopeful.indexOf(one.candidates)], freshCalls.at(one.call.address)?.version),
  );
  failures.push(...searches.flatMap(({ candidates }) => candidates?.failures ?? []));
  return { moves, demands: [...rest, ...choices.flatMap(({ demands }) => demands)], failures };
}
