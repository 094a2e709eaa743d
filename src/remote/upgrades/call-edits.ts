import { joinSubdirectory } from "../../addresses/subdirectory.js";
import { type Range, textOf } from "../../diagnostics/source.js";
import { type Edit, replaceText } from "../../hcl/edits/edit.js";
import { lineStart, nextLine } from "../../hcl/edits/lines.js";
import { stringLiteral } from "../../hcl/edits/new-text.js";
import { setAttribute } from "../../hcl/edits/write.js";
import type { Expression } from "../../hcl/syntax.js";
import type { RemoteCall } from "./calls.js";
import type { TagLine, VersionTag } from "./git-tags.js";

/** How a call comes to ask for another release. */
export interface CallChange {
  /** The first selects the release. Any other mends a comment. */
  readonly edits: readonly [Edit, ...Edit[]];
  /** The new value, without what the edit may put around it. */
  readonly text: string;
  /** If true, the edit puts a constant in place of an expression. It serves to try the release, and is not to be written. */
  readonly isComputed: boolean;
}

const VERSION_IN_COMMENT = /(?<![\w.])v?(\d+(?:\.\d+)+(?:-[a-z][\w.]*)?)(?![\w-]|\.\d)/gi;
const COMMENT_LINE = /^\s*(?:#|\/\/)/;

function isConstant(expression: Expression): boolean {
  return expression.kind === "json-string"
    ? !expression.value.includes("${")
    : expression.kind === "string" || expression.kind === "number";
}

/** The value of a parameter of a source, if it is written out. */
function parameterRange(range: Range, name: string): Range | undefined {
  const match = new RegExp(`(?<=[?&]${name}=)[^&"$\\\\]+(?=[&"])`).exec(textOf(range));
  const start = range.start + (match?.index ?? 0);
  return match ? { source: range.source, start, end: start + match[0].length } : undefined;
}

function changeParameter({ sourceRange }: RemoteCall, name: string, value: string, wholeSource: string): CallChange {
  const range = parameterRange(sourceRange, name);
  const edit = range ? replaceText(range, value) : replaceText(sourceRange, stringLiteral(wholeSource));
  return { edits: [edit], text: edit.text, isComputed: !range };
}

/** Gives the call of a registry module another version constraint. */
export function changeVersion(call: RemoteCall, constraint: string): CallChange {
  const { block, source, subdirectory } = call;
  if (!block) {
    const value = encodeURIComponent(constraint);
    return changeParameter(
      call,
      "version",
      value,
      `tfr://${joinSubdirectory(source.normalized, subdirectory)}?version=${value}`,
    );
  }
  const written = block.version?.expression;
  const text = stringLiteral(constraint);
  const edit = written ? replaceText(written, text) : setAttribute(block.block, "version", text, { after: "source" });
  return { edits: [edit], text, isComputed: written !== undefined && !isConstant(written) };
}

/** Gives a Git source another release. A commit stays a commit, of the same length. */
export function changeRef(call: RemoteCall, oldRef: string, line: TagLine, tag: VersionTag): CallChange {
  const prefix = oldRef.slice(0, -line.current.name.length);
  const ref = line.isCommit ? tag.commit.slice(0, oldRef.length) : prefix + tag.name;
  const value = encodeURIComponent(ref).replaceAll("%2F", "/").replaceAll("%40", "@");
  const whole = joinSubdirectory(call.source.normalized, call.subdirectory).replace(/(?<=[?&]ref=)[^&]*/, () => value);
  const change = changeParameter(call, "ref", value, whole);
  return { ...change, edits: [change.edits[0], ...commentEdits(call.sourceRange, line, tag)] };
}

/** The comment at the end of a source's line, and then the comment lines next to it. */
export function commentsBeside({ source, start, end }: Range): Range[] {
  const below = source.isJson ? undefined : nextLine(source, end);
  if (below === undefined) return [];
  const top = lineStart(source, start);
  const neighbours = [
    { source, start: lineStart(source, Math.max(top - 1, 0)), end: top },
    { source, start: below, end: nextLine(source, below) ?? below },
  ];
  return [{ source, start: end, end: below }, ...neighbours.filter((range) => COMMENT_LINE.test(textOf(range)))];
}

/** Comments that name the old release get the new one. So does one that gives a commit another version, and is out of date. */
function commentEdits(sourceRange: Range, { current, isCommit }: TagLine, tag: VersionTag): Edit[] {
  const numbersOf = ({ name, family }: VersionTag): string => name.slice(family.length).replace(/^v/i, "");
  return commentsBeside(sourceRange).flatMap((comment, index) => {
    const text = textOf(comment);
    const mentions = [...text.matchAll(VERSION_IN_COMMENT)];
    const isLabel = isCommit && index === 0 && mentions.length === 1 && text.trim().split(/\s+/).length <= 3;
    return mentions
      .filter(([, numbers]) => isLabel || numbers === numbersOf(current))
      .map(({ 0: mention, 1: numbers = "", index: offset }) => {
        const end = comment.start + offset + mention.length;
        return replaceText({ source: comment.source, start: end - numbers.length, end }, numbersOf(tag));
      });
  });
}
