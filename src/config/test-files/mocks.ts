import { formatLocalProvider } from "../../addresses/provider.js";
import { formatTarget, type Target } from "../../addresses/target.js";
import type { Range } from "../../diagnostics/source.js";
import type { Content } from "../../hcl/schema.js";
import type { Attribute, Block, Body } from "../../hcl/syntax.js";
import { quote } from "../../util/wording.js";
import { decodeAlias } from "../blocks/provider.js";
import { checkLocalName } from "../blocks/provider-reference.js";
import { decodeTarget } from "../blocks/refactoring.js";
import { declare } from "../declarations.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { isComputed } from "../decoder.js";

/** A `mock_provider` block. */
export interface MockProvider extends Declaration {
  readonly name: string;
  readonly address: string;
  /** Terraform's `source`: a folder of `.tfmock.hcl` files, relative to the root module. */
  readonly dataFolder: { readonly path: string; readonly range: Range } | undefined;
}

export const OVERRIDE_BLOCKS = { override_resource: [], override_data: [], override_module: [] };

const MOCK_DATA_SCHEMA: DecoderSchema = {
  blocks: { mock_resource: ["type"], mock_data: ["type"], override_resource: [], override_data: [] },
};
const PROVIDER_SCHEMA: DecoderSchema = {
  place: "mockProvider",
  attributes: ["alias", "source", "for_each", "override_during"],
  ...MOCK_DATA_SCHEMA,
};
const MOCK_SCHEMA: DecoderSchema = { place: "mock", attributes: ["defaults", "override_during"] };
const RESOURCE_OVERRIDE_SCHEMA: DecoderSchema = {
  place: "mock",
  attributes: ["target", "values", "override_during"],
  required: ["target"],
};
const MODULE_OVERRIDE_SCHEMA: DecoderSchema = {
  place: "mock",
  attributes: ["target", "outputs", "override_during"],
  required: ["target"],
};

type Seen = Map<string, { readonly range: Range }>;

export function decodeMockProvider(block: Block, decoder: Decoder): MockProvider | undefined {
  const name = block.labels[0] ?? "";
  const content = decoder.read(block.body, PROVIDER_SCHEMA);
  const alias = decodeAlias(content, decoder);
  checkTiming(content, decoder);
  checkMocks(content, new Map(), decoder, block.header);
  const source = content.get("source");
  const path = decoder.string(source);
  if (!checkLocalName(name, block.header, decoder)) return undefined;
  const dataFolder = source && path ? { path, range: source.expression } : undefined;
  return { name, address: formatLocalProvider({ name, alias }), dataFolder, block, range: block.header };
}

/** The `.tfmock.hcl` files of one folder. */
export function checkMockFiles(bodies: readonly Body[], decoder: Decoder): void {
  const seen: Seen = new Map();
  for (const body of bodies) checkMocks(decoder.read(body, MOCK_DATA_SCHEMA), seen, decoder);
}

function checkMocks(content: Content, seen: Seen, decoder: Decoder, provider?: Range): void {
  const blamed = decoder.engine.pointsAt === "first" ? provider : undefined;
  for (const block of [...content.blocksOf("mock_resource"), ...content.blocksOf("mock_data")]) {
    const mock = decoder.read(block.body, MOCK_SCHEMA);
    checkTiming(mock, decoder);
    checkObject(mock.get("defaults"), decoder);
    declare(seen, `${block.type} ${block.labels[0]}`, { range: blamed ?? block.header }, "a block", decoder.report);
  }
  for (const { address, range } of decodeOverrides(content, decoder)) {
    declare(seen, address, { range: blamed ?? range }, "an override of", decoder.report);
  }
}

/** The `override_*` blocks of a test file or of a run. */
export function checkOverrides(content: Content, decoder: Decoder): void {
  const seen: Seen = new Map();
  for (const override of decodeOverrides(content, decoder)) {
    if (decoder.engine.uniqueTestBlocks) declare(seen, override.address, override, "an override of", decoder.report);
  }
}

function decodeOverrides(outer: Content, decoder: Decoder): { address: string; range: Range }[] {
  return outer.blocks.flatMap((block) => {
    if (!Object.hasOwn(OVERRIDE_BLOCKS, block.type)) return [];
    const content = decoder.read(
      block.body,
      block.type === "override_module" ? MODULE_OVERRIDE_SCHEMA : RESOURCE_OVERRIDE_SCHEMA,
    );
    checkTiming(content, decoder);
    checkObject(content.get("values") ?? content.get("outputs"), decoder);
    const expression = content.get("target")?.expression;
    const target = decodeTarget(expression, decoder.engine.targetWords, decoder);
    const problem = target && targetProblem(block.type, target, decoder);
    if (problem) decoder.report("invalid-address", expression, problem);
    return target && !problem ? [{ address: formatTarget(target), range: block.header }] : [];
  });
}

function targetProblem(blockType: string, { modules, resource }: Target, { engine }: Decoder): string | undefined {
  const [mode, noun] =
    blockType === "override_module"
      ? [undefined, "a module"]
      : blockType === "override_data"
        ? ["data", "a data source"]
        : ["managed", "a managed resource"];
  const fits = engine.constantMocks ? !resource === !mode : resource?.mode === mode;
  if (!fits) return `The target of ${blockType} must be ${noun}.`;
  const hasKeys = resource?.key !== undefined || modules.some(({ key }) => key !== undefined);
  return hasKeys && engine.constantMocks ? "An override applies to all instances. Leave out the keys." : undefined;
}

function checkTiming(content: Content, decoder: Decoder): void {
  decoder.choice(content.get("override_during"), ["apply", "plan"]);
}

function checkObject(attribute: Attribute | undefined, decoder: Decoder): void {
  if (!attribute) return;
  if (!decoder.engine.constantMocks) {
    if (isComputed(attribute.expression)) decoder.note("computed-mocks", attribute.expression);
    return;
  }
  const { kind } = decoder.constant(attribute.expression);
  if (kind !== "object" && kind !== "unknown")
    decoder.report("wrong-type", attribute.expression, `Set ${quote(attribute.name)} to an object.`);
}
