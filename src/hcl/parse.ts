import { ignoreProblems, type Report } from "../diagnostics/diagnostic.js";
import type { Source } from "../diagnostics/source.js";
import { reportDuplicateAttributes } from "./duplicates.js";
import { Char, skipFiller } from "./native/characters.js";
import { expression } from "./native/expression.js";
import { attempt, type Items, Recovery, reportFailure } from "./native/recovery.js";
import { Scanner, SyntaxFailure } from "./native/scanner.js";
import { item } from "./native/structure.js";
import { bareTemplate } from "./native/template.js";
import { unreadBody } from "./schema.js";
import type { Body, Expression } from "./syntax.js";

/** Passes on only the first problem at each offset. */
function oncePerPlace(report: Report): Report {
  let seen: Set<number | undefined> | undefined;
  return (code, range, detail, related) => {
    seen ??= new Set();
    if (!seen.has(range?.start)) report(code, range, detail, related);
    seen.add(range?.start);
  };
}

/** Parses a file in native syntax. After a syntax error it resumes at the next item of the same body. */
export function parseNative(source: Source, reportEach: Report): Body {
  const { text } = source;
  const report = oncePerPlace(reportEach);
  const items: Items = { attributes: [], blocks: [], errors: [] };
  const { attributes, blocks, errors } = items;
  let scanner = new Scanner(source, source.contentStart);
  let start = scanner.offset;
  const readItems = (): void => {
    for (;;) {
      // Even the way to an item can fail, on a comment that is never closed.
      start = scanner.offset;
      if (scanner.peekPastNewlines() === Char.End) return;
      start = scanner.offset;
      item(scanner, attributes, blocks, report);
    }
  };
  let recovery: Recovery | undefined;
  let truncated = false;
  for (let failure = attempt(readItems); failure; failure = attempt(readItems)) {
    // After one mistake, a closing bracket on its own is what is left of that.
    if (!truncated || !")]}".includes(text.charAt(start))) reportFailure(failure, report);
    truncated = true;
    if (failure.code === "file-too-large") return unreadBody(source);
    if (failure.code !== "syntax-error") break;
    recovery ??= new Recovery(source, report);
    const { offset, weight } = scanner;
    scanner = new Scanner(source, recovery.resume(skipFiller(text, start), offset, items));
    scanner.weight = weight;
  }
  reportDuplicateAttributes(attributes, report);
  const weight = scanner.weight + (recovery?.weight ?? 0);
  const body: Body = { syntax: "native", source, start: 0, end: text.length, attributes, blocks, truncated, weight };
  return truncated ? { ...body, errors } : body;
}

function parseWhole(source: Source, report: Report, rule: (scanner: Scanner) => Expression): Expression | undefined {
  const result = attempt(() => rule(new Scanner(source, source.contentStart)));
  if (!(result instanceof SyntaxFailure)) return result;
  reportFailure(result, report);
  return undefined;
}

/** Parses a text that is one expression. Gives nothing after a syntax error. */
export function parseExpression(source: Source, report: Report = ignoreProblems): Expression | undefined {
  return parseWhole(source, report, (scanner) => {
    scanner.ignoresNewlines = true;
    const result = expression(scanner);
    return scanner.peek() === Char.End ? result : scanner.expected("the end of the expression");
  });
}

/** Parses a text that is one template, such as a template file. Gives nothing after a syntax error. */
export function parseTemplate(source: Source, report: Report = ignoreProblems): Expression | undefined {
  return parseWhole(source, report, bareTemplate);
}
