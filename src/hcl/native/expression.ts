import { WEIGHT_OF_NAME } from "../limits.js";
import type { BinaryOperator, Expression, NumberExpression } from "../syntax.js";
import { Char, isDigit } from "./characters.js";
import { objectOrFor, tupleOrFor } from "./collection.js";
import { BRACKET_HEIGHT, MAX_HEIGHT, type Scanner } from "./scanner.js";
import { heredoc, quotedTemplate } from "./template.js";

/** An else-branch takes little stack, and long chains of them are common. */
const BRANCH_HEIGHT = 2;

/** Expression = Operation ("?" Expression ":" Expression)? */
export function expression(scanner: Scanner, height = BRACKET_HEIGHT): Expression {
  const { depth, peak } = scanner;
  scanner.depth = scanner.peak = depth + height;
  if (scanner.peak > MAX_HEIGHT) scanner.tooDeep();
  scanner.peek();
  const { source, offset: start } = scanner;
  let result = operation(scanner, 1);
  if (scanner.next === Char.Question) {
    scanner.offset++;
    const whenTrue = expression(scanner);
    if (!scanner.accept(Char.Colon)) scanner.expected('":" and the value for a false condition');
    const whenFalse = expression(scanner, BRANCH_HEIGHT);
    result = { kind: "conditional", source, start, end: scanner.tokenEnd, condition: result, whenTrue, whenFalse };
  }
  scanner.depth = depth;
  if (peak > scanner.peak) scanner.peak = peak;
  return result;
}

/** An expression between brackets, where it may span lines. The cursor stands on the opening one. */
function enclosed(scanner: Scanner, close: Char.CloseParen | Char.CloseBracket): Expression {
  const outer = scanner.ignoresNewlines;
  scanner.ignoresNewlines = true;
  scanner.offset++;
  const inner = expression(scanner);
  if (!scanner.accept(close)) {
    if (close === Char.CloseBracket) scanner.unclosedIndex();
    scanner.expected('")"');
  }
  scanner.ignoresNewlines = outer;
  return inner;
}

/** The cursor is already past any white space, as it is after every operand. */
function peekOperator(scanner: Scanner): BinaryOperator | undefined {
  const code = scanner.next;
  if (code === Char.Newline || code === Char.Comma || code === Char.CloseParen) return undefined;
  const next = scanner.at(scanner.offset + 1);
  switch (code) {
    case Char.Pipe:
      return next === Char.Pipe ? "||" : undefined;
    case Char.Ampersand:
      return next === Char.Ampersand ? "&&" : undefined;
    case Char.Equals:
      return next === Char.Equals ? "==" : undefined;
    case Char.Bang:
      return next === Char.Equals ? "!=" : undefined;
    case Char.Less:
      return next === Char.Equals ? "<=" : "<";
    case Char.Greater:
      return next === Char.Equals ? ">=" : ">";
    case Char.Plus:
      return "+";
    case Char.Minus:
      return "-";
    case Char.Star:
      return "*";
    case Char.Slash:
      return "/";
    case Char.Percent:
      return "%";
    default:
      return undefined;
  }
}

// biome-ignore format: one line for each level
const PRECEDENCE: Readonly<Record<BinaryOperator, number>> = {
  "||": 1,
  "&&": 2,
  "==": 3, "!=": 3,
  "<": 4, "<=": 4, ">": 4, ">=": 4,
  "+": 5, "-": 5,
  "*": 6, "/": 6, "%": 6,
};

/** Operation = Operand (Operator Operand)*, for operators that bind at least as tightly as `weakest`. */
function operation(scanner: Scanner, weakest: number): Expression {
  const start = scanner.offset;
  let left = traversal(scanner, term(scanner), start);
  for (let operator = peekOperator(scanner); operator; operator = peekOperator(scanner)) {
    const precedence = PRECEDENCE[operator];
    if (precedence < weakest) break;
    scanner.offset += operator.length;
    scanner.grow(1);
    scanner.peek();
    const right = operation(scanner, precedence + 1);
    left = { kind: "binary", source: scanner.source, start, end: scanner.tokenEnd, operator, left, right };
  }
  return left;
}

/** Whether the "." at the cursor stands alone, and is not the start of "...". */
function isLoneDot({ text, offset }: Scanner): boolean {
  return text.charCodeAt(offset + 1) !== Char.Dot || text.charCodeAt(offset + 2) !== Char.Dot;
}

/** Operand = Term (Step | "[" Expression "]" | "[" "*" "]" Traversal)* */
function traversal(scanner: Scanner, first: Expression, start: number): Expression {
  let target = first;
  for (
    let code = scanner.peek();
    code === Char.OpenBracket || (code === Char.Dot && isLoneDot(scanner));
    code = scanner.peek()
  ) {
    target = code === Char.Dot ? step(scanner, target, start, true) : indexOrSplat(scanner, target, start);
    scanner.grow(1);
  }
  return target;
}

function indexOrSplat(scanner: Scanner, target: Expression, start: number): Expression {
  const { source, tokenEnd } = scanner;
  if (acceptFullSplat(scanner)) {
    scanner.grow(BRACKET_HEIGHT);
    const each = traversal(scanner, { kind: "splat-item", source, start: tokenEnd, end: scanner.offset }, tokenEnd);
    return { kind: "splat", source, start, end: scanner.tokenEnd, target, each };
  }
  const key = enclosed(scanner, Char.CloseBracket);
  return { kind: "index", source, start, end: scanner.offset, target, key };
}

function acceptFullSplat(scanner: Scanner): boolean {
  const open = scanner.offset++;
  if (scanner.accept(Char.Star)) return scanner.accept(Char.CloseBracket) || scanner.unclosedIndex();
  scanner.offset = open;
  return false;
}

function attributeSplat(scanner: Scanner, target: Expression): Expression {
  const { source, start } = target;
  let each: Expression = { kind: "splat-item", source, start: target.end, end: ++scanner.offset };
  for (; scanner.peek() === Char.Dot && isLoneDot(scanner); scanner.grow(1))
    each = step(scanner, each, each.start, false);
  return { kind: "splat", source, start, end: each.end, target, each };
}

/** Step = "." (Identifier | Digit+ | "*" Step*), with no "*" inside another */
function step(scanner: Scanner, target: Expression, start: number, maySplat: boolean): Expression {
  const { source } = scanner;
  scanner.offset++;
  const code = scanner.peek();
  if (code === Char.Star && maySplat) return attributeSplat(scanner, target);
  if (code > Char.Nine || code < Char.Zero) {
    const name = scanner.name('an attribute name after "."');
    return { kind: "get-attribute", source, start, end: scanner.offset, target, name };
  }
  const key = number(scanner);
  if (key.text.includes(".")) scanner.fail(key, "Indexes in a row need brackets: write [0][1] in place of .0.1.");
  return { kind: "index", source, start, end: key.end, target, key };
}

/** Term = Number | Template | Tuple | Object | For | "(" Expression ")" | ("-" | "!") Operand | Name */
function term(scanner: Scanner): Expression {
  const { source, offset: start, next: code } = scanner;
  scanner.weigh(1);
  switch (code) {
    case Char.Quote:
      return quotedTemplate(scanner);
    case Char.OpenBracket:
      return tupleOrFor(scanner);
    case Char.OpenBrace:
      return objectOrFor(scanner);
    case Char.OpenParen: {
      const inner = enclosed(scanner, Char.CloseParen);
      return { kind: "parentheses", source, start, end: scanner.offset, inner };
    }
    case Char.Less:
      return heredoc(scanner);
    case Char.Minus:
    case Char.Bang: {
      scanner.offset++;
      scanner.grow(BRACKET_HEIGHT);
      scanner.peek();
      const operandStart = scanner.offset;
      const operand = traversal(scanner, term(scanner), operandStart);
      return { kind: "unary", source, start, end: scanner.tokenEnd, operator: code === Char.Bang ? "!" : "-", operand };
    }
    case Char.Hole:
      if (!source.pieces) scanner.expected("an expression");
      return { kind: "error", source, start, end: ++scanner.offset };
    default:
      return isDigit(code) ? number(scanner) : named(scanner);
  }
}

/** Name = "true" | "false" | "null" | Identifier | Call */
function named(scanner: Scanner): Expression {
  const { source, offset: start } = scanner;
  const name = scanner.name("an expression");
  // `term` has counted one.
  scanner.weigh(WEIGHT_OF_NAME - 1);
  const end = scanner.offset;
  const next = scanner.peek();
  if (next === Char.OpenParen || (next === Char.Colon && scanner.at(scanner.offset + 1) === Char.Colon)) {
    return call(scanner, start, name);
  }
  if (name === "true" || name === "false") return { kind: "literal", source, start, end, value: name === "true" };
  if (name === "null") return { kind: "literal", source, start, end, value: null };
  return { kind: "variable", source, start, end, name };
}

/** Call = Identifier ("::" Identifier)* "(" (Expression ("," Expression)* ("," | "...")?)? ")" */
function call(scanner: Scanner, start: number, firstName: string): Expression {
  let name = firstName;
  while (scanner.acceptSymbol("::")) {
    scanner.peek();
    scanner.weigh(1);
    name += `::${scanner.name('a function name after "::"')}`;
  }
  if (!scanner.accept(Char.OpenParen)) scanner.expected('"(" and the arguments of the function');
  const open = scanner.offset - 1;
  const outer = scanner.ignoresNewlines;
  scanner.ignoresNewlines = true;
  const values: Expression[] = [];
  let expandsLast = false;
  while (!scanner.accept(Char.CloseParen)) {
    const value = expression(scanner);
    if (scanner.builds) values.push(value);
    if (scanner.accept(Char.Comma) || scanner.peek() === Char.CloseParen) continue;
    const ellipsis = scanner.range(scanner.offset, scanner.offset + 3);
    expandsLast = scanner.acceptSymbol("...");
    if (!expandsLast) scanner.expectedOrUnclosed('"," or ")" after the argument', open);
    if (scanner.peek() !== Char.CloseParen)
      scanner.fail(ellipsis, 'Only the last argument can be expanded, so ")" must follow "...".');
  }
  scanner.ignoresNewlines = outer;
  return { kind: "call", source: scanner.source, start, end: scanner.offset, name, arguments: values, expandsLast };
}

const NUMBER_TAIL = /(?:\.*(?:[eE][+-]?)?\d+){0,4}/y;
const WELL_FORMED_NUMBER = /^\d+(?:\.\d*)?(?:[eE][+-]?\d+)?$/;

/** Number = Digit+ ("." Digit*)? (("e" | "E") ("+" | "-")? Digit+)? */
function number(scanner: Scanner): NumberExpression {
  const { source, text, offset: start } = scanner;
  let end = start;
  while (isDigit(scanner.at(end))) end++;
  if (scanner.at(end) === Char.Dot || (scanner.at(end) | 32) === Char.LowerE) {
    NUMBER_TAIL.lastIndex = end;
    NUMBER_TAIL.test(text);
    end = NUMBER_TAIL.lastIndex;
    if (!WELL_FORMED_NUMBER.test(text.slice(start, end))) {
      scanner.fail(scanner.range(start, end), "This is not a number. Put versions and addresses in quotes.");
    }
  }
  scanner.offset = end;
  return { kind: "number", source, start, end, text: text.slice(start, end) };
}
