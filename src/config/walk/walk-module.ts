import { textOf } from "../../diagnostics/source.js";
import type { Reference } from "../../hcl/references.js";
import type { Attribute, Block, CallExpression, Expression } from "../../hcl/syntax.js";
import { walkExpression } from "../../hcl/walk.js";
import type { Module } from "../module.js";
import { type ModulePart, partsOf } from "./parts.js";
import { expressionsAt, namesAt, peekExpressionsAt, type Site, walkPart } from "./sites.js";

/** What to call for the contents of a module. `blocks` are those around each, outermost first. */
export interface Visitor {
  block?(block: Block, blocks: readonly Block[]): void;
  attribute?(attribute: Attribute, blocks: readonly Block[], site: Site): void;
  /** Every node of every argument, also of a type or a default. `site.role` says whether the engine evaluates it. */
  expression?(expression: Expression, blocks: readonly Block[], site: Site): void;
  /** Every reference to something in the module. Types, keywords, provider names and iterators are none. */
  reference?(reference: Reference, blocks: readonly Block[], site: Site): void;
  /** Every call of a function. `list(string)` in a type is none. */
  call?(call: CallExpression, blocks: readonly Block[], site: Site): void;
  /** For speed: a top-level block or a local value may be skipped if its text does not match. */
  readonly mentioning?: RegExp;
}

/**
 * Visits a module as the engine sees it, with override files applied. A local value is an attribute in no block. In
 * JSON files a provider's own nested blocks are attributes, since only its schema could tell the two apart.
 *
 * @example
 * walkModule(loadModule("modules/net"), { call: ({ name }) => console.log(name) });
 */
export function walkModule(module: Module, visitor: Visitor): void {
  // The text of an overridden block is not all that it holds.
  const pattern = module.files.some(({ isOverride }) => isOverride) ? undefined : visitor.mentioning;
  const block = visitor.block?.bind(visitor);
  const site = (found: Site): void => visitSite(found, visitor);
  for (const part of partsOf(module)) if (!pattern || mayMention(part, pattern)) walkPart(part, { block, site });
}

/** JSON may spell any letter as an escape, and keeps a block's labels outside its text. */
function mayMention(part: ModulePart, pattern: RegExp): boolean {
  const written = part.kind === "local" ? part.declaration.attribute : part.declaration.block;
  return written.source.isJson || textOf(written).search(pattern) >= 0;
}

function visitSite(site: Site, visitor: Visitor): void {
  const { attribute, blocks } = site;
  visitor.attribute?.(attribute, blocks, site);
  if (visitor.expression) {
    const enter = (node: Expression): boolean => {
      visitor.expression?.(node, blocks, site);
      // A JSON string is a template only where it is evaluated.
      return node.kind !== "json-string" || site.role === "value";
    };
    walkExpression(attribute.expression, { enter });
  }
  if (!visitor.reference && !visitor.call) return;
  // A call is a node, which must keep its identity. A reference is not.
  const { references, calls } = namesAt(site, visitor.call ? expressionsAt(site) : peekExpressionsAt(site));
  for (const reference of references) visitor.reference?.(reference, blocks, site);
  for (const call of calls) visitor.call?.(call, blocks, site);
}
