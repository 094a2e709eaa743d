import { type Content, readAttributes, withItems } from "../../hcl/schema.js";
import type { Attribute, Block } from "../../hcl/syntax.js";
import { decodeConditions } from "../blocks/condition.js";
import { decodeStaticReference } from "../blocks/meta-arguments.js";
import { decodePassedProviders, type ModuleCall, type PassedProvider } from "../blocks/module-call.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { checkOverrides, OVERRIDE_BLOCKS } from "./mocks.js";

/** A `run` block. */
export interface TestRun extends Declaration {
  readonly name: string;
  readonly command: "apply" | "plan";
  readonly providers: readonly PassedProvider[];
  /** The arguments of its `variables` block. */
  readonly variables: readonly Attribute[];
  /** Its `module` block, read as a call with the run's name. Without one, the run tests the root module. */
  readonly call: ModuleCall | undefined;
}

const SCHEMA: DecoderSchema = {
  place: "run",
  attributes: ["command", "providers", "expect_failures", "state_key", "parallel"],
  blocks: { plan_options: [], assert: [], variables: [], module: [], ...OVERRIDE_BLOCKS },
};
const PLAN_OPTIONS_SCHEMA: DecoderSchema = { attributes: ["mode", "refresh", "replace", "target"] };
const MODULE_SCHEMA: DecoderSchema = { attributes: ["source", "version"], required: ["source"] };

export function decodeRun(block: Block, decoder: Decoder): TestRun {
  const name = decoder.name(block);
  const content = decoder.read(block.body, SCHEMA);
  decoder.string(content.get("state_key"));
  decoder.bool(content.get("parallel"));
  checkReferenceList(content.get("expect_failures"), decoder);
  checkPlanOptions(decoder.single(content, "plan_options"), decoder);
  checkOverrides(content, decoder);
  decodeConditions(content, "assert", decoder);
  const module = decoder.single(content, "module");
  return {
    name,
    command: decoder.choice(content.get("command"), ["apply", "plan"]),
    providers: decodePassedProviders(content.get("providers"), decoder),
    variables: decodeVariablesBlock(content, decoder),
    call: module && decodeRunModule(name, module, decoder),
    block,
    range: block.header,
  };
}

export function decodeVariablesBlock(content: Content, decoder: Decoder): readonly Attribute[] {
  const block = decoder.single(content, "variables");
  return block ? readAttributes(block.body, decoder.report) : [];
}

function checkReferenceList(attribute: Attribute | undefined, decoder: Decoder): void {
  for (const item of decoder.list(attribute)) decodeStaticReference(decoder.unquoted(item), decoder);
}

function checkPlanOptions(block: Block | undefined, decoder: Decoder): void {
  if (!block) return;
  const content = decoder.read(block.body, PLAN_OPTIONS_SCHEMA);
  checkReferenceList(content.get("replace"), decoder);
  checkReferenceList(content.get("target"), decoder);
  const refresh = content.get("refresh");
  const mode = decoder.choice(content.get("mode"), ["normal", "refresh-only"]);
  if (decoder.bool(refresh) === false && mode === "refresh-only") {
    decoder.report("invalid-test", refresh, "A refresh-only plan cannot have refresh = false.");
  }
}

function decodeRunModule(name: string, block: Block, decoder: Decoder): ModuleCall {
  const content = decoder.read(block.body, MODULE_SCHEMA);
  return {
    name,
    source: content.get("source"),
    version: content.get("version"),
    count: undefined,
    forEach: undefined,
    enabled: undefined,
    providers: [],
    dependsOn: [],
    body: withItems(block.body, [], []),
    block,
    range: block.header,
  };
}
