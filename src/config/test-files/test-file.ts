import { type Diagnostic, reportTo } from "../../diagnostics/diagnostic.js";
import { type Source, textOf } from "../../diagnostics/source.js";
import { DEFAULT_ENGINE, ENGINES, type EngineName } from "../../engines/engines.js";
import { parseBody, withoutFollowUps } from "../../hcl/parse-body.js";
import type { Content } from "../../hcl/schema.js";
import type { Body } from "../../hcl/syntax.js";
import { decodeProvider, type ProviderBlock } from "../blocks/provider.js";
import { decodeVariable } from "../blocks/variable.js";
import { declare } from "../declarations.js";
import { type Declaration, Decoder, type DecoderSchema } from "../decoder.js";
import type { FeatureUse } from "../releases/feature-use.js";
import { checkOverrides, decodeMockProvider, type MockProvider, OVERRIDE_BLOCKS } from "./mocks.js";
import { decodeRun, decodeVariablesBlock, type TestRun } from "./run.js";

/** A `.tftest.hcl` file or one of its kin. */
export interface TestFile {
  readonly source: Source;
  readonly body: Body;
  readonly runs: readonly TestRun[];
  readonly providers: readonly ProviderBlock[];
  /** @internal */
  readonly mockProviders: readonly MockProvider[];
  /** @internal What it uses that not every release has. */
  readonly features: readonly FeatureUse[];
  readonly diagnostics: readonly Diagnostic[];
}

const SCHEMA: DecoderSchema = {
  place: "testFile",
  blocks: {
    run: ["name"],
    provider: ["name"],
    mock_provider: ["name"],
    variables: [],
    test: [],
    variable: ["name"],
    ...OVERRIDE_BLOCKS,
  },
};
const SETTINGS_SCHEMA: DecoderSchema = { attributes: ["parallel"] };

export function parseTestFile(source: Source, engine: EngineName = DEFAULT_ENGINE): TestFile {
  const diagnostics: Diagnostic[] = [];
  const report = reportTo(diagnostics);
  const body = parseBody(source, report);
  const decoder = new Decoder(ENGINES[engine], withoutFollowUps(body, report));
  const content = decoder.read(body, SCHEMA);
  const settings = decoder.single(content, "test");
  if (settings) decoder.bool(decoder.read(settings.body, SETTINGS_SCHEMA).get("parallel"));
  decodeVariablesBlock(content, decoder);
  checkOverrides(content, decoder);

  const runs = content.blocksOf("run").map((block) => decodeRun(block, decoder));
  const providers = decodeProviders(content, decoder);
  const mockProviders = content.blocksOf("mock_provider").flatMap((block) => decodeMockProvider(block, decoder) ?? []);
  const variables = content.blocksOf("variable").map((block) => decodeVariable(block, decoder));
  const requireUnique = <T extends Declaration>(items: readonly T[], key: (item: T) => string, noun: string): void => {
    const known = new Map<string, T>();
    for (const item of items.toSorted((a, b) => a.range.start - b.range.start))
      declare(known, key(item), item, noun, decoder.report);
  };
  const { uniqueTestBlocks } = decoder.engine;
  requireUnique(variables, ({ name }) => name, "a variable");
  requireUnique(uniqueTestBlocks ? runs : [], ({ name }) => name, "a run");
  requireUnique([...(uniqueTestBlocks ? providers : []), ...mockProviders], ({ address }) => address, "a provider");
  if (!uniqueTestBlocks) checkSharedRunNames(runs, decoder);
  return { source, body, runs, providers, mockProviders, features: decoder.features, diagnostics };
}

/** Runs of one name share one installed module. */
function checkSharedRunNames(runs: readonly TestRun[], decoder: Decoder): void {
  const lastSources = new Map(runs.flatMap(({ name, call }) => (call?.source ? [[name, call.source.expression]] : [])));
  for (const { name, call } of runs) {
    const last = lastSources.get(name);
    if (!call?.source || !last || textOf(call.source.expression) === textOf(last)) continue;
    const related = [{ message: "The other one is here", range: last }];
    decoder.report(
      "invalid-test",
      call.source.expression,
      "Another run of this name loads another module. Rename one of them.",
      related,
    );
  }
}

function decodeProviders(content: Content, decoder: Decoder): ProviderBlock[] {
  const providers = content.blocksOf("provider").flatMap((block) => decodeProvider(block, decoder) ?? []);
  for (const { version } of providers) {
    if (version && !decoder.engine.testProvidersAreRequired) {
      decoder.report(
        "invalid-test",
        version.range,
        'A test file cannot constrain a provider. Use "required_providers" in the module.',
      );
    } else if (version?.problem) {
      decoder.report("invalid-version-constraint", version.range, version.problem.message);
    }
  }
  return providers;
}
