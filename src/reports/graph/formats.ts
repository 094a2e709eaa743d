// Writes a drawing in the language of Graphviz or Mermaid.

import { buildGraph } from "./build.js";
import { COLOURS, type Drawing, draw, TEXT_COLOUR } from "./drawing.js";
import type { Graph, GraphInput, GraphOptions } from "./types.js";

const EDGES = {
  call: `color="${COLOURS.module[1]}"`,
  after: `color="${COLOURS.root[1]}", fontcolor="${COLOURS.root[1]}", penwidth=1.5`,
  need: `color="${COLOURS.provider[1]}", style=dashed`,
  conflict: `color="${COLOURS.conflict[1]}", fontcolor="${COLOURS.conflict[1]}", penwidth=2.5`,
};

/** Graphviz reads backslash escapes and HTML entities in a label. */
function dotLabel(lines: readonly string[]): string {
  return `"${lines.map((line) => line.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")).join("\\n")}"`;
}

function toDot({ nodes, edges }: Drawing): string {
  return [
    "digraph tftree {",
    "  graph [rankdir=LR, nodesep=0.15];",
    `  node [shape=box, fontname=Helvetica, fontsize=11, fontcolor="${TEXT_COLOUR}"];`,
    "  edge [fontname=Helvetica, fontsize=10];",
    ...nodes.map(({ id, lines, look, isProvider }) => {
      const style = `filled${isProvider ? ",rounded" : ""}${look === "missing" ? ",dashed" : ""}`;
      const [fill, line] = COLOURS[look];
      return `  ${id} [label=${dotLabel(lines)}, style="${style}", fillcolor="${fill}", color="${line}"];`;
    }),
    ...edges.map(({ from, to, lines, look }) => `  ${from} -> ${to} [label=${dotLabel(lines)}, ${EDGES[look]}];`),
    "}\n",
  ].join("\n");
}

/** Mermaid draws nothing past these, and a diagram cannot raise them itself. */
const MERMAID_LIMITS = { characters: 50_000, edges: 500 };

const ARROWS = { call: "-->", after: "-->", need: "-.->", conflict: "==>" };

/**
 * A label passes through Mermaid's directives and grammar, then Markdown, HTML, KaTeX and icon names. These stay as
 * they are: letters, digits, harmless punctuation, `_` inside a word, and `~>`.
 */
const UNSAFE = [
  /^[ +>=-]|(?<=^\d+)[.)]|(?<=direction) |(?<=[wW]{3})\.|(?<! )~|~(?!>)/.source,
  /(?<![a-zA-Z\d])_|_(?![a-zA-Z\d])/.source,
  "[^\\p{L}\\p{M}\\p{N} ,./()+=!?…_>~-]",
];
let unsafe: RegExp | undefined;

function escapeLine(line: string): string {
  // Unicode classes are slow to compile, so they wait until they are needed.
  unsafe ??= new RegExp(UNSAFE.join("|"), "gu");
  return line.replace(unsafe, (found) => `#${found.codePointAt(0)};`);
}

/** Lines end in real newlines: given any `<`, even that of `<br>`, Mermaid 11 undoes the escapes too early. */
function mermaidLabel(lines: readonly string[]): string {
  return `"${lines.map(escapeLine).join("\n")}"`;
}

function toMermaid({ nodes, edges }: Drawing): string {
  const looks = new Set(nodes.map(({ look }) => look));
  const linkStyle = (wanted: string, colour: string): string[] => {
    const indexes = edges.flatMap(({ look }, index) => (look === wanted ? index : []));
    return indexes.length > 0 ? [`linkStyle ${indexes.join()} stroke:${colour}`] : [];
  };
  return `${[
    "flowchart LR",
    ...nodes.map(
      ({ id, lines, look, isProvider }) =>
        `${id}${isProvider ? `(${mermaidLabel(lines)})` : `[${mermaidLabel(lines)}]`}:::${look}`,
    ),
    ...edges.map(
      ({ from, to, lines, look }) =>
        `${from} ${ARROWS[look]}${lines.length > 0 ? `|${mermaidLabel(lines)}|` : ""} ${to}`,
    ),
    ...Array.from(looks, (look) => {
      const [fill, line] = COLOURS[look];
      return `classDef ${look} fill:${fill},stroke:${line},color:${TEXT_COLOUR}${look === "missing" ? ",stroke-dasharray:4" : ""}`;
    }),
    ...linkStyle("after", COLOURS.root[1]),
    ...linkStyle("conflict", COLOURS.conflict[1]),
  ].join("\n  ")}\n`;
}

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
