import type { Module } from "../config/module.js";
import { perModule } from "../config/per-module.js";
import { walkModule } from "../config/walk/walk-module.js";
import { ignoreProblems } from "../diagnostics/diagnostic.js";
import { type Range, span, textOf } from "../diagnostics/source.js";
import { jsonTemplate } from "../hcl/json-string.js";
import type { Attribute, Block, Expression } from "../hcl/syntax.js";
import { childrenOf } from "../hcl/walk.js";
import { addToGroup } from "../util/groups.js";

/** A reference to an output of a called module. */
export interface OutputUse {
  readonly call: string;
  readonly output: string;
  readonly range: Range;
}

const MENTION = /\bmodule\b/;

/** By call name, the references to its outputs that fail if the output does not exist. */
export const outputUses = /* @__PURE__ */ perModule((module) => {
  const uses = new Map<string, OutputUse[]>();
  walkModule(module, {
    mentioning: MENTION,
    attribute(attribute, blocks) {
      if (!MENTION.test(textOf(attribute)) || !isEvaluated(attribute, blocks)) return;
      for (const use of usesIn(attribute.expression, module)) addToGroup(uses, use.call, use);
    },
  });
  return uses;
});

/** By the type of the innermost block, the arguments that hold an address or plain text. */
const NOT_EVALUATED = new Map([
  ["moved", ["from", "to"]],
  ["removed", ["from"]],
  ["import", ["to"]],
  ["lifecycle", ["ignore_changes"]],
  ["variable", ["default", "description"]],
  ["output", ["description"]],
]);

function isEvaluated({ name }: Attribute, blocks: readonly Block[]): boolean {
  if (blocks[0]?.type === "terraform") return false;
  if ((name === "depends_on" && blocks.length > 0) || NOT_EVALUATED.get(blocks.at(-1)?.type ?? "")?.includes(name))
    return false;
  return !blocks.some(
    ({ type, labels, body }) =>
      type === "dynamic" &&
      (labels[0] === "module" ||
        body.attributes.some((item) => item.name === "iterator" && textOf(item.expression) === "module")),
  );
}

function usesIn(expression: Expression, module: Module): OutputUse[] {
  const found: OutputUse[] = [];
  // What `try` or `can` probes may be absent, also where the same expression goes on to use it.
  const probed = new Set<string>();
  const visit = (node: Expression, guarded: boolean): void => {
    const use = asOutputUse(node, module);
    if (use && guarded) probed.add(`${use.call}.${use.output}`);
    else if (use) found.push(use);

    const template = node.kind === "json-string" && jsonTemplate(node, ignoreProblems);
    const shadows =
      (node.kind === "for" || node.kind === "template-for") && [node.keyName, node.valueName].includes("module");
    const guards = node.kind === "call" && /^(?:core::)?(?:try|can)$/.test(node.name);
    for (const child of template ? [template] : shadows ? [node.collection] : withoutComments(node))
      visit(child, guarded || guards);
  };
  visit(expression, false);
  return found.filter(({ call, output }) => !probed.has(`${call}.${output}`));
}

/** In JSON an object may be a nested block, in which "//" is a comment. */
function withoutComments(node: Expression): readonly Expression[] {
  if (node.kind !== "object" || !node.source.isJson) return childrenOf(node);
  return node.items.flatMap(({ key, value }) => (textOf(key) === '"//"' ? [] : [key, value]));
}

/** `target.name` or `target["name"]` */
function selection(node: Expression): { target: Expression; name: string | undefined } | undefined {
  if (node.kind === "get-attribute") return node;
  if (node.kind !== "index") return undefined;
  return { target: node.target, name: node.key.kind === "string" ? node.key.value : undefined };
}

/** `module.one.OUTPUT`, `module.many[key].OUTPUT` or `module.counted[*].OUTPUT`, with nothing after it. */
function asOutputUse(node: Expression, module: Module): OutputUse | undefined {
  const callAt = (target: Expression | undefined) => {
    const step = target && selection(target);
    return step?.target.kind === "variable" && step.target.name === "module"
      ? module.calls.get(step.name ?? "")
      : undefined;
  };
  if (node.kind === "splat") {
    const call = callAt(node.target);
    let first = selection(node.each);
    while (first && first.target.kind !== "splat-item") first = selection(first.target);
    // A splat wraps the map of a for_each in a list, so there the name is a key.
    return call && !call.forEach && first?.name
      ? { call: call.name, output: first.name, range: span(node) }
      : undefined;
  }
  const last = selection(node);
  if (last?.name === undefined) return undefined;
  const direct = callAt(last.target);
  const call = direct ?? callAt(selection(last.target)?.target);
  const repeats = Boolean(call?.count ?? call?.forEach);
  return call && repeats === !direct ? { call: call.name, output: last.name, range: span(node) } : undefined;
}
