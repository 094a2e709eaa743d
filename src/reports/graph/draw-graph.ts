import { toDot } from "./dot.js";
import { draw } from "./drawing.js";
import { buildGraph, type Graph, type GraphInput, type GraphOptions } from "./graph.js";
import { MERMAID_LIMITS, toMermaid } from "./mermaid.js";

/** A graph as the source text of a picture. */
export interface DrawnGraph {
  readonly text: string;
  readonly graph: Graph;
  /** False if Mermaid would refuse it under its default limits. */
  readonly fits: boolean;
}

/**
 * Draws some roots for Mermaid or Graphviz. Unless `maxNodes` is given, folders are joined until Mermaid accepts it.
 */
export function drawGraph(roots: GraphInput, format: "mermaid" | "dot", options: GraphOptions = {}): DrawnGraph {
  for (let { maxNodes } = options; ; ) {
    const graph = buildGraph(roots, { ...options, maxNodes });
    const drawing = draw(graph);
    if (format === "dot") return { text: toDot(drawing), graph, fits: true };
    const text = toMermaid(drawing);
    const fits = text.length <= MERMAID_LIMITS.characters && drawing.edges.length <= MERMAID_LIMITS.edges;
    if (fits || options.maxNodes !== undefined || maxNodes === 0) return { text, graph, fits };
    maxNodes = Math.floor(Math.min(maxNodes ?? graph.modules.length, graph.modules.length) * 0.75);
  }
}
