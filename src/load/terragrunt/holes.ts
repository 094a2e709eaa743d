// Makes generated text with unknown parts readable. The smallest expression around a hole becomes unknown. Where the
// loader needs a constant, as for a provider's alias, the whole item is left out and the module is incomplete.

import { type Range, Source, textOf } from "../../diagnostics/source.js";
import { parseNative } from "../../hcl/parse.js";
import type { Attribute, Block, Body, Expression } from "../../hcl/syntax.js";
import { childrenOf } from "../../hcl/syntax.js";
import { isKnown } from "../../hcl/values/measure.js";
import { objectValue, stringValue, tupleValue, type Value } from "../../hcl/values/value.js";
import { firstIndexWhere } from "../../util/collections.js";
import { HOLE, type Stretch } from "./generated-text.js";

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

interface TextHole {
  readonly stretch: Stretch;
  readonly offset: number;
  /** Whether it stands for whole lines. */
  readonly isLines: boolean;
}

type Offsets = Omit<Range, "source">;

/** Mends text in native syntax without moving any of it. `needed` may hide blocks, providers or constraints. */
export function fillHoles(text: string, stretches: readonly Stretch[]): { text: string; needed: Stretch[] } {
  const holes = stretches.flatMap((stretch) => (stretch.kind === "unknown" ? holesIn(text, stretch) : []));
  if (holes.length === 0) return { text, needed: [] };
  const mender = new HoleFiller(text, holes);
  const errors: Range[] = [];
  const body = parseNative(new Source("", mender.text), (_, range) => range && errors.push(range));
  mender.mendFile(body);
  if (errors.length > 0) mender.dropBroken(body, errors);
  return { text: mender.text, needed: [...mender.needed] };
}

function holesIn(text: string, stretch: Stretch): TextHole[] {
  const isDirective = stretch.lead?.expression.kind.startsWith("template-") && textOf(stretch.origin).includes("\n");
  return Array.from(text.slice(stretch.start, stretch.end).matchAll(new RegExp(HOLE, "g")), ({ index }) => {
    const offset = stretch.start + index;
    return { stretch, offset, isLines: isDirective || isAloneOnLine(text, offset) };
  });
}

function isAloneOnLine(text: string, offset: number): boolean {
  const isBlankTowards = (step: number): boolean => {
    let at = offset + step;
    while (at >= 0 && at < text.length && ` \t\r${HOLE}`.includes(text.charAt(at))) at += step;
    return text[at] === undefined || text[at] === "\n";
  };
  return isBlankTowards(-1) && isBlankTowards(1);
}

class HoleFiller {
  readonly needed = new Set<Stretch>();
  private readonly characters: string[];

  /** The text is first parsed with a word or a line end in each hole. */
  constructor(
    text: string,
    private readonly holes: readonly TextHole[],
  ) {
    this.characters = text.split("");
    for (const { offset, isLines } of holes) this.characters[offset] = isLines ? "\n" : "_";
  }

  get text(): string {
    return this.characters.join("");
  }

  /** A hole may be why the text does not parse, so that is no error. Only the blocks that do parse are kept. */
  dropBroken(body: Body, errors: readonly Range[]): void {
    const isWhole = (block: Block): boolean => errors.every(({ start }) => start < block.start || start > block.end);
    let start = 0;
    for (const block of [...body.blocks.filter(isWhole), { start: body.end, end: body.end }]) {
      this.characters.fill("\n", start, block.start);
      start = block.end;
    }
    this.need(this.holes);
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
    const mayName = ({ stretch }: TextHole): boolean => /\b(alias|version)\s*=/.test(textOf(stretch.origin));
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
      else if (this.within(block.header).length > 0) this.blank(block);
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
      else this.blank(attribute);
    }
    for (const block of body.blocks) this.mendBody(block.body, needsItems);
  }

  private mendExpression(node: Expression): void {
    const holes = this.within(node);
    if (holes.length === 0) return;
    const parts =
      node.kind === "tuple" ? childrenOf(node) : node.kind === "object" ? node.items.map(({ value }) => value) : [];
    // A hole that is a whole item of a list may stand for any number of them.
    const isInOneValue = (part: Expression): boolean => node.kind === "object" || part.kind !== "variable";
    const inParts = parts.filter(isInOneValue).reduce((count, part) => count + this.within(part).length, 0);
    if (inParts === holes.length) for (const part of parts) this.mendExpression(part);
    else this.blank(node, HOLE);
  }

  private linesAmongItems(body: Body): TextHole[] {
    const inItems = new Set([...body.attributes, ...body.blocks].flatMap((item) => this.within(item)));
    return this.within(body).filter((hole) => hole.isLines && !inItems.has(hole));
  }

  private need(holes: readonly TextHole[]): void {
    for (const { stretch } of holes) this.needed.add(stretch);
  }

  private drop(item: Offsets, holes: readonly TextHole[]): void {
    if (holes.length > 0) this.blank(item);
    this.need(holes);
  }

  private blank({ start, end }: Offsets, first = " "): void {
    this.characters.fill(" ", start, end)[start] = first;
  }

  private within({ start, end }: Range): TextHole[] {
    return this.holes.slice(this.countBefore(start), this.countBefore(end));
  }

  private countBefore(offset: number): number {
    return firstIndexWhere(this.holes, (hole) => hole.offset >= offset);
  }
}

/** How many names lead to a block in JSON syntax, with its type: three for `resource.aws_vpc.main`. */
const BLOCK_DEPTHS: Readonly<Record<string, number>> = { locals: 1, terraform: 1, resource: 3, data: 3, ephemeral: 3 };
/** In JSON these look like arguments, but cannot be unknown. */
const NESTED_BLOCKS = ["lifecycle", "dynamic", "provisioner", "connection", "validation", "depends_on"];

/** Mends a document in JSON syntax. `isWhole` is false if something was left out. */
export function fillJsonHoles(
  document: Value,
  isVariableFile: boolean,
): { document: Value | undefined; isWhole: boolean } {
  let isWhole = true;
  const mayBeUnknown = ([type = "", ...names]: readonly string[]): boolean => {
    if (isVariableFile) return type !== "";
    if (type === "terraform") return BACKEND_BLOCKS.includes(names[0] ?? "") && names.length > 2;
    return names.length >= (BLOCK_DEPTHS[type] ?? 2);
  };
  const mend = (value: Value, path: readonly string[]): Value | undefined => {
    if (isKnown(value)) return value;
    if ("items" in value) return tupleValue(value.items.flatMap((item) => mend(item, path) ?? []));
    const [type = ""] = path;
    const isBlock = !isVariableFile && type !== "locals" && path.length === (BLOCK_DEPTHS[type] ?? 2);
    const needed = isBlock ? [...(NEEDED_ARGUMENTS.get(type) ?? []), ...NESTED_BLOCKS] : [];
    if ("entries" in value && needed.every((name) => isKnown(value.entries.get(name) ?? stringValue("")))) {
      const entries = Array.from(value.entries, ([name, item]) => [name, mend(item, [...path, name])] as const);
      const kept = entries.flatMap(([name, item]) => (item ? [[name, item] as const] : []));
      return kept.length > 0 ? objectValue(kept) : undefined;
    }
    if (mayBeUnknown(path)) return stringValue(HOLE);
    isWhole = false;
    return undefined;
  };
  return { document: mend(document, []), isWhole };
}
