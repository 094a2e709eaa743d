import type { Config } from "../../../config/config.js";
import type { Module } from "../../../config/module.js";
import { byAddress, listParts, type ModulePart } from "../../../config/walk/parts.js";
import { type Site, walkPart } from "../../../config/walk/sites.js";
import { hasErrors } from "../../../diagnostics/diagnostic.js";
import type { Range } from "../../../diagnostics/source.js";
import { ENGINES } from "../../../engines/engines.js";
import { Peeks } from "../../../hcl/native/nodes.js";
import { ordersWork } from "../../../instances/references/dependencies.js";
import { type SelectedOutput, type Use, usesAt } from "../../../instances/references/uses.js";
import { addToGroup } from "../../../util/collections.js";
import { memoize } from "../../../util/memoize.js";
import { strongComponents } from "../../../util/strong-components.js";
import type { RootContext } from "../../root-context.js";
import { suspectReference } from "./references.js";
import { type Suspect, suspectCall, suspectTemplates } from "./suspects.js";

/** All that the rules about names need of a module. It holds no syntax trees, and for a sound module next to nothing. */
export interface Survey {
  readonly suspects: readonly Suspect[];
  /** By call name. */
  readonly outputUses: ReadonlyMap<string, readonly OutputUse[]>;
  /** The variables, locals and data sources that nothing else refers to. */
  readonly unused: readonly ModulePart[];
  /** The addresses of the parts that would be in a cycle if every output of a call needed every argument and provider. */
  readonly mayCycle: readonly string[];
  /** Set if there are too many suspects or possible cycles to look into. */
  readonly stoppedAt?: Range | undefined;
}

export interface OutputUse extends SelectedOutput {
  readonly site: Site;
}

export const MAX_DOUBTFUL_NAMES = 50_000;

const NOTHING_FOUND: Survey = { suspects: [], outputUses: new Map(), unused: [], mayCycle: [] };

/** Reads each argument of a module once, for all the rules. */
export const surveyOf = /* @__PURE__ */ memoize((module: Module, peeks: Peeks = new Peeks()): Survey => {
  // The engine would stop before this, and what seems undeclared may be in a block that could not be read.
  if (!module.complete || hasErrors(module.diagnostics)) return NOTHING_FOUND;
  const parts = listParts(module);
  const named = byAddress(parts);
  const engine = ENGINES[module.engine];
  const suspects: Suspect[] = [];
  const outputUses = new Map<string, OutputUse[]>();
  const used = new Set<ModulePart>();
  const needs = new Map<ModulePart, ModulePart[]>();

  let stoppedAt: Range | undefined;

  const add = (suspect: Suspect | undefined): void => {
    if (suspect && suspects.length < MAX_DOUBTFUL_NAMES) suspects.push(suspect);
    else stoppedAt ??= suspect?.range;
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
      add(suspectReference(module, use));
    }
    for (const suspect of suspectTemplates(at)) add(suspect);
    for (const call of calls) add(suspectCall(module, at, call));
  };
  for (const part of parts) walkPart(part, { site, peeks });

  const unused = parts.filter((part) => !used.has(part) && isOnlyForReading(part));
  const inCycles = partsInCycles(needs);
  const pastLimit = inCycles[MAX_DOUBTFUL_NAMES]?.declaration.range;
  const mayCycle = pastLimit ? [] : inCycles.map(({ address }) => address);
  return { suspects, outputUses, unused, mayCycle, stoppedAt: stoppedAt ?? pastLimit };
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
export interface Surveyed extends Survey {
  readonly node: Config;
}

/** The modules of a root that are the user's to edit. A Stack's own files have names of another kind. */
export const surveyedIn = memoize((root: RootContext): readonly Surveyed[] => {
  const found = new Map<Module, Surveyed>();
  for (const node of root.nodes) {
    const isStack = root.kind === "stack" && node === root.config;
    if (node.status !== "loaded" || isStack || found.has(node.module) || root.isDownloaded(node)) continue;
    found.set(node.module, { node, ...surveyOf(node.module, root.peeks) });
  }
  return [...found.values()];
});
