import { basename } from "node:path";
import { decodeModuleCall, type ModuleCall } from "../../config/blocks/module-call.js";
import { decodeRequiredProviders } from "../../config/blocks/required-providers.js";
import type { Settings } from "../../config/blocks/settings.js";
import { Decoder } from "../../config/decoder.js";
import { type File, parseFile } from "../../config/file.js";
import { type Diagnostic, reportTo } from "../../diagnostics/diagnostic.js";
import { Source } from "../../diagnostics/source.js";
import { ENGINES, type EngineName } from "../../engines/engines.js";
import { parseBody } from "../../hcl/parse-body.js";
import { readBody, type Schema, withItems } from "../../hcl/schema.js";
import type { Block } from "../../hcl/syntax.js";

const FILE_SCHEMA: Schema = {
  blocks: { component: ["name"], stack: ["name"], removed: [], required_providers: [] },
  open: true,
};
const COMPONENT_SCHEMA: Schema = { attributes: ["source", "version"], required: ["source"], open: true };

/** A file of a Terraform Stack, read as a module's: components and embedded Stacks become calls. */
export function parseComponentFile(source: Source, engine: EngineName): File {
  const diagnostics: Diagnostic[] = [];
  const decoder = new Decoder(ENGINES[engine], reportTo(diagnostics));
  const body = parseBody(source, decoder.report);
  const content = readBody(body, FILE_SCHEMA, decoder.report);
  return {
    ...parseFile(new Source(source.filename, source.isJson ? "{}" : ""), engine),
    source,
    body,
    calls: [
      ...[...content.blocksOf("component"), ...content.blocksOf("stack")].map((block) =>
        decodeComponent(block, decoder),
      ),
      // A removed component's module is still loaded, to destroy what it made. Its block has no name.
      ...content.blocksOf("removed").map((block) => decodeComponent(block, decoder, [nameOfRemoved(block)])),
    ],
    settings: content.blocksOf("required_providers").map((block) => decodeProviders(block, decoder)),
    diagnostics,
  };
}

/**
 * Its inputs and providers depend on the deployment. The body is marked as cut short, so that none counts as missing.
 */
function decodeComponent(block: Block, decoder: Decoder, labels = block.labels): ModuleCall {
  const { attributes } = readBody(block.body, COMPONENT_SCHEMA, decoder.report);
  const body = { ...withItems(block.body, attributes, []), truncated: true };
  const { type, labelRanges, typeRange, header, source, start, end } = block;
  return decodeModuleCall({ type, labels, labelRanges, typeRange, header, source, start, end, body }, decoder);
}

function nameOfRemoved({ source, start }: Block): string {
  return `removed-${basename(source.filename).replace(/\W/g, "-")}-${source.position(start).line}`;
}

function decodeProviders(block: Block, decoder: Decoder): Settings {
  return {
    requiredProviders: [decodeRequiredProviders(block, decoder)],
    requiredVersion: undefined,
    backends: [],
    clouds: [],
    providerMetas: [],
    encryptions: [],
    block,
    range: block.header,
  };
}
