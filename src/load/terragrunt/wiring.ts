// The checks that need both sides: a unit and its module, the units that it depends on, or its release of Terragrunt.
import { basename } from "node:path";
import type { Variable } from "../../config/blocks/variable.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { type Range, textOf } from "../../diagnostics/source.js";
import { type Reference, referencesIn, stepName } from "../../hcl/references.js";
import { objectValue, UNKNOWN } from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";
import { displayPath } from "../../util/paths.js";
import { Problem } from "../../util/problem.js";
import { someOf } from "../../util/some-of.js";
import { strongComponents } from "../../util/strong-components.js";
import { didYouMean, quote } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import type { Repository } from "../repository/index.js";
import type { LoadedRoot } from "../root.js";
import { argumentsOf, type ConfigFile, type Section } from "./config-file.js";
import { mocksOf } from "./configuration.js";
import { targetOf, type UnitDependency } from "./dependencies.js";
import { Evaluation } from "./evaluation.js";
import { readConfiguration } from "./read-configuration.js";
import { NAME_OLDER_RELEASE, NEWEST_KNOWN, RELEASES_THAT_TAKE, Releases } from "./releases.js";
import type { Setting } from "./settings.js";
import { Unit } from "./unit.js";

/** `isAssumed` makes a warning of an error that rests on a guess. */
type Report = (range: Range, detail: string, extras?: { readonly isAssumed: boolean }) => void;

const SCRIPT = /\.(ya?ml|sh|bash|ps1|mk|toml|env)$|^\.env|^(Make|Jenkins|Docker|just)file/i;

export type WiringCheck = (unit: Unit, root: LoadedRoot, report: Report) => void;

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
export const checkOutputs: WiringCheck = (unit, { files, loader }, report) => {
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
  const failsAt = ({ diagnostics }: Evaluation, { source, start, end }: Range): boolean =>
    diagnostics.some(
      ({ code, range }) =>
        code === "invalid-index" && range?.source === source && range.start >= start && range.end <= end,
    );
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

/** The inputs that no variable takes. Terragrunt passes these on, and shared files set many on purpose. */
function spareInputs({ configuration }: Unit, { config }: LoadedRoot): [string, Setting][] {
  return [...configuration.inputs.entries].filter(([name]) => !config.module.variables.has(name));
}

/** The variables that the repository's pipelines and scripts name as `TF_VAR_NAME`. */
function setByScripts(repository: Repository): ReadonlySet<string> {
  return repository.remember("variables-of-scripts", () => {
    const scripts = repository.listing().files.filter((path) => SCRIPT.test(basename(path)) && repository.tracks(path));
    const mentions = scripts.flatMap((path) => [...repository.files.textOrEmpty(path).matchAll(/\bTF_VAR_([\w-]+)/g)]);
    return new Set(mentions.map(([, name]) => name as string));
  });
}

export const checkRequiredInputs: WiringCheck = (unit, root, report) => {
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

export const checkInputNames: WiringCheck = (unit, root, report) => {
  const unset = unsetVariables(root);
  const sourceFile = unit.source?.range.source.filename;
  const withoutDigits = (name: string): string => name.replace(/\d+/g, "");
  for (const [name, input] of unset.length > 0 ? spareInputs(unit, root) : []) {
    // `subnet_1` is no slip for `subnet_2`.
    const advice = didYouMean(
      name,
      unset.filter((other) => withoutDigits(other) !== withoutDigits(name)),
    );
    if (!advice || !unit.evaluation.mayQuote(name)) continue;
    // What a file sets for many modules is meant for another of them.
    const range = input.keyRange;
    if ([unit.file, sourceFile].includes(range.source.filename))
      report(range, `The module has no variable ${quote(name)}, so this input is dropped.${advice}`);
  }
};

export const checkCycles: WiringCheck = ({ evaluation: { reader, directory } }, _, report) => {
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

export const checkBackend: WiringCheck = ({ configuration }, { config, workingFolder }, report) => {
  const remoteState = configuration.setting("remote_state");
  const [backend, type] = [remoteState?.get("backend"), remoteState?.text("backend")];
  const { module } = config;
  if (!backend || !type || remoteState?.get("generate") || module.backend?.type === type) return;
  if (!module.complete || module.files.length === 0 || workingFolder.overlay?.mayGainFiles) return;
  // Terragrunt only searches the text, so a comment or a module in a subfolder gets past it. The engine still ignores the settings.
  const isAssumed = [...config].some((node) =>
    node.module.files.some(({ source }) => source.text.includes(`backend "${type}"`)),
  );
  const has = module.backend
    ? `the module's backend is ${quote(module.backend.type)}`
    : "the module has no backend block";
  const advice = `Set "generate" in remote_state, or give the module an empty backend ${quote(type)} block.`;
  report(backend.range, `remote_state is for the backend ${quote(type)}, but ${has}. ${advice}`, { isAssumed });
};

/** What a file has that only some releases take, each with the constraint on those. */
const releaseNeedsOf = /* @__PURE__ */ memoize(
  (config: ConfigFile): { what: string; range: Range; takers: string }[] => {
    const within = ({ type, members, unsupported }: Section): { what: string; range: Range; takers: string }[] => [
      ...unsupported.flatMap(({ range }) => (range ? { what: textOf(range), range, takers: `> ${NEWEST_KNOWN}` } : [])),
      ...[...members].flatMap(([what, { attribute, sections }]) => {
        const takers = RELEASES_THAT_TAKE.get(type ? `${type}.${what}` : what);
        const range = attribute?.nameRange ?? sections[0]?.header;
        return [...(takers && range ? [{ what, range, takers }] : []), ...sections.flatMap(within)];
      }),
    ];
    const inputs = dependencyUsesIn(config).filter(
      ({ part, range }) => part === "inputs" && range.root === "dependency",
    );
    return [
      ...within(config.top),
      ...inputs.map(({ name, range }) => ({ what: `dependency.${name}.inputs`, range, takers: "< 0.91.0" })),
    ];
  },
);

export const checkRelease: WiringCheck = (unit, { engineVersion }, report) => {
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
