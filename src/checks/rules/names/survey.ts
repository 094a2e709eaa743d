import type { Config } from "../../../config/config.js";
import type { Module } from "../../../config/module.js";
import { byAddress, listParts, type ModulePart } from "../../../config/walk/parts.js";
import { type Site, walkPart } from "../../../config/walk/sites.js";
import { hasErrors } from "../../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../../diagnostics/source.js";
import { ENGINES } from "../../../engines/engines.js";
import { Peeks } from "../../../hcl/native/nodes.js";
import { ordersWork } from "../../../instances/references/dependencies.js";
import { type SelectedOutput, type Use, usesAt } from "../../../instances/references/uses.js";
import { addToGroup } from "../../../util/collections.js";
import { strongComponents } from "../../../util/graphs.js";
import { memoize } from "../../../util/memoize.js";
import { didYouMean, quote } from "../../../util/wording.js";
import type { RootContext } from "../../root-context.js";
import { mistakeInCall, mistakesInTemplates, type NameMistake } from "./mistakes.js";
import { mistakeInReference } from "./references.js";

/** All that the rules about names need of a module. It holds no syntax trees, and for a sound module next to nothing. */
export interface NameSurvey {
  readonly mistakes: readonly NameMistake[];
  /** By call name. */
  readonly outputUses: ReadonlyMap<string, readonly OutputUse[]>;
  /** The variables, locals and data sources that nothing else refers to. */
  readonly unused: readonly ModulePart[];
  /** The addresses of the parts that would be in a cycle if every output of a call needed every argument and provider. */
  readonly mayCycle: readonly string[];
  /** Set if there are too many mistakes or possible cycles to look into. */
  readonly stoppedAt?: Range | undefined;
}

export interface OutputUse extends SelectedOutput {
  readonly site: Site;
}

export const MAX_DOUBTFUL_NAMES = 50_000;

const NOTHING_FOUND: NameSurvey = { mistakes: [], outputUses: new Map(), unused: [], mayCycle: [] };

/** Reads each argument of a module once, for all the rules. */
export const surveyOf = /* @__PURE__ */ memoize((module: Module, peeks: Peeks = new Peeks()): NameSurvey => {
  // The engine would stop before this, and what seems undeclared may be in a block that could not be read.
  if (!module.complete || hasErrors(module.diagnostics)) return NOTHING_FOUND;
  const parts = listParts(module);
  const named = byAddress(parts);
  const engine = ENGINES[module.engine];
  const mistakes: NameMistake[] = [];
  const outputUses = new Map<string, OutputUse[]>();
  const used = new Set<ModulePart>();
  const needs = new Map<ModulePart, ModulePart[]>();

  let stoppedAt: Range | undefined;

  const add = (mistake: NameMistake | undefined): void => {
    if (mistake && mistakes.length < MAX_DOUBTFUL_NAMES) mistakes.push(mistake);
    else stoppedAt ??= mistake?.range;
  };
  const note = ({ site, target, output }: Use): void => {
    if (!target) return;
    if (target !== site.part) used.add(target);
    if (ordersWork(site) && (target !== site.part || target.kind === "module")) addToGroup(needs, site.part, target);
    if (output && target.kind === "module" && site.role !== "references") {
      addToGroup(outputUses, target.declaration.name, { name: output.name, range: output.range, site });
    }
  };
  const site = (at: Site): void => {
    if (at.role === "static") return;
    const { uses, calls } = usesAt(at, named, engine, peeks);
    for (const use of uses) {
      note(use);
      add(mistakeInReference(module, use));
    }
    for (const mistake of mistakesInTemplates(at)) add(mistake);
    for (const call of calls) add(mistakeInCall(module, at, call));
  };
  for (const part of parts) walkPart(part, { site, peeks });

  const unused = parts.filter((part) => !used.has(part) && isOnlyForReading(part));
  const inCycles = partsInCycles(needs);
  const pastLimit = inCycles[MAX_DOUBTFUL_NAMES]?.declaration.range;
  const mayCycle = pastLimit ? [] : inCycles.map(({ address }) => address);
  return { mistakes, outputUses, unused, mayCycle, stoppedAt: stoppedAt ?? pastLimit };
});

/** A data source with a condition is there to check something. */
function isOnlyForReading(part: ModulePart): boolean {
  if (part.kind !== "resource") return part.kind === "variable" || part.kind === "local";
  const { mode, lifecycle } = part.declaration;
  return mode === "data" && !part.within && !lifecycle?.preconditions.length && !lifecycle?.postconditions.length;
}

function partsInCycles(needs: ReadonlyMap<ModulePart, readonly ModulePart[]>): ModulePart[] {
  const providers = [...needs.keys()].filter(({ kind }) => kind === "provider");
  const successors = (part: ModulePart): readonly ModulePart[] => {
    const direct = needs.get(part) ?? [];
    const mayUseProvider = providers.length > 0 && (part.kind === "resource" || part.kind === "module");
    return mayUseProvider ? [...direct, ...providers] : direct;
  };
  return strongComponents(needs.keys(), successors)
    .filter((group) => group.length > 1 || group.some((part) => needs.get(part)?.includes(part)))
    .flat();
}

/** One of a root's own modules, at the first place where the root uses it. */
export interface SurveyedModule extends NameSurvey {
  readonly node: Config;
}

/** The modules of a root that are the user's to edit. A Stack's own files have names of another kind. */
export const surveyedIn = memoize((root: RootContext): readonly SurveyedModule[] => {
  const found = new Map<Module, SurveyedModule>();
  for (const node of root.nodes) {
    const isStack = root.kind === "stack" && node === root.config;
    if (node.status !== "loaded" || isStack || found.has(node.module) || root.isDownloaded(node)) continue;
    found.set(node.module, { node, ...surveyOf(node.module, root.peeks) });
  }
  return [...found.values()];
});

export const mistakesIn = memoize((root: RootContext) =>
  surveyedIn(root)
    .map(({ node, mistakes, outputUses }) => ({ node, mistakes: [...mistakes, ...unknownOutputs(node, outputUses)] }))
    .filter(({ mistakes }) => mistakes.length > 0),
);

export function hasNameMistakes(root: RootContext): boolean {
  return mistakesIn(root).length > 0;
}

/** For each file, a 1 at each offset that lies in a mistake. */
const mistakeOffsets = memoize((root: RootContext) => {
  const marks = new Map<Source, Uint8Array>();
  for (const { range } of mistakesIn(root).flatMap(({ mistakes }) => mistakes)) {
    const inFile = marks.get(range.source) ?? new Uint8Array(range.source.text.length);
    marks.set(range.source, inFile.fill(1, range.start, range.end));
  }
  return marks;
});

/** Whether a range touches a mistake in a name. What evaluation says there only follows from that. */
export function touchesNameMistake(root: RootContext, { source, start, end }: Range): boolean {
  return mistakeOffsets(root).get(source)?.subarray(start, end).includes(1) ?? false;
}

function unknownOutputs(node: Config, outputUses: ReadonlyMap<string, readonly OutputUse[]>): NameMistake[] {
  const mistakes: NameMistake[] = [];
  for (const [call, uses] of outputUses) {
    const child = node.children.get(call);
    if (child?.status !== "loaded" || !child.module.complete) continue;
    const { outputs } = child.module;
    for (const { name, range, site } of uses) {
      if (outputs.has(name)) continue;
      const detail = `The module that module.${call} calls has no output ${quote(name)}.`;
      const suggest = (): string => didYouMean(name, outputs.keys()) || " Declare it there, or remove the reference.";
      mistakes.push({ code: "unknown-module-output", site, range, detail, suggest, metWhile: "evaluating" });
    }
  }
  return mistakes;
}
