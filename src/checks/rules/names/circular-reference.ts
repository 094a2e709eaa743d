import type { Related } from "../../../diagnostics/diagnostic.js";
import { type DependencyEdge, isCertain } from "../../../instances/references/dependencies.js";
import { type Declared, ReferenceGraph } from "../../../instances/references/graph.js";
import { compareText } from "../../../util/collections.js";
import type { RootContext } from "../../root-context.js";
import { builtInRule, type RuleReport } from "../../rule.js";
import { isReportedByLoading, reportMistakes } from "./findings.js";
import { surveyedIn } from "./survey.js";

const MAX_SHOWN_STEPS = 12;

/** Nothing may depend on itself, directly or through other things, in one module or across several. */
export const circularReference = builtInRule("circular-reference", {
  root(root, report) {
    reportMistakes(root, "certain", "circular-reference", report);
    for (const { node, mayCycle } of surveyedIn(root)) {
      if (mayCycle.length === 0 || !root.isNew(node.module, "circular-reference")) continue;
      const graph = new ReferenceGraph(node);
      const suspected = new Set(mayCycle);
      const starts = graph.declarations(node).filter(({ part }) => suspected.has(part.address));
      for (const group of graph.cycles(starts)) reportCycle(graph, group, root, report);
    }
  },
});

function reportCycle(graph: ReferenceGraph, group: readonly Declared[], root: RootContext, report: RuleReport): void {
  const members = new Set(group);
  const edges = group.flatMap((from) => edgesWithin(graph, from, members));
  if (edges.some(({ reference }) => reference && isReportedByLoading(root, reference.range))) return;
  // A cycle that lies wholly in a called module is reported there.
  const first = earliest(edges.filter(({ reference }) => reference?.from.config === graph.config));
  if (!first?.reference) return;

  const prefix = graph.config.address === "" ? "" : `${graph.config.address}.`;
  const name = ({ address }: Declared): string => address.slice(prefix.length);
  const loop = [first, ...shortestPath(graph, first.to, first.from, members)];
  const shown = loop.slice(0, MAX_SHOWN_STEPS);
  const chain = shown.map(({ to }) => name(to)).join(", which needs ");
  const rest = loop.length > shown.length ? `, and so on for ${loop.length} steps` : "";
  const related: Related[] = [];
  for (const { from, to, reference } of shown.slice(1)) {
    if (reference) related.push({ message: `${name(from)} needs ${name(to)}`, range: reference.range });
  }
  report(first.reference.range, `${name(first.from)} needs ${chain}${rest}. Break the loop.`, related);
}

function edgesWithin(graph: ReferenceGraph, from: Declared, members: ReadonlySet<Declared>): DependencyEdge[] {
  return graph.dependenciesOf(from).filter((edge) => members.has(edge.to) && isCertain(edge));
}

/** By file and offset, so that the finding does not move with the order of the search. */
function earliest(edges: readonly DependencyEdge[]): DependencyEdge | undefined {
  const file = ({ reference }: DependencyEdge): string => reference?.range.source.filename ?? "";
  const start = ({ reference }: DependencyEdge): number => reference?.range.start ?? 0;
  return edges.toSorted((a, b) => compareText(file(a), file(b)) || start(a) - start(b))[0];
}

function shortestPath(
  graph: ReferenceGraph,
  start: Declared,
  end: Declared,
  members: ReadonlySet<Declared>,
): DependencyEdge[] {
  // A Map also iterates over what is added on the way, which makes it the queue of this search.
  const reachedBy = new Map<Declared, DependencyEdge | undefined>([[start, undefined]]);
  for (const from of reachedBy.keys()) {
    for (const edge of edgesWithin(graph, from, members)) if (!reachedBy.has(edge.to)) reachedBy.set(edge.to, edge);
  }
  const path: DependencyEdge[] = [];
  for (let edge = reachedBy.get(end); edge; edge = reachedBy.get(edge.from)) path.push(edge);
  return path.reverse();
}
