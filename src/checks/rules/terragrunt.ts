// The rules that need both sides: a Terragrunt unit and its module, the units that it depends on, or its release.

import { basename } from "node:path";
import type { Variable } from "../../config/blocks/variable.js";
import type { Code } from "../../diagnostics/codes.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { isWithinRange, type Range, textOf } from "../../diagnostics/source.js";
import { type Reference, referencesIn, stepName } from "../../hcl/references.js";
import { objectValue, UNKNOWN } from "../../hcl/values/value.js";
import type { Repository } from "../../load/repository/index.js";
import type { LoadedRoot } from "../../load/root.js";
import { argumentsOf, type ConfigFile, type Section } from "../../load/terragrunt/config-file.js";
import { mocksOf } from "../../load/terragrunt/configuration.js";
import { targetOf, type UnitDependency } from "../../load/terragrunt/dependencies.js";
import { Evaluation } from "../../load/terragrunt/evaluation.js";
import { unitOf } from "../../load/terragrunt/index.js";
import { readConfiguration } from "../../load/terragrunt/read-configuration.js";
import { NAME_OLDER_RELEASE, Releases } from "../../load/terragrunt/releases.js";
import type { Setting } from "../../load/terragrunt/settings.js";
import { Unit } from "../../load/terragrunt/unit.js";
import { strongComponents } from "../../util/graphs.js";
import { memoize } from "../../util/memoize.js";
import { displayPath } from "../../util/paths.js";
import { didYouMean, Problem, quote, someOf } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { builtInRule, type Rule, type RuleReport } from "../rule.js";

const SCRIPT = /\.(ya?ml|sh|bash|ps1|mk|toml|env)$|^\.env|^(Make|Jenkins|Docker|just)file/i;

type UnitCheck = (unit: Unit, root: LoadedRoot, report: RuleReport) => void;

/** `dependency.NAME.outputs.OUTPUT` or `dependency.NAME.inputs`, also at the end of a longer reference. */
interface DependencyUse {
  readonly name: string;
  readonly part: string;
  readonly output: string | undefined;
  readonly range: Reference;
}

const dependencyUsesIn = /* @__PURE__ */ memoize((config: ConfigFile): DependencyUse[] => {
  const attributes = argumentsOf(config).map(({ attribute }) => attribute);
  const mentioning = attributes.filter((attribute) => textOf(attribute).includes("dependency"));
  return mentioning
    .flatMap(({ expression }) => referencesIn(expression))
    .flatMap((range) => {
      const names = [range.root, ...range.steps.map(stepName)];
      const [name, part, output] = names.includes("dependency") ? names.slice(names.indexOf("dependency") + 1) : [];
      return name && part ? { name, part, output, range } : [];
    });
});

/** The outputs that a unit's files name, with the block and the folder of the unit that each is asked of. */
export function outputsTakenBy({
  configuration,
  evaluation,
}: Unit): { output: string; range: Range; block: Setting; directory: string }[] {
  const uses = evaluation.files.flatMap(({ config }) => dependencyUsesIn(config));
  const configurations = uses.length > 0 ? [...evaluation.configurations.values(), configuration] : [];
  const blocks = new Map(configurations.flatMap((all) => [...all.blocks("dependency").entries]));
  const targetOfBlock = memoize((block: Setting) => targetOf(block.get("config_path")));
  return uses.flatMap(({ name, part, output, range }) => {
    const block = blocks.get(name);
    const target = block && targetOfBlock(block);
    return target?.kind === "unit" && block && part === "outputs" && output
      ? { output, range, block, directory: target.directory }
      : [];
  });
}

/** Evaluates the unit again with only the outputs that exist. So `try`, `lookup` and a condition guard as they would. */
const checkOutputs: UnitCheck = (unit, { files, loader }, report) => {
  const declaredIn = (directory: string): string[] | undefined =>
    files.remember(`terragrunt-outputs:${directory}`, () => {
      const module = loader.loadModule(directory);
      return module.complete && !hasErrors(module.diagnostics) ? [...module.outputs.keys()] : undefined;
    });
  const availableFrom = (block: Setting): string[] | undefined => {
    const target = targetOf(block.get("config_path"));
    const declared = target?.kind === "unit" ? declaredIn(target.directory) : undefined;
    const strategy = block.get("mock_outputs_merge_strategy_with_state");
    const merges = strategy
      ? strategy.text() !== "no_merge"
      : block.flag("mock_outputs_merge_with_state", false) !== false;
    // A unit with no outputs looks as if it had never been applied, so its mocks stay in use.
    const mocks = declared && (merges || declared.length === 0) ? mocksOf(block) : undefined;
    if (!declared || !mocks) return declared;
    return "entries" in mocks ? [...declared, ...mocks.entries.keys()] : undefined;
  };
  const suspects = outputsTakenBy(unit).filter(({ output, block }) => availableFrom(block)?.includes(output) === false);
  if (suspects.length === 0) return;

  const outputsOf = (block: Setting) => {
    const names = availableFrom(block);
    return names && objectValue(names.map((name) => [name, UNKNOWN]));
  };
  const again = new Evaluation(unit.evaluation.reader, unit.evaluation.directory, { outputsOf });
  readConfiguration(again, unit.path);
  for (const file of again.files) file.evaluateEach();
  const failsAt = ({ diagnostics }: Evaluation, place: Range): boolean =>
    diagnostics.some(({ code, range }) => code === "invalid-index" && range && isWithinRange(range, place));
  for (const { output, range, directory } of suspects) {
    if (!failsAt(again, range) || failsAt(unit.evaluation, range)) continue;
    const advice =
      didYouMean(output, declaredIn(directory) ?? []) || " Terragrunt stops here once that unit is applied.";
    report(range, `${displayPath(directory)} has no output ${quote(output)}.${advice}`);
  }
};

/** The variables of a unit's module that get no value from it. Nothing if that cannot be told. */
function unsetVariables({ config: { module, inputs }, workingFolder }: LoadedRoot): string[] {
  if (inputs.unknownInputs || !module.complete || workingFolder.overlay?.mayGainFiles) return [];
  return [...module.variables.keys()].filter((name) => !inputs.variables?.has(name));
}

/** The variables that the repository's pipelines and scripts name as `TF_VAR_NAME`. */
function setByScripts(repository: Repository): ReadonlySet<string> {
  return repository.remember("variables-of-scripts", () => {
    const scripts = repository.listing().files.filter((path) => SCRIPT.test(basename(path)) && repository.tracks(path));
    const mentions = scripts.flatMap((path) => [...repository.files.textOrEmpty(path).matchAll(/\bTF_VAR_([\w-]+)/g)]);
    return new Set(mentions.map(([, name]) => name as string));
  });
}

const checkRequiredInputs: UnitCheck = (unit, root, report) => {
  // A secret is meant to come from the environment.
  const isNeeded = ({ name, sensitive, default: fallback }: Variable): boolean =>
    !fallback && !sensitive && !setByScripts(unit.evaluation.repository).has(name);
  const required = unsetVariables(root).filter((name) => isNeeded(root.config.module.variables.get(name) as Variable));
  if (required.length === 0) return;
  const range = unit.configuration.own?.config.top.members.get("inputs")?.attribute?.nameRange;
  const subject = unit.stored === root.directory ? "this unit" : displayPath(root.directory);
  for (const name of required) {
    const detail = `Nothing gives ${subject} a value for the required variable ${quote(name)}.`;
    report(range ?? unit.place, `${detail} Add it to inputs, unless the pipeline sets TF_VAR_${name}.`);
  }
};

const checkInputNames: UnitCheck = (unit, root, report) => {
  const unset = unsetVariables(root);
  const sourceFile = unit.source?.range.source.filename;
  const withoutDigits = (name: string): string => name.replace(/\d+/g, "");
  for (const [name, input] of unset.length > 0 ? unit.configuration.inputs.entries : []) {
    if (root.config.module.variables.has(name)) continue;
    // `subnet_1` is no typo of `subnet_2`.
    const others = unset.filter((other) => withoutDigits(other) !== withoutDigits(name));
    const advice = didYouMean(name, others);
    if (!advice || !unit.evaluation.mayQuote(name)) continue;
    // What a file sets for many modules is meant for another of them.
    const range = input.keyRange;
    if ([unit.file, sourceFile].includes(range.source.filename))
      report(range, `The module has no variable ${quote(name)}, so this input is dropped.${advice}`);
  }
};

const checkCycles: UnitCheck = ({ evaluation: { reader, directory } }, _, report) => {
  const edgesOf = (folder: string): UnitDependency[] =>
    Unit.at(reader, folder)?.dependencies.after.filter(({ isCertain }) => isCertain) ?? [];
  // Each unit is searched once for all roots, until any file changes.
  const groups = reader.files.remember(
    "terragrunt-cycles",
    () => new Map<string, string[]>(),
    () => true,
  );
  const unsearched = (folders: string[]): string[] => folders.filter((folder) => !groups.has(folder));
  const found = strongComponents(unsearched([directory]), (folder) =>
    unsearched(edgesOf(folder).map((edge) => edge.directory)),
  );
  for (const group of found) for (const folder of group) groups.set(folder, group);
  const group = groups.get(directory) ?? [];
  const edge = edgesOf(directory).find((next) => groups.get(next.directory) === group);
  if (!edge) return;
  const names = someOf(group.toSorted(), (folder) => displayPath(folder));
  const detail = group.length > 1 ? `${names} depend on each other.` : `${names} depends on itself.`;
  report(edge.range, `${detail} Remove a dependency to break the cycle.`);
};

const checkBackend: UnitCheck = ({ configuration }, { config, workingFolder }, report) => {
  const remoteState = configuration.setting("remote_state");
  const [backend, type] = [remoteState?.get("backend"), remoteState?.text("backend")];
  const { module } = config;
  if (!backend || !type || remoteState?.get("generate") || module.backend?.type === type) return;
  if (!module.complete || module.files.length === 0 || workingFolder.overlay?.mayGainFiles) return;
  // Terragrunt only searches the text, so a comment or a called module gets past it. The settings still go unused.
  const isAssumed = [...config].some((node) =>
    node.module.files.some(({ source }) => source.text.includes(`backend "${type}"`)),
  );
  const has = module.backend
    ? `the module's backend is ${quote(module.backend.type)}`
    : "the module has no backend block";
  const advice = `Set "generate" in remote_state, or give the module an empty backend ${quote(type)} block.`;
  report(backend.range, `remote_state is for the backend ${quote(type)}, but ${has}. ${advice}`, { isAssumed });
};

/** Later releases may have arguments and blocks that tftree does not know. */
const NEWEST_KNOWN = "1.1.0";

/** The releases that take an argument or a block, for those that some release since 0.45 refuses. */
const RELEASES_THAT_TAKE: ReadonlyMap<string, string> = new Map(
  Object.entries({
    catalog: ">= 0.54.5",
    "dependency.enabled": ">= 0.50.17",
    engine: ">= 0.62.0",
    errors: ">= 0.69.6",
    exclude: ">= 0.68.16",
    feature: ">= 0.68.9",
    "generate.hcl_fmt": ">= 1.0.8",
    "generate.if_disabled": ">= 0.58.1",
    iam_web_identity_token: ">= 0.59.3",
    "remote_state.encryption": ">= 0.72.2",
    retry_max_attempts: "< 0.93.0",
    retry_sleep_interval_sec: "< 0.93.0",
    retryable_errors: "< 0.93.0",
    skip: "< 0.93.0",
    "terraform.copy_terraform_lock_file": ">= 0.67.11",
    "terraform.exclude_from_copy": ">= 0.71.4",
    "terraform.mutable": ">= 1.0.5",
    "terraform.update_source_with_cas": ">= 1.0.3",
  }),
);

interface ReleaseNeed {
  readonly what: string;
  readonly range: Range;
  /** A constraint on the releases that take it. */
  readonly takers: string;
}

/** What a file has that only some releases take. */
const releaseNeedsOf = /* @__PURE__ */ memoize((config: ConfigFile): ReleaseNeed[] => {
  const within = ({ type, members, unsupported }: Section): ReleaseNeed[] => [
    ...unsupported.flatMap(({ range }) => (range ? { what: textOf(range), range, takers: `> ${NEWEST_KNOWN}` } : [])),
    ...[...members].flatMap(([what, { attribute, sections }]) => {
      const takers = RELEASES_THAT_TAKE.get(type ? `${type}.${what}` : what);
      const range = attribute?.nameRange ?? [...sections.values()][0]?.header;
      return [...(takers && range ? [{ what, range, takers }] : []), ...[...sections.values()].flatMap(within)];
    }),
  ];
  const inputs = dependencyUsesIn(config).filter(({ part, range }) => part === "inputs" && range.root === "dependency");
  return [
    ...within(config.top),
    ...inputs.map(({ name, range }) => ({ what: `dependency.${name}.inputs`, range, takers: "< 0.91.0" })),
  ];
});

const checkRelease: UnitCheck = (unit, { engineVersion }, report) => {
  const releases = new Releases(unit);
  for (const { what, range, takers } of unit.evaluation.files.flatMap(({ config }) => releaseNeedsOf(config))) {
    const others = takers.endsWith(NEWEST_KNOWN) ? "" : ` It needs Terragrunt ${takers}.`;
    if (!releases.mayBe(takers)) report(range, `${releases}, refuses ${quote(what)}.${others}`);
    else if (takers.startsWith("<") && releases.mayBe(">= 1.0.0"))
      report(range, `Terragrunt now refuses ${quote(what)}.${others} ${NAME_OLDER_RELEASE}`, { isAssumed: true });
  }
  const checkConstraint = (name: string, tool: string, release: string | undefined): void => {
    const setting = unit.configuration.setting(name);
    const constraints = Constraints.parse(setting?.text() ?? "", "core");
    if (setting && release && !(constraints instanceof Problem) && !constraints.allows(release))
      report(
        setting.range,
        `This does not allow ${release}, which is the release of ${tool} in use. Change one of the two.`,
      );
  };
  checkConstraint("terragrunt_version_constraint", "Terragrunt", releases.pinned?.release);
  checkConstraint("terraform_version_constraint", "the engine", engineVersion);
};

function unitRule(code: Code, ...checks: UnitCheck[]): Rule {
  return builtInRule(code, {
    root(root, report) {
      const unit = root.kind === "unit" ? unitOf(root) : undefined;
      if (unit) for (const check of checks) check(unit, root, report);
    },
  });
}

export const TERRAGRUNT_RULES: readonly Rule[] = [
  unitRule("terragrunt-invalid", checkCycles, checkBackend, checkRelease),
  unitRule("terragrunt-missing-output", checkOutputs),
  unitRule("terragrunt-unset-variable", checkRequiredInputs),
  unitRule("terragrunt-misspelt-input", checkInputNames),
];
