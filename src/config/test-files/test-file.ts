import type { EngineName } from "../../addresses/host.js";
import { type Diagnostic, reportTo } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { parseBody } from "../../hcl/parse-body.js";
import type { Block, Body } from "../../hcl/syntax.js";
import { decodeModuleCall, type ModuleCall } from "../blocks/module-call.js";
import { decodeProvider, type ProviderBlock } from "../blocks/provider.js";
import { type BlockSchema, type Declaration, Decoder } from "../decoder.js";
import { ENGINES } from "../engines.js";

/** A `run` block. */
export interface TestRun extends Declaration {
  readonly name: string;
  /** Its `module` block, read as a call with the run's name. Without one, the run tests the root module. */
  readonly call: ModuleCall | undefined;
}

/** A `.tftest.hcl` file or one of its kin. */
export interface TestFile {
  readonly source: Source;
  readonly body: Body;
  readonly runs: readonly TestRun[];
  readonly providers: readonly ProviderBlock[];
  readonly diagnostics: readonly Diagnostic[];
}

const SCHEMA: BlockSchema = { blocks: { run: ["name"], provider: ["name"] }, open: true };
const RUN_SCHEMA: BlockSchema = { blocks: { module: [] }, open: true };

export function parseTestFile(source: Source, engine: EngineName = "terraform"): TestFile {
  const diagnostics: Diagnostic[] = [];
  const decoder = new Decoder(ENGINES[engine], reportTo(diagnostics));
  const body = parseBody(source, decoder.report);
  const { blocks } = decoder.read(body, SCHEMA);
  const runs = blocks.filter(({ type }) => type === "run").map((block) => decodeRun(block, decoder));
  const providers = blocks.flatMap((block) => (block.type === "provider" && decodeProvider(block, decoder)) || []);
  return { source, body, runs, providers, diagnostics };
}

function decodeRun(block: Block, decoder: Decoder): TestRun {
  const module = decoder.single(decoder.read(block.body, RUN_SCHEMA), "module");
  const { labels, labelRanges } = block;
  const call =
    module &&
    decodeModuleCall(
      Object.create(module, { labels: { value: labels }, labelRanges: { value: labelRanges } }),
      decoder,
    );
  return { name: decoder.name(block), call, block, range: block.header };
}
