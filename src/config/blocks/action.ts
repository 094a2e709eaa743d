import { jsonExpression } from "../../hcl/json/string.js";
import { asKeyword, referencesIn } from "../../hcl/references.js";
import type { Attribute, Block, Body, Expression } from "../../hcl/syntax.js";
import { didYouMean, listOf } from "../../util/wording.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { checkRepetition, type Repetition } from "./meta-arguments.js";
import { decodeProviderUse, type UsesProvider } from "./provider-reference.js";
import { decodeSubject } from "./subject.js";

/** Terraform's `action` block. */
export interface Action extends Declaration, Repetition, UsesProvider {
  readonly type: string;
  readonly name: string;
  /** `action.aws_lambda_invoke.notify` */
  readonly address: string;
  /** The body of its `config` block, which goes to the provider. */
  readonly body: Body | undefined;
}

const SCHEMA: DecoderSchema = { attributes: ["count", "for_each", "provider"], blocks: { config: [] } };

export function decodeAction(block: Block, decoder: Decoder): Action {
  const type = decoder.name(block, 0);
  const name = decoder.name(block, 1);
  const content = decoder.read(block.body, SCHEMA);
  const action: Action = {
    type,
    name,
    address: `action.${type}.${name}`,
    ...decodeProviderUse(content, type, decoder),
    count: content.get("count"),
    forEach: content.get("for_each"),
    enabled: undefined,
    body: decoder.single(content, "config")?.body,
    block,
    range: block.header,
  };
  checkRepetition(action, decoder);
  return action;
}

/** An `action_trigger` block in a resource's `lifecycle`. */
export interface ActionTrigger extends Declaration {
  readonly events: readonly string[];
  readonly actions: readonly Expression[];
  readonly condition: Attribute | undefined;
  readonly onFailure: "halt" | "taint" | "continue";
}

const TRIGGER_SCHEMA: DecoderSchema = {
  place: "actionTrigger",
  attributes: ["events", "actions", "condition", "on_failure"],
  required: ["events", "actions"],
};
const DESTROY_EVENTS = ["before_destroy", "after_destroy"];
const EVENTS = ["before_create", "after_create", "before_update", "after_update", ...DESTROY_EVENTS];

export function decodeActionTrigger(block: Block, decoder: Decoder): ActionTrigger {
  const content = decoder.read(block.body, TRIGGER_SCHEMA);
  const events: string[] = [];
  for (const item of decoder.list(content.get("events"))) {
    const event = asKeyword(item) ?? "";
    if (!EVENTS.includes(event)) {
      decoder.report(
        "invalid-action-trigger",
        item,
        `An event is ${listOf(EVENTS)}, without quotes.${didYouMean(event, EVENTS)}`,
      );
    } else if (events.includes(event)) {
      decoder.report("invalid-action-trigger", item, `List ${event} only once.`);
    } else {
      if (DESTROY_EVENTS.includes(event)) decoder.note("destroy-events", item);
      events.push(event);
    }
  }
  const actions = decoder.list(content.get("actions")).flatMap((item) => decodeActionReference(item, decoder) ?? []);
  if ((events.length === 0 || actions.length === 0) && !block.body.truncated) {
    decoder.report("invalid-action-trigger", block.header, "A trigger needs at least one event and one action.");
  }
  const condition = content.get("condition");
  if (condition && events.some((event) => DESTROY_EVENTS.includes(event))) {
    const detail =
      'A trigger with a destroy event cannot have a "condition". Give the other events a trigger of their own.';
    decoder.report("invalid-action-trigger", condition.nameRange, detail);
  }
  const onFailure = decoder.choice(content.get("on_failure"), ["halt", "taint", "continue"]);
  return { events, actions, condition, onFailure, block, range: block.header };
}

function decodeActionReference(item: Expression, decoder: Decoder): Expression | undefined {
  const expression = jsonExpression(item, decoder.report);
  if (!expression) return undefined;
  const kinds = referencesIn(expression).map((reference) => decodeSubject(reference, decoder)?.kind);
  const actions = kinds.filter((kind) => kind === "action").length;
  if (!kinds.includes(undefined) && (actions !== 1 || kinds.includes("resource") || kinds.includes("module"))) {
    const detail =
      "Name one action of this module, as in action.TYPE.NAME. Its key cannot come from a resource or a module.";
    decoder.report("invalid-action-trigger", item, detail);
  }
  return expression;
}
