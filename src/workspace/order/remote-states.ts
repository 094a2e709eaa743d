import type { Resource } from "../../config/blocks/resource.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { possibleWorkspaces } from "../../load/deployments/index.js";
import { assemble } from "../../load/read-root.js";
import type { Dependency, Root } from "../../load/root.js";
import { displayPath } from "../../util/paths.js";
import { someOf } from "../../util/some-of.js";
import { RootTree } from "../affected/root-tree.js";
import type { SharedFacts } from "../affected/shared-facts.js";
import type { GuessScope } from "../guesses/scope.js";
import { ANY_NAME, isPartial } from "../guesses/texts.js";
import { backendSettings, passedSettings, settingsIn } from "./backend-settings.js";
import { type Keepers, StateIndex } from "./state-index.js";
import { hostedPlace, readsState, type StatePlace, statePlace } from "./state-places.js";

/** What a root's data sources say about its place in the order. */
interface StatesRead {
  readonly after: readonly Dependency[];
  /** A warning for each data source that may read a further root's state. */
  readonly doubts: readonly Diagnostic[];
}

const VAGUE =
  'Too little is known of which state this reads. Give the root its values with "var_files" in .tftree.hcl, or name what it comes after with "after".';

function doubtAbout(found: readonly Keepers[] | undefined): string | undefined {
  if (!found || found.some(({ isVague }) => isVague)) return VAGUE;
  const unnamed = found.flatMap((keepers) => keepers.unnamed);
  if (unnamed.length === 0) return undefined;
  const names = someOf(unnamed, (directory) => displayPath(directory));
  return `No root is known to keep this state, but the backend of ${names} does not name its own. In .tftree.hcl, give such a root its "workspaces", or name what this one comes after with "after".`;
}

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
    for (const node of new RootTree(root, this.facts, false).graph.modules.values()) {
      for (const resource of node.module.resources.values()) {
        if (!readsState(resource)) continue;
        const { range } = resource;
        const places = placesReadBy(resource, node.scope, root.directory);
        const found = places?.map((place) => this.index.keepersOf(place, root.directory));
        for (const directory of found?.flatMap(({ directories }) => directories) ?? [])
          after.push({ directory, range });
        const doubt = doubtAbout(found);
        if (doubt) doubts.push(diagnostic("unknown-remote-state", range, doubt));
      }
    }
    return { after, doubts };
  }

  private placeOf(root: Root): StatePlace | undefined {
    const { directory, loader } = root;
    const named = possibleWorkspaces(root);
    const workspaces = named ?? ["default", ANY_NAME];
    const passed = assemble(root).backend;
    if (passed) return statePlace(passed.type, passedSettings(passed.config), workspaces, directory);
    const { backend, cloud } = loader.loadModule(directory);
    const scope = (): GuessScope | undefined => new RootTree(root, this.facts, false).tops[0]?.scope;
    const settings = backendSettings(root, (backend ?? cloud)?.block, scope);
    if (!cloud) return statePlace(backend?.type ?? "local", settings, workspaces, directory);
    // A `cloud` block has no default workspace. If it selects by tags, its workspaces could have any name.
    return statePlace("cloud", settings, named ?? [ANY_NAME], directory);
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
