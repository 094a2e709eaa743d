import type { ResourceMode } from "../../addresses/target.js";
import { jsonExpression } from "../../hcl/json/string.js";
import { peekExpression } from "../../hcl/native/nodes.js";
import { asKeyword, type Reference, referencesIn } from "../../hcl/references.js";
import type { Attribute, Block, Expression } from "../../hcl/syntax.js";
import { quote } from "../../util/wording.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { isComputed } from "../decoder.js";
import { type ActionTrigger, decodeActionTrigger } from "./action.js";
import { type Condition, decodeConditions } from "./condition.js";
import { decodeStaticReference } from "./meta-arguments.js";
import { decodeSubject, subjectOf } from "./subject.js";

/** The `lifecycle` block of a resource. */
export interface Lifecycle extends Declaration {
  readonly createBeforeDestroy: boolean;
  /** False where it is computed, as OpenTofu allows. Its expression is in `block.body`. */
  readonly preventDestroy: boolean;
  /** False if the object is to be forgotten where it would be destroyed. */
  readonly destroy: boolean;
  readonly ignoreChanges: "all" | readonly Reference[];
  readonly replaceTriggeredBy: readonly Expression[];
  /** OpenTofu's `enabled`. */
  readonly enabled: Attribute | undefined;
  readonly preconditions: readonly Condition[];
  readonly postconditions: readonly Condition[];
  readonly actionTriggers: readonly ActionTrigger[];
}

const MANAGED_ONLY = ["create_before_destroy", "prevent_destroy", "destroy", "ignore_changes", "replace_triggered_by"];
const SCHEMA: DecoderSchema = {
  place: "lifecycle",
  attributes: [...MANAGED_ONLY, "enabled"],
  blocks: { precondition: [], postcondition: [], action_trigger: [] },
};

export function decodeLifecycle(block: Block, mode: ResourceMode, address: string, decoder: Decoder): Lifecycle {
  const content = decoder.read(block.body, SCHEMA);
  const triggers = content.blocksOf("action_trigger");
  if (mode !== "managed") {
    const misplaced = [
      ...content.attributes
        .filter(({ name }) => MANAGED_ONLY.includes(name))
        .map(({ name, nameRange }) => [name, nameRange] as const),
      ...triggers.map(({ type, typeRange }) => [type, typeRange] as const),
    ];
    for (const [name, range] of misplaced) {
      const blamed = mode === "ephemeral" && decoder.engine.pointsAt === "first" ? block.header : range;
      decoder.report(
        "invalid-lifecycle",
        blamed,
        `${quote(name)} applies only to resource blocks, not to ${mode} blocks.`,
      );
    }
  }
  const refuseOwnAddress = ({ errorMessage }: Condition, references: readonly Reference[]): void => {
    for (const reference of [...references, ...referencesIn(peekExpression(errorMessage))]) {
      if (subjectOf(reference, decoder)?.address !== address) continue;
      decoder.report(
        "invalid-reference",
        reference,
        `${address} cannot refer to itself by name. In a postcondition, use "self".`,
      );
    }
  };
  return {
    createBeforeDestroy: decoder.bool(content.get("create_before_destroy")) ?? false,
    preventDestroy: decodePreventDestroy(content.get("prevent_destroy"), decoder),
    destroy: decoder.bool(content.get("destroy")) ?? true,
    ignoreChanges: decodeIgnoreChanges(content.get("ignore_changes"), decoder),
    replaceTriggeredBy: decoder
      .list(content.get("replace_triggered_by"))
      .flatMap((item) => decodeReplaceTrigger(item, decoder) ?? []),
    enabled: content.get("enabled"),
    preconditions: decodeConditions(content, "precondition", decoder, refuseOwnAddress),
    postconditions: decodeConditions(content, "postcondition", decoder, refuseOwnAddress),
    actionTriggers: mode === "managed" ? triggers.map((trigger) => decodeActionTrigger(trigger, decoder)) : [],
    block,
    range: block.header,
  };
}

function decodePreventDestroy(attribute: Attribute | undefined, decoder: Decoder): boolean {
  if (!attribute || !isComputed(attribute.expression)) return decoder.bool(attribute) ?? false;
  decoder.require("computed-prevent-destroy", attribute.expression);
  return false;
}

function decodeIgnoreChanges(attribute: Attribute | undefined, decoder: Decoder): "all" | Reference[] {
  if (attribute && asKeyword(attribute.expression) === "all") return "all";
  return decoder.list(attribute).flatMap((item) => {
    if ((item.kind === "string" || item.kind === "json-string") && item.value === "*") {
      decoder.report("invalid-lifecycle", item, "To ignore every change, write ignore_changes = all.");
      return [];
    }
    return decodeStaticReference(decoder.unquoted(item), decoder) ?? [];
  });
}

/** One resource, indexed by nothing but constants, `count.index` and `each.key`. */
function decodeReplaceTrigger(item: Expression, decoder: Decoder): Expression | undefined {
  const expression = jsonExpression(item, decoder.report);
  if (!expression) return undefined;
  let resources = 0;
  let refused = false;
  for (const reference of referencesIn(expression)) {
    const subject = decodeSubject(reference, decoder);
    if (subject?.kind === "resource") {
      resources++;
    } else if (subject?.address !== "count.index" && subject?.address !== "each.key") {
      refused = true;
      if (subject)
        decoder.report(
          "invalid-lifecycle",
          reference,
          '"replace_triggered_by" can refer only to resources, count.index and each.key.',
        );
    }
  }
  if (resources !== 1 && !refused) {
    decoder.report(
      "invalid-lifecycle",
      item,
      'Each item of "replace_triggered_by" must refer to exactly one resource.',
    );
  }
  return expression;
}
