import type { Expression, ObjectItem } from "../syntax.js";
import { Char } from "./characters.js";
import { expression } from "./expression.js";
import type { Scanner } from "./scanner.js";

/** Tuple = "[" (Expression ("," Expression)* ","?)? "]" */
export function tupleOrFor(scanner: Scanner): Expression {
  const start = scanner.offset++;
  const outer = scanner.ignoresNewlines;
  scanner.ignoresNewlines = true;
  if (scanner.acceptKeyword("for")) return forExpression(scanner, start, Char.CloseBracket, outer);
  const items: Expression[] = [];
  while (!scanner.accept(Char.CloseBracket)) {
    const item = expression(scanner);
    if (scanner.builds) items.push(item);
    if (!scanner.accept(Char.Comma) && scanner.peek() !== Char.CloseBracket) {
      scanner.expectedOrUnclosed('"," or "]" after the item', start);
    }
  }
  scanner.ignoresNewlines = outer;
  return { kind: "tuple", source: scanner.source, start, end: scanner.offset, items };
}

/** Object = "{" (Expression ("=" | ":") Expression ("," | Newline)?)* "}" */
export function objectOrFor(scanner: Scanner): Expression {
  const start = scanner.offset++;
  const outer = scanner.ignoresNewlines;
  scanner.ignoresNewlines = true;
  if (scanner.acceptKeyword("for")) return forExpression(scanner, start, Char.CloseBrace, outer);
  scanner.ignoresNewlines = false;
  const items: ObjectItem[] = [];
  while (scanner.peekPastNewlines() !== Char.CloseBrace) {
    const key = expression(scanner);
    if (!scanner.acceptEquals() && !scanner.accept(Char.Colon)) scanner.expectedOrUnclosed('"=" after the key', start);
    const value = expression(scanner);
    if (scanner.builds) items.push({ key: asKey(key), value });
    const next = scanner.peek();
    if (next === Char.Comma || next === Char.Newline) scanner.offset++;
    else if (next !== Char.CloseBrace) scanner.expectedOrUnclosed('",", a new line or "}" after the value', start);
  }
  scanner.ignoresNewlines = outer;
  return { kind: "object", source: scanner.source, start, end: ++scanner.offset, items };
}

function asKey(key: Expression): Expression {
  if (key.kind !== "variable" && key.kind !== "literal") return key;
  const name = key.kind === "variable" ? key.name : String(key.value);
  return { kind: "key", source: key.source, start: key.start, end: key.end, name };
}

/** What follows the word "for", in an expression or a template. */
export interface ForIntro {
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
}

/** ForIntro = Identifier ("," Identifier)? "in" Expression */
export function forIntro(scanner: Scanner): ForIntro {
  scanner.peek();
  let keyName: string | undefined;
  let valueName = scanner.name('a variable name after "for"');
  if (scanner.accept(Char.Comma)) {
    keyName = valueName;
    scanner.peek();
    valueName = scanner.name("a second variable name");
  }
  if (!scanner.acceptKeyword("in")) scanner.expected('"in" after the variable names');
  return { keyName, valueName, collection: expression(scanner) };
}

/** For = "for" ForIntro ":" (Expression "=>")? Expression "..."? ("if" Expression)?, inside "[]" or "{}" */
function forExpression(scanner: Scanner, start: number, close: Char, outerIgnoresNewlines: boolean): Expression {
  const { keyName, valueName, collection } = forIntro(scanner);
  if (!scanner.accept(Char.Colon)) scanner.expected('":" after the collection');
  let key: Expression | undefined;
  let value = expression(scanner);
  if (scanner.acceptSymbol("=>")) {
    key = value;
    value = expression(scanner);
  }
  const groups = scanner.acceptSymbol("...");
  const afterGroups = scanner.offset;
  const condition = scanner.acceptKeyword("if") ? expression(scanner) : undefined;
  if (!scanner.accept(close)) scanner.expected(`"${String.fromCharCode(close)}" to end the "for"`);
  scanner.ignoresNewlines = outerIgnoresNewlines;
  if (close === Char.CloseBrace) {
    if (!key) scanner.fail(value, 'A "for" between braces builds an object, so it needs "key => value".');
  } else if (key || groups) {
    const range = key ?? scanner.range(afterGroups - 3, afterGroups);
    scanner.fail(range, 'A "for" between square brackets builds a list. Use braces for "=>" and "...".');
  }
  const { source, offset: end } = scanner;
  return { kind: "for", source, start, end, keyName, valueName, collection, key, value, groups, condition };
}
