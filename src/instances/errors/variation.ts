// Deployments differ in a few inputs, and most blocks depend on none of them. Those are checked once for all.
import { subjectOf } from "../../config/blocks/subject.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { walkModule } from "../../config/walk/walk-module.js";
import { ENGINES } from "../../engines/engines.js";
import { addToGroup } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";

/** Which blocks of one module instance a search takes, by addresses such as `local.a` and `output.a`. */
export interface Selection {
  takes(address: string): boolean;
  /** True if the search stands for all deployments. It then leaves moves and imports to each of them. */
  readonly isShared?: boolean;
  /** What it takes in the instances of a call. Undefined if nothing. */
  below(call: string): Selection | undefined;
}

export const EVERYTHING: Selection = { takes: () => true, below: () => EVERYTHING };

const WORKSPACES = ["terraform.workspace", "tofu.workspace"];

/** For each address, the blocks that refer to it. Each argument of a call counts by itself, as `module.a size`. */
const usersIn = /* @__PURE__ */ memoize((module: Module) => {
  const users = new Map<string, string[]>();
  const engine = ENGINES[module.engine];
  walkModule(module, {
    reference(reference, _blocks, { part, attribute }) {
      const user = part.kind === "module" ? `${part.address} ${attribute.name}` : part.address;
      addToGroup(users, subjectOf(reference, { engine })?.address ?? "", user);
      if (part.kind === "module") addToGroup(users, user, part.address);
    },
  });
  return users;
});

function mentionsWorkspace(config: Config): boolean {
  return [...config].some(({ module }) => module.files.some(({ source }) => source.text.includes("workspace")));
}

/** The blocks of a tree that depend on some of its root's variables, or on the workspace, and all the others. */
export function splitByInputs(
  config: Config,
  variables: readonly string[],
  withWorkspace: boolean,
): { readonly varying: Selection; readonly fixed: Selection | undefined } {
  const { module, children } = config;
  // A block names a provider's instance with no reference to its `for_each`.
  if ([...module.providerConfigurations.values()].some(({ forEach }) => forEach)) {
    return { varying: EVERYTHING, fixed: undefined };
  }
  const varying = new Set(variables.map((name) => `var.${name}`));
  if (withWorkspace) {
    for (const name of WORKSPACES) varying.add(name);
    for (const [name, child] of children) if (mentionsWorkspace(child)) varying.add(`module.${name}`);
  }
  // The loop also visits what it adds.
  for (const address of varying) for (const user of usersIn(module).get(address) ?? []) varying.add(user);

  const below = memoize((name: string): Partial<ReturnType<typeof splitByInputs>> => {
    const child = children.get(name);
    const varies = (argument: string): boolean => varying.has(`module.${name} ${argument}`);
    if (!child || !varying.has(`module.${name}`)) return { fixed: EVERYTHING };
    if (["count", "for_each", "enabled", "providers"].some(varies)) return { varying: EVERYTHING };
    return splitByInputs(child, [...child.module.variables.keys()].filter(varies), withWorkspace);
  });
  return {
    varying: { takes: (address) => varying.has(address), below: (name) => below(name).varying },
    fixed: { isShared: true, takes: (address) => !varying.has(address), below: (name) => below(name).fixed },
  };
}
