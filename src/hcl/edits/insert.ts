import { type Range, textOf } from "../../diagnostics/source.js";
import { type Container, writtenIn } from "./container.js";
import { deeper, type Edit, indentAt, insertText, lineStart, nextLine, replaceText, startsLine } from "./edit.js";

/** Where a new attribute goes. By default, and if there is none of that name, it follows the last one. */
export interface Placement {
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

/** Gives new items or blocks for lines with this indentation. */
type Writer = (indent: string) => readonly string[];

function lines(write: Writer, indent: string): string {
  return write(indent)
    .map((text) => `${indent}${text}\n`)
    .join("");
}

function innerIndent(container: Container): string {
  const { kind, source, start, items, blocks } = container;
  const first = writtenIn(container, [...items, ...blocks]).find((part) => startsLine(source, part.start));
  if (first) return indentAt(source, first.start);
  return kind === "file" ? "" : deeper(indentAt(source, start));
}

export function insertAttributes(container: Container, write: Writer, { before, after }: Placement): Edit {
  const { source } = container;
  const items = writtenIn(container, container.items);
  const indent = innerIndent(container);
  const following = before === undefined ? undefined : items.find(({ name }) => name === before);
  const preceding = items.find(({ name }) => after !== undefined && name === after) ?? items.at(-1);
  if (following && startsLine(source, following.start)) {
    return insertText(source, lineStart(source, following.start), lines(write, indent));
  }
  if (container.kind === "object" && !textOf(container).includes("\n")) {
    const text = write(indentAt(source, container.start)).join(", ");
    if (following) return insertText(source, following.start, `${text}, `);
    if (preceding) return insertText(source, preceding.end, `, ${text}`);
    return replaceText(container, `{ ${`${textOf(container).slice(1, -1).trim()} ${text}`.trim()} }`);
  }
  const line = preceding && nextLine(source, preceding.end);
  if (line !== undefined) return insertText(source, line, lines(write, indent));
  if (preceding && container.kind === "object")
    return insertText(source, preceding.end, `, ${write(indent).join(", ")}`);

  const isFirst = !preceding && writtenIn(container, container.blocks).length > 0 && container.kind === "block";
  const top = isFirst ? nextLine(source, container.start + 1) : undefined;
  return top === undefined
    ? append(container, lines(write, indent))
    : insertText(source, top, `${lines(write, indent)}\n`);
}

export function insertBlock(container: Container, write: Writer): Edit {
  const { kind, source, start, end } = container;
  const content = kind === "file" ? source.text : source.text.slice(start + 1, end - 1);
  const needsGap = content.trim() !== "" && !/\n[ \t\r]*\n\s*$/.test(content.slice(content.trimEnd().length));
  return append(container, (needsGap ? "\n" : "") + lines(write, innerIndent(container)));
}

/** Puts whole lines last in a container. */
function append(container: Container, text: string): Edit {
  const { kind, source, start, end } = container;
  if (kind === "file") {
    const endsLine = source.text.length === source.contentStart || source.text.endsWith("\n");
    return insertText(source, source.text.length, endsLine ? text : `\n${text}`);
  }
  if (startsLine(source, end - 1)) return insertText(source, lineStart(source, end - 1), text);
  // A block on one line has to be opened up.
  const inside = textOf(container).slice(1, -1).trim();
  const outer = indentAt(source, start);
  return replaceText(container, `{\n${inside && `${deeper(outer)}${inside}\n`}${text}${outer}}`);
}

/** Adds to a JSON object, with the white space that its present properties have before them. */
export function insertProperties(
  container: Container,
  properties: readonly string[],
  { before, after }: Placement,
): Edit {
  const { source } = container;
  const items = writtenIn(container, container.items);
  const gapBefore = ({ start }: Range): string => (startsLine(source, start) ? `\n${indentAt(source, start)}` : " ");
  const following = before === undefined ? undefined : items.find(({ name }) => name === before);
  if (following)
    return insertText(source, following.start, properties.map((text) => `${text},${gapBefore(following)}`).join(""));
  const preceding = items.find(({ name }) => after !== undefined && name === after) ?? items.at(-1);
  if (preceding)
    return insertText(source, preceding.end, properties.map((text) => `,${gapBefore(preceding)}${text}`).join(""));

  // What is left has no property but a comment, or is `null` or an array with no object.
  const opening = /\{\s*(")?/.exec(textOf(container));
  if (!opening) return replaceText(container, `{ ${properties.join(", ")} }`);
  return insertText(source, container.start + opening.index + 1, ` ${properties.join(", ")}${opening[1] ? "," : " "}`);
}
