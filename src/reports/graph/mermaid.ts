import { COLOURS, type Drawing, TEXT_COLOUR } from "./drawing.js";

/** Mermaid draws nothing past these, and a diagram cannot raise them itself. */
export const MERMAID_LIMITS = { characters: 50_000, edges: 500 };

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
function label(lines: readonly string[]): string {
  return `"${lines.map(escapeLine).join("\n")}"`;
}

export function toMermaid({ nodes, edges }: Drawing): string {
  const looks = new Set(nodes.map(({ look }) => look));
  const linkStyle = (wanted: string, colour: string): string[] => {
    const indexes = edges.flatMap(({ look }, index) => (look === wanted ? index : []));
    return indexes.length > 0 ? [`linkStyle ${indexes.join()} stroke:${colour}`] : [];
  };
  return `${[
    "flowchart LR",
    ...nodes.map(
      ({ id, lines, look, isProvider }) => `${id}${isProvider ? `(${label(lines)})` : `[${label(lines)}]`}:::${look}`,
    ),
    ...edges.map(
      ({ from, to, lines, look }) => `${from} ${ARROWS[look]}${lines.length > 0 ? `|${label(lines)}|` : ""} ${to}`,
    ),
    ...Array.from(looks, (look) => {
      const [fill, line] = COLOURS[look];
      return `classDef ${look} fill:${fill},stroke:${line},color:${TEXT_COLOUR}${look === "missing" ? ",stroke-dasharray:4" : ""}`;
    }),
    ...linkStyle("after", COLOURS.root[1]),
    ...linkStyle("conflict", COLOURS.conflict[1]),
  ].join("\n  ")}\n`;
}
