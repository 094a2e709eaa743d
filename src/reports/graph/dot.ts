import { COLOURS, type Drawing, TEXT_COLOUR } from "./drawing.js";

const EDGES = {
  call: `color="${COLOURS.module[1]}"`,
  after: `color="${COLOURS.root[1]}", fontcolor="${COLOURS.root[1]}", penwidth=1.5`,
  need: `color="${COLOURS.provider[1]}", style=dashed`,
  conflict: `color="${COLOURS.conflict[1]}", fontcolor="${COLOURS.conflict[1]}", penwidth=2.5`,
};

/** Graphviz reads backslash escapes and HTML entities in a label. */
function label(lines: readonly string[]): string {
  return `"${lines.map((line) => line.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")).join("\\n")}"`;
}

export function toDot({ nodes, edges }: Drawing): string {
  return [
    "digraph tftree {",
    "  graph [rankdir=LR, nodesep=0.15];",
    `  node [shape=box, fontname=Helvetica, fontsize=11, fontcolor="${TEXT_COLOUR}"];`,
    "  edge [fontname=Helvetica, fontsize=10];",
    ...nodes.map(({ id, lines, look, isProvider }) => {
      const style = `filled${isProvider ? ",rounded" : ""}${look === "missing" ? ",dashed" : ""}`;
      const [fill, line] = COLOURS[look];
      return `  ${id} [label=${label(lines)}, style="${style}", fillcolor="${fill}", color="${line}"];`;
    }),
    ...edges.map(({ from, to, lines, look }) => `  ${from} -> ${to} [label=${label(lines)}, ${EDGES[look]}];`),
    "}\n",
  ].join("\n");
}
