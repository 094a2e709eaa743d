import type { Severity } from "../diagnostics/codes.js";
import { type Range, type Source, textOf, writtenRange } from "../diagnostics/source.js";
import { commentsOf } from "../hcl/comments.js";
import { skipFiller } from "../hcl/native/characters.js";
import { parseBody } from "../hcl/parse-body.js";
import type { Body } from "../hcl/syntax.js";
import { ruleSeverity } from "../load/project/project.js";
import type { Root } from "../load/root.js";
import { firstIndexWhere } from "../util/collections.js";
import { memoize } from "../util/memoize.js";
import type { Rule } from "./rule.js";

/** Which codes the caller turns on and off. These win over the project file. */
export interface RuleSwitches {
  /** Codes not to report. */
  readonly disable?: readonly string[] | undefined;
  /** Codes to report even if their rule is off by default, or the project file turns it off. */
  readonly enable?: readonly string[] | undefined;
  /** Run only these rules, and do only the work that they need. Errors of loading and gaps are still reported. */
  readonly only?: readonly string[] | undefined;
}

type RuleKind = Pick<Rule, "code" | "severity" | "offByDefault">;

/** Whether a rule could have a finding anywhere in a root. */
export function mayReport(
  { code, offByDefault }: RuleKind,
  { project }: Root,
  { disable, enable, only }: RuleSwitches,
): boolean {
  if (disable?.includes(code)) return false;
  if (!offByDefault || enable?.includes(code) || only?.includes(code)) return true;
  return project.rules.some((setting) => setting.code === code && setting.severity !== "off");
}

/** How much a finding counts in its place, by the options, ignore comments and the project file. Undefined means not at all. */
export function severityAt(
  { code, severity, offByDefault }: RuleKind,
  place: Range | undefined,
  root: Root,
  { disable, enable, only }: RuleSwitches,
): Severity | undefined {
  const range = place && writtenRange(place);
  if (disable?.includes(code) || (range && isIgnored(code, range))) return undefined;
  const setting = ruleSeverity(root.project, code, range?.source.filename ?? root.directory);
  if (setting === "warning" || setting === "error") return setting;
  const isOff = setting === "off" || (offByDefault && !only?.includes(code));
  return isOff && !enable?.includes(code) ? undefined : severity;
}

const MARKER = "tftree-ignore:";
const COMMENT = /(?:#|\/\/|\/\*)[ \t]*tftree-ignore:[ \t]*([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)/g;

/** By code, the stretches of lines in which it is turned off: in order, and not overlapping. */
type Ignored = ReadonlyMap<string, readonly { readonly first: number; readonly last: number }[]>;

const ignoredIn = /* @__PURE__ */ memoize(
  (source: Source): Ignored => (source.text.includes(MARKER) ? findIgnored(source) : new Map()),
);

export function hasIgnoreComments(code: string, source: Source): boolean {
  return ignoredIn(source).has(code);
}

/**
 * Whether `# tftree-ignore: CODE` covers the start of a range. After code, the comment covers its line; alone, the
 * next line of code. Either way it covers the whole of a block or argument that starts on that line.
 */
export function isIgnored(code: string, { source, start }: Range): boolean {
  const stretches = ignoredIn(source).get(code);
  if (!stretches) return false;
  const { line } = source.position(start);
  const stretch = stretches[firstIndexWhere(stretches, ({ last }) => last >= line)];
  return stretch !== undefined && stretch.first <= line;
}

function findIgnored(source: Source): Ignored {
  const lineOf = (offset: number): number => source.position(offset).line;
  const lastLines = new Map<number, number>();
  const visit = ({ attributes, blocks }: Body): void => {
    for (const { body } of blocks) visit(body);
    for (const { start, end } of [...attributes, ...blocks]) lastLines.set(lineOf(start), lineOf(end));
  };
  visit(parseBody(source));
  // A string in one of Terragrunt's files may be generated code, whose comments count.
  const comments = source.filename.endsWith(".hcl")
    ? [{ source, start: 0, end: source.text.length }]
    : commentsOf(source);
  const found = comments.flatMap((comment) =>
    Array.from(
      textOf(comment).matchAll(COMMENT),
      ({ index, 1: codes = "" }) => [comment.start + index, codes] as const,
    ),
  );

  const ignored = new Map<string, { first: number; last: number }[]>();
  let line = 0;
  for (const [index, codes] of found) {
    if (lineOf(index) > line) line = lineOf(skipFiller(source.text, source.text.lastIndexOf("\n", index) + 1));
    for (const code of codes.split(/[ \t]*,[ \t]*/)) {
      const stretches = ignored.get(code) ?? [];
      ignored.set(code, stretches);
      // What starts inside a block ends inside it.
      if (line > (stretches.at(-1)?.last ?? 0)) stretches.push({ first: line, last: lastLines.get(line) ?? line });
    }
  }
  return ignored;
}
