import type { Loader } from "../../load/loader.js";
import type { Root } from "../../load/root.js";
import { addToSet } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import { someOf } from "../../util/wording.js";
import { type KeptState, keptStates, mayBeRedirected } from "../../workspace/order/kept-states.js";
import { Workspace } from "../../workspace/workspace.js";
import { builtInRule } from "../rule.js";

const MAX_NAMED = 3;

/** The folders of the roots that keep each state. */
type RootsByState = Map<string, Set<string>>;

function addRoot(owners: RootsByState, root: Root): void {
  for (const { identity } of keptStates(root)) addToSet(owners, identity, root.directory);
}

/** A root is compared with those that the loader has searched for or checked. Checking one root stays quick. */
function ownersOf(loader: Loader): RootsByState {
  const { files, searched, options } = loader;
  return files.remember(`state-owners:${searched.size}`, () => {
    const owners: RootsByState = new Map();
    for (const root of new Workspace([...searched], { loader, exclude: options.exclude }).roots())
      addRoot(owners, root);
    return owners;
  });
}

/** The first few other deployments that keep a state. Hundreds of copied roots may share one. */
function sharersOf(own: KeptState, owners: RootsByState, loader: Loader): KeptState[] {
  const found: KeptState[] = [];
  for (const directory of owners.get(own.identity) ?? []) {
    const root = loader.root(directory);
    const same = keptStates(root).filter((state) => state.identity === own.identity && state !== own);
    if (same.length > 0 && !mayBeRedirected(root)) found.push(...same);
    if (found.length > MAX_NAMED) break;
  }
  return found;
}

function nameOf({ directory, deployment }: KeptState): string {
  return displayPath(directory) + (deployment === undefined ? "" : ` (${deployment})`);
}

export const sharedState = builtInRule("shared-state", {
  root(root, report) {
    const states = root.role.kind === "root" ? keptStates(root) : [];
    if (states.length === 0) return;
    const owners = ownersOf(root.loader);
    addRoot(owners, root);
    const selected = new Set(root.plans().map(({ deployment }) => deployment?.name));
    for (const state of states.filter(({ deployment }) => selected.has(deployment))) {
      const isAlone = states.length === 1 && owners.get(state.identity)?.size === 1;
      const others = isAlone || mayBeRedirected(root) ? [] : sharersOf(state, owners, root.loader);
      if (others.length === 0) continue;
      const shown = others.slice(0, MAX_NAMED);
      const names = someOf(shown, nameOf) + (others.length > MAX_NAMED ? " and more" : "");
      const detail = `This state is also kept by ${names}. Each plan would destroy what the other has made. Give each its own state.`;
      const related = shown
        .filter(({ range }) => range.source.filename !== state.range.source.filename)
        .map(({ range }) => ({ message: "The same state is named here", range }));
      report(state.range, detail, { related, deployments: [{ root: root.directory, deployment: state.deployment }] });
    }
  },
});
