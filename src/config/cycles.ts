import { maskSource } from "../addresses/module-source.js";
import { referencesIn } from "../hcl/references.js";
import { displayPath } from "../util/paths.js";
import type { Config } from "./config.js";

/** A computed source can end a recursion, so such a loop counts as a cycle only after this many turns. */
const MAX_COMPUTED_TURNS = 100;

/** Each call of a remote module has its own copy, so those are compared by address. */
function isSameModule(a: Config, b: Config): boolean {
  if (a.module === b.module || (a.module.directory !== "" && a.module.directory === b.module.directory)) return true;
  return (
    a.source !== undefined &&
    a.source.kind !== "local" &&
    a.source.normalized === b.source?.normalized &&
    a.version === b.version
  );
}

/** If a new node repeats one of its ancestors, describes the loop. */
export function findCycle(node: Config, rootDirectory: string): string | undefined {
  if (node.module.calls.size === 0) return undefined;
  const repeats: Config[] = [];
  for (let above = node.parent; above; above = above.parent) if (isSameModule(node, above)) repeats.push(above);
  const [start] = repeats;
  if (!start) return undefined;

  const loop: Config[] = [];
  for (let member = node; member !== start; member = member.parent as Config) loop.unshift(member);
  const computed = loop.some(({ call }) => call?.source && referencesIn(call.source.expression).length > 0);
  if (computed && repeats.length < MAX_COMPUTED_TURNS) return undefined;
  const label = ({ source, module }: Config): string =>
    source && source.kind !== "local" ? maskSource(source.normalized) : displayPath(module.directory, rootDirectory);
  return [label(start), ...loop.map((member) => `${label(member)} (module.${member.call?.name})`)].join(" -> ");
}
