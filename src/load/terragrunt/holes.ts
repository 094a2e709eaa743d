import { type Range, Source, textOf } from "../../diagnostics/source.js";
import { childrenOf } from "../../hcl/children.js";
import { parseNative } from "../../hcl/parse.js";
import type { Attribute, Block, Body, Expression } from "../../hcl/syntax.js";
import { computed, joinedText, type Replacement, replace, type Segment } from "./segments.js";

/** What the parser reads as an unknown value, in generated text. */
const UNKNOWN_EXPRESSION = "\ufffc";

/** Arguments that the loader needs, by the type of their block. Without one, the whole block would mislead. */
const NEEDED_ARGUMENTS = new Map([
  ["provider", ["alias", "version", "for_each"]],
  ["module", ["source", "version", "providers"]],
  ["resource", ["provider"]],
  ["data", ["provider"]],
  ["ephemeral", ["provider"]],
  ["variable", ["type"]],
]);
/** The blocks inside `terraform` that only the backend reads. */
const BACKEND_BLOCKS = ["backend", "cloud", "encryption", "provider_meta"];

/** Generated text that the parser can read. */
export interface Mended {
  readonly segments: readonly Segment[];
  /** The unknown segments that may hide blocks, providers or constraints. */
  readonly needed: readonly Segment[];
}

interface Hole {
  readonly segment: Segment;
  readonly offset: number;
  /** Whether it stands for whole lines. */
  readonly isLines: boolean;
}

/**
 * Makes text with unknown segments readable. It is parsed once with a word or a line end in each hole. Then the
 * smallest expression around a hole becomes unknown or, where the loader needs a constant, its item is left out.
 */
export function mendHoles(given: readonly Segment[]): Mended {
  if (given.every(({ kind }) => kind !== "unknown")) return { segments: given, needed: [] };
  const { segments, holes } = withPlaceholders(given);
  const errors: Range[] = [];
  const body = parseNative(new Source("", joinedText(segments)), (_, range) => range && errors.push(range));
  const mender = new Mender(holes);
  if (errors.length > 0) mender.dropBroken(body, errors);
  mender.mendFile(body);
  return { segments: replace(segments, mender.replacements), needed: [...mender.needed] };
}

function withPlaceholders(given: readonly Segment[]): { segments: Segment[]; holes: Hole[] } {
  const text = joinedText(given);
  const holes: Hole[] = [];
  let offset = 0;
  const segments = given.map((segment) => {
    if (segment.kind !== "unknown") {
      offset += segment.text.length;
      return segment;
    }
    const isDirective = segment.unknown?.expression.kind.startsWith("template-") ?? false;
    const isLines = isAloneOnLine(text, offset) || (isDirective && textOf(segment.origin).includes("\n"));
    holes.push({ segment, offset: offset + holes.length, isLines });
    return { ...segment, text: isLines ? "\n" : "_" };
  });
  return { segments, holes };
}

function isAloneOnLine(text: string, offset: number): boolean {
  const isBlankTowards = (step: number, from: number): boolean => {
    let at = from;
    while (text[at] === " " || text[at] === "\t" || text[at] === "\r") at += step;
    return text[at] === undefined || text[at] === "\n";
  };
  return isBlankTowards(-1, offset - 1) && isBlankTowards(1, offset);
}

class Mender {
  readonly replacements: Replacement[] = [];
  readonly needed = new Set<Segment>();

  constructor(private readonly holes: readonly Hole[]) {}

  /** A hole may be why the text does not parse, so that is no error. Only the blocks that do parse are kept. */
  dropBroken(body: Body, errors: readonly Range[]): void {
    const isWhole = (block: Block): boolean => errors.every(({ start }) => start < block.start || start > block.end);
    let start = 0;
    for (const block of [...body.blocks.filter(isWhole), { start: body.end, end: body.end }]) {
      const [first] = this.holes;
      if (first && start < block.start)
        this.replacements.push({ start, end: block.start, by: computed("\n", first.segment.origin) });
      start = block.end;
    }
    for (const { segment } of this.holes) this.needed.add(segment);
  }

  mendFile(body: Body): void {
    this.need(this.linesAmongItems(body));
    for (const attribute of body.attributes) this.mendExpression(attribute.expression);
    for (const block of body.blocks) {
      const neededNames = NEEDED_ARGUMENTS.get(block.type) ?? [];
      const needed = [block.header, ...block.body.attributes.filter(({ name }) => neededNames.includes(name))];
      const holes = needed.flatMap((range) => this.within(range));
      if (holes.length > 0) this.drop(block, holes);
      else if (block.type === "terraform") this.mendSettings(block.body);
      else if (block.type === "provider") this.mendProvider(block.body);
      else this.mendBody(block.body, true);
    }
  }

  private mendProvider(body: Body): void {
    const mayName = ({ segment }: Hole): boolean => /\b(alias|version)\s*=/.test(textOf(segment.origin));
    this.need(this.linesAmongItems(body).filter(mayName));
    this.mendBody(body, false);
  }

  private mendSettings(body: Body): void {
    this.need(this.linesAmongItems(body));
    for (const attribute of body.attributes) this.drop(attribute, this.within(attribute));
    for (const block of body.blocks) {
      if (block.type === "required_providers") {
        this.need(this.linesAmongItems(block.body));
        for (const attribute of block.body.attributes) this.mendRequirement(attribute);
      } else if (!BACKEND_BLOCKS.includes(block.type)) this.drop(block, this.within(block));
      else if (this.within(block.header).length > 0) this.replaceBy(block, undefined);
      else this.mendBody(block.body, false);
    }
  }

  /** A provider whose constraint is unknown is still required. */
  private mendRequirement(attribute: Attribute): void {
    const { expression } = attribute;
    const holes = this.within(attribute);
    const version = expression.kind === "object" && expression.items.find(({ key }) => textOf(key) === "version");
    if (version && holes.length > 0 && this.within(version.value).length === holes.length) {
      const comma = /^[ \t]*,/.exec(attribute.source.text.slice(version.value.end, attribute.end))?.[0] ?? "";
      this.drop({ start: version.key.start, end: version.value.end + comma.length }, holes);
    } else this.drop(attribute, holes);
  }

  private mendBody(body: Body, needsItems: boolean): void {
    if (this.within(body).length === 0) return;
    if (needsItems) this.need(this.linesAmongItems(body));
    for (const attribute of body.attributes) {
      if (this.within(attribute.nameRange).length === 0) this.mendExpression(attribute.expression);
      else if (needsItems) this.drop(attribute, this.within(attribute.nameRange));
      else this.replaceBy(attribute, undefined);
    }
    for (const block of body.blocks) this.mendBody(block.body, needsItems);
  }

  private mendExpression(node: Expression): void {
    const holes = this.within(node);
    const [first] = holes;
    if (!first) return;
    const parts =
      node.kind === "tuple" ? childrenOf(node) : node.kind === "object" ? node.items.map(({ value }) => value) : [];
    // A hole that is a whole item of a list may stand for any number of them.
    const isInOneValue = (part: Expression): boolean => node.kind === "object" || part.kind !== "variable";
    const inParts = parts.filter(isInOneValue).reduce((count, part) => count + this.within(part).length, 0);
    if (inParts === holes.length) for (const part of parts) this.mendExpression(part);
    else this.replaceBy(node, { ...first.segment, text: UNKNOWN_EXPRESSION });
  }

  private linesAmongItems(body: Body): Hole[] {
    const inItems = new Set([...body.attributes, ...body.blocks].flatMap((item) => this.within(item)));
    return this.within(body).filter((hole) => hole.isLines && !inItems.has(hole));
  }

  private need(holes: readonly Hole[]): void {
    for (const { segment } of holes) this.needed.add(segment);
  }

  private drop(item: Omit<Range, "source">, holes: readonly Hole[]): void {
    if (holes.length > 0) this.replaceBy(item, undefined);
    this.need(holes);
  }

  private replaceBy({ start, end }: Omit<Range, "source">, by: Segment | undefined): void {
    this.replacements.push({ start, end, by });
  }

  private within({ start, end }: Range): Hole[] {
    return this.holes.slice(this.countBefore(start), this.countBefore(end));
  }

  private countBefore(offset: number): number {
    let [low, high] = [0, this.holes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.holes[middle]?.offset ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
