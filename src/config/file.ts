import { type Diagnostic, reportTo } from "../diagnostics/diagnostic.js";
import type { Source } from "../diagnostics/source.js";
import { DEFAULT_ENGINE, ENGINES, type EngineName } from "../engines/engines.js";
import { parseBody, withoutFollowUps } from "../hcl/parse-body.js";
import type { Body } from "../hcl/syntax.js";
import { type Action, decodeAction } from "./blocks/action.js";
import { type Check, decodeCheck } from "./blocks/check.js";
import { decodeImport, type Import } from "./blocks/import.js";
import { decodeLanguage, type Language } from "./blocks/language.js";
import { decodeModuleCall, type ModuleCall } from "./blocks/module-call.js";
import { decodeLocals, decodeOutput, type Local, type Output } from "./blocks/named-values.js";
import { decodeProvider, type ProviderBlock } from "./blocks/provider.js";
import { decodeMoved, decodeRemoved, type Moved, type Removed } from "./blocks/refactoring.js";
import { decodeResource, type Resource } from "./blocks/resource.js";
import { decodeSettings, type Settings } from "./blocks/settings.js";
import { decodeVariable, type Variable } from "./blocks/variable.js";
import { Decoder, type DecoderSchema } from "./decoder.js";
import { isOverrideFile } from "./file-names.js";
import type { FeatureUse } from "./releases/feature-use.js";

/** The blocks of one configuration file, in source order. */
export interface File {
  /** The engine that it was parsed for. */
  readonly engine: EngineName;
  readonly source: Source;
  readonly body: Body;
  readonly isOverride: boolean;
  readonly settings: readonly Settings[];
  /** @internal OpenTofu's `language` blocks. */
  readonly languages: readonly Language[];
  readonly providers: readonly ProviderBlock[];
  readonly variables: readonly Variable[];
  readonly locals: readonly Local[];
  readonly outputs: readonly Output[];
  readonly calls: readonly ModuleCall[];
  /** `resource`, `data` and `ephemeral` blocks. */
  readonly resources: readonly Resource[];
  readonly actions: readonly Action[];
  readonly imports: readonly Import[];
  readonly moved: readonly Moved[];
  readonly removed: readonly Removed[];
  readonly checks: readonly Check[];
  /** @internal What its blocks use that not every release has. */
  readonly features: readonly FeatureUse[];
  readonly diagnostics: readonly Diagnostic[];
}

const NAME = ["name"];
const TYPE_AND_NAME = ["type", "name"];
export const FILE_SCHEMA: DecoderSchema = {
  place: "file",
  blocks: {
    terraform: [],
    language: [],
    provider: NAME,
    variable: NAME,
    locals: [],
    output: NAME,
    module: NAME,
    resource: TYPE_AND_NAME,
    data: TYPE_AND_NAME,
    ephemeral: TYPE_AND_NAME,
    action: TYPE_AND_NAME,
    import: [],
    moved: [],
    removed: [],
    check: NAME,
  },
  explain: (name) =>
    ["required_providers", "required_version", "backend", "cloud"].includes(name)
      ? 'It belongs inside a "terraform" block.'
      : undefined,
};

type Growing<T> = { [Key in keyof T]: T[Key] extends readonly (infer Item)[] ? Item[] : T[Key] };

function add<T>(list: T[], item: T | undefined): void {
  if (item) list.push(item);
}

/** Parses and decodes one file. Its name decides its syntax, and whether it is an override file. */
export function parseFile(source: Source, engine: EngineName = DEFAULT_ENGINE): File {
  const diagnostics: Diagnostic[] = [];
  const report = reportTo(diagnostics);
  const body = parseBody(source, report);
  const decoder = new Decoder(ENGINES[engine], withoutFollowUps(body, report), isOverrideFile(source.filename));
  const file: Growing<File> = {
    engine,
    source,
    body,
    isOverride: decoder.inOverrideFile,
    settings: [],
    languages: [],
    providers: [],
    variables: [],
    locals: [],
    outputs: [],
    calls: [],
    resources: [],
    actions: [],
    imports: [],
    moved: [],
    removed: [],
    checks: [],
    features: decoder.features,
    diagnostics,
  };
  for (const block of decoder.read(file.body, FILE_SCHEMA).blocks) {
    switch (block.type) {
      case "variable":
        file.variables.push(decodeVariable(block, decoder));
        break;
      case "output":
        file.outputs.push(decodeOutput(block, decoder));
        break;
      case "module":
        file.calls.push(decodeModuleCall(block, decoder));
        break;
      case "locals":
        for (const local of decodeLocals(block, decoder)) file.locals.push(local);
        break;
      case "terraform":
        file.settings.push(decodeSettings(block, decoder));
        break;
      case "language":
        add(file.languages, decodeLanguage(block, decoder));
        break;
      case "provider":
        add(file.providers, decodeProvider(block, decoder));
        break;
      case "action":
        file.actions.push(decodeAction(block, decoder));
        break;
      case "import":
        add(file.imports, decodeImport(block, decoder));
        break;
      case "moved":
        add(file.moved, decodeMoved(block, decoder));
        break;
      case "removed":
        add(file.removed, decodeRemoved(block, decoder));
        break;
      case "check":
        file.checks.push(decodeCheck(block, decoder));
        break;
      default:
        file.resources.push(decodeResource(block, decoder));
    }
  }
  return file;
}
