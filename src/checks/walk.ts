import type { Declaration } from "../config/decoder.js";
import type { Module } from "../config/module.js";
import { textOf } from "../diagnostics/source.js";
import { forgetContents } from "../hcl/native/nodes.js";
import { type Reference, referencesIn } from "../hcl/references.js";
import type { Attribute, Block, Body, Expression } from "../hcl/syntax.js";
import { walkExpression } from "../hcl/walk.js";

/** What to call for the parts of a module. `blocks` are those around the part, outermost first. */
export interface Visitor {
  block?(block: Block, blocks: readonly Block[]): void;
  attribute?(attribute: Attribute, blocks: readonly Block[]): void;
  /** Every expression, and every expression inside it. */
  expression?(expression: Expression, blocks: readonly Block[]): void;
  reference?(reference: Reference, blocks: readonly Block[]): void;
  /** For speed: a top-level block may be skipped if its text does not match. */
  readonly mentioning?: RegExp;
}

function declarationsOf(module: Module): Declaration[] {
  const { providerConfigurations, variables, outputs, calls, actions, imports, moved, removed, checks } = module;
  const inChecks = new Set(Array.from(checks.values(), ({ data }) => data && !data.block.source.isJson && data.block));
  const resources = [...module.resources.values()].filter(({ block }) => !inChecks.has(block));
  const settings = module.files.flatMap((file) => file.settings);
  return [
    settings,
    providerConfigurations,
    variables,
    resources,
    actions,
    calls,
    outputs,
    imports,
    moved,
    removed,
    checks,
  ].flatMap((group): Declaration[] => [...group.values()]);
}

/**
 * Visits a module as the engine sees it, with override files applied. A local value is an attribute in no block. In
 * JSON files, nested blocks are attributes, since only a schema could tell the two apart.
 */
export function walkModule(module: Module, visitor: Visitor): void {
  const visitAttribute = (attribute: Attribute, blocks: readonly Block[]): void => {
    visitor.attribute?.(attribute, blocks);
    if (visitor.expression) walkExpression(attribute.expression, (node) => visitor.expression?.(node, blocks));
    if (visitor.reference)
      for (const reference of referencesIn(attribute.expression)) visitor.reference(reference, blocks);
  };
  const visitBody = (body: Body, blocks: readonly Block[]): void => {
    for (const attribute of body.attributes) visitAttribute(attribute, blocks);
    for (const block of body.blocks) visitBlock(block, blocks);
  };
  const visitBlock = (block: Block, blocks: readonly Block[]): void => {
    visitor.block?.(block, blocks);
    visitBody(block.body, [...blocks, block]);
  };
  // The text of an overridden block is not all that it holds.
  const pattern = module.files.some(({ isOverride }) => isOverride) ? undefined : visitor.mentioning;
  for (const { block } of declarationsOf(module)) {
    if (pattern && textOf(block).search(pattern) < 0) continue;
    visitBlock(block, []);
    if (pattern && block.type !== "module") forgetContents(block);
  }
  for (const { attribute } of module.locals.values()) visitAttribute(attribute, []);
}
