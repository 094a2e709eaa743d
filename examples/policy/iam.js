// Reads IAM policies: JSON text, even with unknown parts, and `aws_iam_policy_document` data sources.
/** @import { BlockInstance, PathKey, Range, Value } from "tftree" */
import { toPlain } from "tftree";

/**
 * @typedef {object} Statement
 * @property {unknown} effect Undefined if it is not known.
 * @property {{ name: unknown, origin: () => Range[] }[]} actions
 */

/** @param {Value | undefined} value @returns {PathKey[][]} The path of each item. IAM lets one item stand for a list. */
const pathsIn = (value) => (!value ? [] : "items" in value ? value.items.map((_, index) => [index]) : [[]]);

/** @param {BlockInstance} block @returns {Statement} */
function fromBlock(block) {
  const effect = block.value("effect");
  return {
    effect: effect && effect.kind !== "null" ? toPlain(effect) : "Allow",
    actions: pathsIn(block.value("actions")).map((path) => ({
      name: toPlain(block.value("actions", ...path)),
      origin: () => block.origin("actions", ...path),
    })),
  };
}

/** @param {BlockInstance} holder @param {string} name @param {PathKey[]} path @returns {Statement} */
function fromJson(holder, name, path) {
  return {
    effect: toPlain(holder.document(name, ...path, "Effect")),
    actions: pathsIn(holder.document(name, ...path, "Action")).map((item) => ({
      name: toPlain(holder.document(name, ...path, "Action", ...item)),
      origin: () => holder.origin(name, ...path, "Action", ...item),
    })),
  };
}

/**
 * The statements of the policy in an argument, or undefined if it cannot be read.
 * @param {BlockInstance} holder @param {string} name @param {PathKey[]} path
 * @returns {Statement[] | undefined}
 */
export function statementsOf(holder, name, path = [], seen = new Set()) {
  const written = holder.document(name, ...path, "Statement");
  if (written && written.kind !== "unknown")
    return pathsIn(written).map((item) => fromJson(holder, name, [...path, "Statement", ...item]));

  // Only the provider can write the `json` of a policy document, but its blocks are in the code.
  const documents = holder.referenced(name, ...path).filter(({ type }) => type === "aws_iam_policy_document");
  if (documents.length === 0) return undefined;
  return documents.flatMap((document) => {
    if (seen.has(document)) return [];
    seen.add(document);
    const merged = ["source_policy_documents", "override_policy_documents"].flatMap((list) =>
      pathsIn(document.value(list)).flatMap((item) => statementsOf(document, list, item, seen) ?? []),
    );
    return [...(document.blocks("statement") ?? []).map(fromBlock), ...merged];
  });
}
