import type { Resource } from "../../config/blocks/resource.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Dependency, Root } from "../../load/root.js";
import { RootTree } from "../affected/root-tree.js";
import type { SharedFacts } from "../affected/shared-facts.js";
import type { GuessScope } from "../guesses/scope.js";
import { ANY_NAME, isPartial } from "../guesses/texts.js";
import { backendSettings, settingsIn } from "./backend-settings.js";
import { StateIndex } from "./state-index.js";
import { hostedPlace, readsState, type StatePlace, statePlace } from "./state-places.js";

/** What a root's data sources say about its place in the order. */
interface StatesRead {
  readonly after: readonly Dependency[];
  /** A warning for each data source that may read a further root's state. */
  readonly doubts: readonly Diagnostic[];
}

const DOUBT =
  'tftree cannot work out which root keeps this state: too little is known of its name, or of that root\'s backend. Name the root with "after" in .tftree.hcl.';

/** Matches the states that roots read with the states that they keep. */
export class RemoteStates {
  private readonly index = new StateIndex();

  constructor(
    roots: readonly Root[],
    private readonly facts: SharedFacts,
  ) {
    for (const root of roots) {
      const place = root.kind === "stack" ? undefined : this.placeOf(root);
      if (place) this.index.add(root.directory, place);
    }
  }

  readBy(root: Root): StatesRead {
    const after: Dependency[] = [];
    const doubts: Diagnostic[] = [];
    for (const node of new RootTree(root, this.facts, false).tree.modules.values()) {
      for (const resource of node.module.resources.values()) {
        if (!readsState(resource)) continue;
        const { range } = resource;
        const places = placesReadBy(resource, node.scope, root.directory);
        const found = places?.map((place) => this.index.keepersOf(place, root.directory));
        for (const directory of found?.flatMap(({ directories }) => directories) ?? [])
          after.push({ directory, range });
        if (!found || found.some(({ isUncertain }) => isUncertain)) {
          doubts.push(diagnostic("unknown-remote-state", range, DOUBT));
        }
      }
    }
    return { after, doubts };
  }

  private placeOf(root: Root): StatePlace | undefined {
    const { backend, cloud } = root.loader.loadModule(root.directory);
    const scope = (): GuessScope | undefined => new RootTree(root, this.facts, false).tops[0]?.scope;
    const settings = backendSettings(root, (backend ?? cloud)?.block, scope);
    const workspaces = root.workspaces.length > 0 ? root.workspaces : ["default", ANY_NAME];
    // Without names, a `cloud` block that selects by tags could be any workspace at all.
    const named = cloud && root.workspaces.length === 0 ? [ANY_NAME] : workspaces;
    return statePlace(cloud ? "cloud" : (backend?.type ?? "local"), settings, named, root.directory);
  }
}

/** Undefined if not even the backend's type is known. */
function placesReadBy(resource: Resource, scope: GuessScope, directory: string): StatePlace[] | undefined {
  const settings = settingsIn(resource.body, (expression) => scope.evaluate(expression, scope.iterationOf(resource)));
  if (resource.type === "tfe_outputs") return [hostedPlace(settings, settings("workspace"))];
  const backends = settings("backend");
  if (backends.some(isPartial)) return undefined;
  const workspaces = settings("workspace");
  const config = (...path: string[]): readonly string[] => settings("config", ...path);
  return backends.flatMap(
    (backend) => statePlace(backend, config, workspaces.length > 0 ? workspaces : ["default"], directory) ?? [],
  );
}
