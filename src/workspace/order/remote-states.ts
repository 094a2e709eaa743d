import type { Resource } from "../../config/blocks/resource.js";
import type { Module } from "../../config/module.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { argumentNamed } from "../../hcl/schema.js";
import { type Deployment, possibleWorkspaces } from "../../load/deployments/index.js";
import { assemble } from "../../load/modules/remote-modules.js";
import type { Dependency, Root } from "../../load/root.js";
import { byKey, memoize } from "../../util/memoize.js";
import { displayPath } from "../../util/paths.js";
import { someOf } from "../../util/wording.js";
import { RootTree } from "../affected/root-tree.js";
import type { SharedFacts } from "../affected/shared-facts.js";
import { select } from "../guesses/collections.js";
import { fromTexts } from "../guesses/guess.js";
import type { GuessScope } from "../guesses/scope.js";
import { ANY_NAME, isExact, type Text } from "../guesses/texts.js";
import { backendSettings, passedSettings, settingsIn } from "./backend-settings.js";
import { StateIndex, type StateOwners } from "./state-index.js";
import { hostedPlace, readsState, type StatePlace, statePlace } from "./state-places.js";

/** What a root's data sources say about its place in the order. */
interface StatesRead {
  readonly after: readonly Dependency[];
  /** A warning for each data source that may read a further root's state. */
  readonly doubts: readonly Diagnostic[];
}

/** What one instance of a data source reads. */
interface StateRead {
  /** The roots whose state it may be. None if it may be one that no root is known to keep. */
  readonly owners: readonly string[];
  /** Whether its `defaults` may stand in for an output. */
  hasDefault(name: string): boolean;
}

const VAGUE =
  'Too little is known of which state this reads. Give the root its values with "var_files" in .tftree.hcl, or name what it comes after with "after".';

function doubtAbout(found: readonly StateOwners[] | undefined): string | undefined {
  if (!found || found.some(({ isVague }) => isVague)) return VAGUE;
  const unnamed = found.flatMap((owners) => owners.unnamed);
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
        const found = places?.map((place) => this.index.ownersOf(place, root.directory));
        for (const directory of found?.flatMap(({ directories }) => directories) ?? [])
          after.push({ directory, range });
        const doubt = doubtAbout(found);
        if (doubt) doubts.push(diagnostic("unknown-remote-state", range, doubt));
      }
    }
    return { after, doubts };
  }

  /** Tells whose state each data source of one deployment reads, as far as that is more than a guess. */
  readerOf(root: Root, deployment?: Deployment): (module: Module, resource: Resource, key?: string) => StateRead {
    const { graph } = new RootTree(root, this.facts, false, deployment);
    const scopes = new Map(Array.from(graph.modules.values(), (node) => [node.module, node]));
    const read = (module: Module, resource: Resource, key: string | undefined): StateRead => {
      const scope = scopes.get(module)?.scope;
      if (!scope) return { owners: [], hasDefault: () => true };
      const each = key !== undefined && resource.forEach && scope.evaluate(resource.forEach.expression);
      const keyGuess = fromTexts(key === undefined ? [] : [key]);
      // The value of a set's element is its key.
      const value = each && (each.every(({ kind }) => kind === "set") ? keyGuess : select(each, [key]));
      const iteration = value && value.length > 0 ? { key: keyGuess, value } : scope.iterationOf(resource);
      const found = placesReadBy(resource, scope, root.directory, iteration)?.map((place) =>
        this.index.ownersOf(place, root.directory),
      );
      const defaults = argumentNamed(resource.body, "defaults");
      return {
        owners: found?.every(({ isSure }) => isSure)
          ? [...new Set(found.flatMap(({ directories }) => directories))]
          : [],
        hasDefault: (name) =>
          Boolean(defaults && select(scope.evaluate(defaults.expression, iteration), [name]).length > 0),
      };
    };
    const reads = memoize(byKey<StateRead>);
    return (module, resource, key) =>
      reads(`${module.directory} ${resource.address} ${key}`, () => read(module, resource, key));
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
function placesReadBy(
  resource: Resource,
  scope: GuessScope,
  directory: string,
  iteration = scope.iterationOf(resource),
): StatePlace[] | undefined {
  const settings = settingsIn(resource.body, (expression) => scope.evaluate(expression, iteration));
  if (resource.type === "tfe_outputs") return [hostedPlace(settings, settings("workspace"))];
  const backends = settings("backend");
  if (!backends.every(isExact)) return undefined;
  const workspaces = settings("workspace");
  const config = (...path: string[]): readonly Text[] => settings("config", ...path);
  return backends.flatMap(
    (backend) => statePlace(backend, config, workspaces.length > 0 ? workspaces : ["default"], directory) ?? [],
  );
}
