// Makes one slip in a configuration, of the kinds that people make.
import { parseBody, Source, walkExpression } from "../../../src/index.js";
import { randomOf } from "../random-plan.js";

const TYPES = ["string", "number", "bool", "list(string)", "set(string)", "map(string)", "any"];
const VALUES = ['"text"', "1", "true", "null", "[]", '["a"]', "{}"];

const textOf = ({ source, start, end }) => source.text.slice(start, end);

/** Each slip in an expression, as its kind, the range that it replaces, and the texts that it may put there. */
function* slipsInExpression(node) {
  const { kind, name, target, arguments: given } = node;
  if (kind === "index" || kind === "splat") {
    const rest =
      kind === "splat"
        ? textOf(node)
            .slice(textOf(target).length)
            .replace(/^(\[\*\]|\.\*)/, "")
        : "";
    yield ["drop an index", node, textOf(target) + rest];
  }
  if (kind === "get-attribute" && target.kind !== "splat-item") {
    yield ["misspell", node, `${textOf(node)}x`];
    if (target.kind !== "variable") yield ["drop an attribute", node, textOf(target)];
  }
  if (kind === "key") yield ["misspell", node, `${name}x`];
  if (kind === "conditional") yield ["drop a guard", node, textOf(node.whenTrue), textOf(node.whenFalse)];
  if (kind === "binary" && ["&&", "||"].includes(node.operator)) yield ["drop a guard", node, textOf(node.right)];
  if (kind === "for" && node.condition) yield ["drop a guard", node.condition, "true"];
  if (kind === "call" && given.length > 0) {
    if (name === "lookup") yield ["drop a guard", node, `${textOf(given[0])}[${textOf(given[1])}]`];
    else yield [/^(try|can|coalesce)/.test(name) ? "drop a guard" : "drop a conversion", node, `(${textOf(given[0])})`];
  }
  if (["string", "number", "literal"].includes(kind) && !/^[^"\w]/.test(textOf(node)))
    yield ["change a type", node, ...VALUES];
}

function* slipsInBlock(block) {
  for (const attribute of block.body.attributes) {
    const { name, nameRange, expression } = attribute;
    if (["description", "source", "version", "error_message"].includes(name)) continue;
    if (block.type !== "resource" || ["count", "for_each"].includes(name)) yield ["drop an argument", attribute, ""];
    if (name === "count" || name === "for_each")
      yield ["swap count and for_each", nameRange, name === "count" ? "for_each" : "count"];
    if (block.type === "variable" && name === "type") {
      yield ["change a type", expression, ...TYPES];
      yield ["mark as secret", nameRange, "sensitive = true\ntype", "ephemeral = true\ntype"];
      continue;
    }
    const nodes = [];
    walkExpression(expression, (node) => nodes.push(node));
    for (const node of nodes) yield* slipsInExpression(node);
  }
  for (const inner of block.body.blocks) yield* slipsInBlock(inner);
}

/** Gives `count` copies of some files, each with one slip. Every kind of slip is as likely as any other. */
export function mutantsOf(files: Record<string, string>, seed, count) {
  const random = randomOf(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const byKind = new Map();
  for (const [path, text] of Object.entries(files).filter(([path]) => path.endsWith(".tf"))) {
    for (const block of parseBody(new Source(path, text), () => {}).blocks) {
      for (const [kind, range, ...texts] of block.type === "terraform" ? [] : slipsInBlock(block)) {
        if (!byKind.has(kind)) byKind.set(kind, []);
        byKind.get(kind).push({ kind, range, texts });
      }
    }
  }
  return Array.from({ length: count }, () => {
    const { kind, range, texts } = pick(pick([...byKind.values()]));
    const { source, start, end } = range;
    const put = pick(texts);
    const place = `${source.filename}:${source.position(start).line}`;
    return {
      slip: `${kind} at ${place}: ${textOf(range).slice(0, 80)} -> ${put.slice(0, 80)}`.replace(/\s+/g, " "),
      files: { ...files, [source.filename]: source.text.slice(0, start) + put + source.text.slice(end) },
    };
  });
}
