// What the picture of a graph shows, in either language.

import { groupBy } from "../../util/collections.js";
import { plural } from "../../util/wording.js";
import { printable } from "../text/terminal.js";
import type { Graph, ModuleNode, NeedEdge, ProviderNode } from "./types.js";

type NodeLook = "root" | "module" | "missing" | "provider" | "conflict";

/** The fill and the outline. Text is always dark, so they work on light and dark pages. */
export const COLOURS: Readonly<Record<NodeLook, readonly [fill: string, line: string]>> = {
  root: ["#dbeafe", "#1d4ed8"],
  module: ["#f1f5f9", "#64748b"],
  missing: ["#fef9c3", "#a16207"],
  provider: ["#dcfce7", "#15803d"],
  conflict: ["#fee2e2", "#dc2626"],
};
export const TEXT_COLOUR = "#111827";

export interface Drawing {
  readonly nodes: readonly { id: string; lines: readonly string[]; look: NodeLook; isProvider: boolean }[];
  readonly edges: readonly {
    from: string;
    to: string;
    lines: readonly string[];
    look: "call" | "after" | "need" | "conflict";
  }[];
}

/** More edges to providers than this hide the calls, so modules then list the much-used providers themselves. */
const MAX_NEED_EDGES = 30;
const MAX_ITEMS = 3;
const MAX_LINE_LENGTH = 160;

function tidy(lines: readonly string[]): string[] {
  return lines.filter(Boolean).map((line) => {
    const characters = [...printable(line)];
    if (characters.length > MAX_LINE_LENGTH)
      characters.splice(MAX_LINE_LENGTH / 2, characters.length - MAX_LINE_LENGTH, "…");
    return characters.join("");
  });
}

function firstFew(items: readonly string[]): readonly string[] {
  return items.length > MAX_ITEMS ? [...items.slice(0, MAX_ITEMS - 1), `+${items.length - MAX_ITEMS + 1} more`] : items;
}

function moduleLines({ path, folders, hidden, root, status }: ModuleNode): string[] {
  const joined = `${path}/ (${plural(folders, root ? "root" : "folder")})`;
  return [
    folders > 1 ? joined : root ? `${path} (root)` : path,
    hidden > 0 ? `+${plural(hidden, "folder")} deeper` : "",
    status === "loaded" ? "" : `(${folders > 1 ? "not loaded" : status.replace("-", " ")})`,
  ];
}

function providerLines({ name, constraints, conflicts }: ProviderNode, severalRoots: boolean): string[] {
  const lines =
    constraints.length > 1 ? ["constraints differ by root"] : (constraints[0]?.match(/[^, ][^,]*(?:,[^,]+)?,?/g) ?? []);
  if (conflicts.length === 0) return [name, ...lines];
  return [
    name,
    ...lines,
    "conflict: no version fits",
    ...(severalRoots ? firstFew(conflicts.map((root) => `in ${root}`)) : []),
  ];
}

/** By id: a provider's type, unless another has the same. */
function shortNames(providers: readonly ProviderNode[]): Map<string, string> {
  const typeOf = ({ name }: ProviderNode): string => name.slice(name.lastIndexOf("/") + 1);
  const byType = groupBy(providers, typeOf);
  return new Map(providers.map((node) => [node.id, byType.get(typeOf(node))?.length === 1 ? typeOf(node) : node.name]));
}

export function draw({ modules, providers, calls, needs, after }: Graph): Drawing {
  const roots = modules.filter(({ root }) => root);
  const loneRoot = roots.length === 1 && roots[0]?.folders === 1 ? roots[0].id : undefined;
  const users = groupBy(needs, ({ to }) => to);
  const isEdge = ({ from, to, conflict }: NeedEdge): boolean =>
    needs.length <= MAX_NEED_EDGES || conflict || from === loneRoot || (users.get(to)?.length ?? 0) <= MAX_ITEMS;
  const types = shortNames(providers);
  const needLines = ({ to, constraints }: NeedEdge): string[] =>
    firstFew(constraints).map((text) => `${types.get(to)} ${text}`);
  const listed = groupBy(
    needs.filter((need) => !isEdge(need)),
    ({ from }) => from,
  );
  const clashing = new Set(needs.filter(({ conflict }) => conflict).map(({ from }) => from));

  const moduleNodes = modules.map((node) => {
    const own = listed.get(node.id) ?? [];
    const unconstrained = own.filter(({ constraints }) => constraints.length === 0).map(({ to }) => types.get(to));
    const plain: NodeLook = node.status !== "loaded" ? "missing" : node.root ? "root" : "module";
    return {
      id: node.id,
      lines: tidy([...moduleLines(node), ...own.flatMap(needLines), unconstrained.join(", ")]),
      look: clashing.has(node.id) ? "conflict" : plain,
      isProvider: false,
    } as const;
  });
  const providerNodes = providers.map((node) => ({
    id: node.id,
    lines: tidy(providerLines(node, loneRoot === undefined)),
    look: node.conflicts.length > 0 ? ("conflict" as const) : ("provider" as const),
    isProvider: true,
  }));
  return {
    nodes: [...moduleNodes, ...providerNodes],
    edges: [
      ...calls.map(({ from, to, names }) => ({
        from,
        to,
        lines: tidy([names.length > MAX_ITEMS ? `${names.length} calls` : names.join(", ")]),
        look: "call" as const,
      })),
      ...after.map(({ from, to }) => ({ from, to, lines: ["after"], look: "after" as const })),
      ...needs.filter(isEdge).map((need) => ({
        from: need.from,
        to: need.to,
        lines: tidy(needLines(need)),
        look: need.conflict ? ("conflict" as const) : ("need" as const),
      })),
    ],
  };
}
