import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { NOTHING } from "../../hcl/compact.js";
import { bindIterator, isJsonDynamic, looksLikeJsonBlock } from "../../hcl/dynamic.js";
import { jsonBlocks } from "../../hcl/json/body.js";
import { quotedExpression } from "../../hcl/json/string.js";
import type { Peeks } from "../../hcl/native/nodes.js";
import { peekExpression } from "../../hcl/native/nodes.js";
import { namesIn, type UsedNames } from "../../hcl/references.js";
import type { Attribute, Block, Expression } from "../../hcl/syntax.js";
import type { Binding } from "../../hcl/walk.js";
import type { ModulePart } from "./parts.js";
import { type ArgumentRole, type BlockRules, DYNAMIC, OPEN, STATIC, TOP_LEVEL, VALUES } from "./places.js";

/** One argument of a module, and all that surrounds it. */
export interface Site {
  readonly attribute: Attribute;
  readonly role: ArgumentRole;
  readonly part: ModulePart;
  /** The blocks around the argument, outermost first. A local value is in none. */
  readonly blocks: readonly Block[];
  /** The iterators of the `dynamic` blocks that it can see. */
  readonly bindings: Binding | undefined;
}

/** What `walkPart` calls. */
export interface PartVisitor {
  block?(block: Block, blocks: readonly Block[]): void;
  site(site: Site): void;
  /** With this, the walk leaves no tree in the module, and its nodes need not be those that other walks meet. */
  readonly peeks?: Peeks;
}

/** Visits the arguments and blocks of one part of a module, in either syntax. */
export function walkPart(part: ModulePart, visitor: PartVisitor): void {
  if (part.kind === "local") {
    visitor.site({ attribute: part.declaration.attribute, role: "value", part, blocks: NOTHING, bindings: undefined });
    return;
  }
  const visitBlock = (block: Block, place: BlockRules, around: readonly Block[], outer: Binding | undefined): void => {
    // The data source of a check is a part of its own.
    if (part.kind === "check" && block.type === "data") return;
    visitor.block?.(block, around);
    const blocks = [...around, block];
    const inner = place === DYNAMIC ? bindIterator(block, outer) : outer;
    for (const attribute of block.body.attributes) {
      const nested = attribute.syntax === "json" ? jsonBlockPlace(attribute, place) : undefined;
      if (nested) {
        for (const child of jsonBlocks(attribute, nested.labels, ignoreProblems))
          visitBlock(child, nested, blocks, inner);
      } else {
        const role = place.roles.get(attribute.name) ?? place.otherRole;
        const bindings = place === DYNAMIC && attribute.name === "for_each" ? outer : inner;
        visitor.site({ attribute, role, part, blocks, bindings });
      }
    }
    for (const child of block.body.blocks) {
      visitBlock(visitor.peeks?.block(child) ?? child, blockPlace(child.type, place), blocks, inner);
    }
  };
  const { block } = part.declaration;
  visitBlock(block, TOP_LEVEL.get(block.type) ?? STATIC, part.within ? [part.within] : NOTHING, undefined);
}

function blockPlace(type: string, around: BlockRules): BlockRules {
  const known = around.blocks.get(type);
  if (known) return known;
  if (around.isOpen) return type === "dynamic" ? DYNAMIC : OPEN;
  return around.otherRole === "value" ? VALUES : STATIC;
}

/** Gives nothing for a JSON property that is an argument, or that can be walked as one. */
function jsonBlockPlace({ name, expression }: Attribute, around: BlockRules): BlockRules | undefined {
  const known = around.blocks.get(name);
  if (known || !around.isOpen || around.roles.has(name) || name === "for_each") return known;
  if (isJsonDynamic(name, expression)) return DYNAMIC;
  return looksLikeJsonBlock(expression) ? OPEN : undefined;
}

/** The parts of an argument that refer to things, each to be walked with the site's `bindings`. */
export function expressionsAt({ attribute, role }: Site): readonly Expression[] {
  return role === "static" ? NOTHING : referringParts(attribute.expression, role);
}

/** The same for one look, as `peekExpression` gives it. */
export function peekExpressionsAt({ attribute, role }: Site, peeks?: Peeks): readonly Expression[] {
  if (role === "static") return NOTHING;
  return referringParts(peeks?.expression(attribute) ?? peekExpression(attribute), role);
}

function referringParts(expression: Expression, role: Exclude<ArgumentRole, "static">): readonly Expression[] {
  switch (role) {
    case "value":
      return [expression];
    case "references":
      return expression.kind === "tuple"
        ? expression.items.flatMap((item) => quotedExpression(item, ignoreProblems) ?? [])
        : NOTHING;
    case "address":
      return expression.kind === "object" ? expression.items.flatMap(({ value }) => keysIn(value)) : keysIn(expression);
  }
}

/** The instance keys of an address, from left to right. */
function keysIn(address: Expression): Expression[] {
  const keys: Expression[] = [];
  for (
    let node = quotedExpression(address, ignoreProblems);
    node?.kind === "index" || node?.kind === "get-attribute";
    node = node.target
  ) {
    if (node.kind === "index") keys.push(node.key);
  }
  return keys.reverse();
}

/** Inside an `encryption` block these name its own blocks, and not resources. */
const ENCRYPTION_ROOTS = ["key_provider", "method"];

/** What an argument refers to in its module, and what it calls. `expressions` are those at the site. */
export function namesAt(site: Site, expressions: readonly Expression[]): UsedNames {
  const names = namesIn(expressions, site.bindings);
  if (site.part.kind !== "terraform") return names;
  return { references: names.references.filter(({ root }) => !ENCRYPTION_ROOTS.includes(root)), calls: names.calls };
}
