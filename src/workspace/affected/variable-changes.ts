// A change to a tfvars file reaches the deployments that may be given that file, and only if it changes a value that matters.

import { basename, dirname } from "node:path";
import type { Module } from "../../config/module.js";
import { standardFunctions } from "../../config/scope/tree.js";
import { walkModule } from "../../config/walk/walk-module.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { textOf } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { stepName } from "../../hcl/references.js";
import type { Attribute } from "../../hcl/syntax.js";
import { convert } from "../../hcl/values/convert.js";
import { equals } from "../../hcl/values/equality.js";
import { isKnown } from "../../hcl/values/measure.js";
import { objectValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { type Deployment, declaresFiles, namesOf } from "../../load/deployments/index.js";
import { isSurelyModel, readTfvars } from "../../load/deployments/variable-file.js";
import { automaticVariableFiles } from "../../load/deployments/variable-inputs.js";
import { FileProblem, type Files } from "../../load/files/files.js";
import { isVariableFile } from "../../load/files/folder-kinds.js";
import type { Loader } from "../../load/loader.js";
import type { Root } from "../../load/root.js";
import { addToGroup } from "../../util/collections.js";
import { byKey, memoize } from "../../util/memoize.js";
import { childPath, isWithin, upwards } from "../../util/paths.js";
import type { SharedFacts } from "./shared-facts.js";

/** What the changed tfvars files mean for one root. */
export interface VariableReach {
  /** All that the root may be given, whether or not their change matters. */
  readonly judged: ReadonlySet<string>;
  /** Those whose change matters. */
  readonly files: readonly string[];
  readonly deployments: ReadonlySet<Deployment>;
  /** The names of the deployments that the change has removed. */
  readonly deleted: readonly string[];
}

/** The new value of each variable that a change sets otherwise, or undefined if it is no longer set. */
type Edits = ReadonlyMap<string, Value | undefined>;

const NO_REACH: VariableReach = { judged: new Set(), files: [], deployments: new Set(), deleted: [] };

function exists(files: Files, path: string): boolean {
  return !(files.kind(path) instanceof FileProblem);
}

function constantOf({ expression }: Attribute): Value {
  return evaluate(expression);
}

/** The variables that a module refers to, other than in their own validations. Undefined if it cannot be read in full. */
const usedVariables = memoize((module: Module): ReadonlySet<string> | undefined => {
  if (!module.complete || module.files.length === 0) return undefined;
  const used = new Set<string>();
  walkModule(module, {
    mentioning: /\bvar\b/,
    reference({ root, steps }, _blocks, { part }) {
      const name = stepName(steps[0]) ?? "";
      if (root === "var" && part.address !== `var.${name}`) used.add(name);
    },
  });
  return used;
});

/** A variable that nothing uses still stops a plan if it has no value, or one that it refuses. */
function matters(module: Module, name: string, value: Value | undefined): boolean {
  const variable = module.variables.get(name);
  if (usedVariables(module)?.has(name) !== false) return variable !== undefined || !usedVariables(module);
  if (!variable) return false;
  if (!value || value.kind === "null") return !variable.default;
  const converted = variable.type ? convert(value, variable.type) : { value };
  if (!isKnown(value) || !("value" in converted)) return true;
  const variables = objectValue([[name, converted.value]]);
  const scope = {
    variable: (root: string) => (root === "var" ? variables : UNKNOWN),
    functions: standardFunctions({ engine: module.engine }),
  };
  return variable.validations.some(({ condition }) => {
    const holds = evaluate(condition.expression, scope);
    return holds.kind !== "bool" || !holds.value;
  });
}

export class VariableChanges {
  private readonly changed: ReadonlySet<string>;
  private readonly mayHoldTfvars: boolean;
  /** The changed files that are gone, or no longer set all that they did, by the module that holds them, if any. */
  private readonly shrunk = new Map<string | undefined, string[]>();
  private readonly lostNames = new Set<string>();

  /** `before` sees the files as they were before the change, if that is known. */
  constructor(
    private readonly shared: SharedFacts,
    paths: ReadonlySet<string>,
    private readonly before?: Loader,
  ) {
    const { files } = shared.repository;
    this.changed = paths;
    this.mayHoldTfvars = [...paths].some((path) => isVariableFile(path) || files.kind(path) === "directory");
    for (const path of [...paths].filter(isVariableFile)) {
      const lost = [...(this.editsOf(path) ?? [])].filter(([, value]) => !value).map(([name]) => name);
      if (lost.length === 0 && exists(files, path) && (!before || this.editsOf(path))) continue;
      if (before && !exists(before.files, path)) continue;
      for (const name of this.editsOf(path) ? lost : ["*"]) this.lostNames.add(name);
      const holder = shared.repository.moduleAround(path);
      addToGroup(this.shrunk, holder && !shared.isLibrary(holder) ? holder : undefined, path);
    }
  }

  reach(root: Root, module: Module): VariableReach {
    const { directory } = root;
    // The project file may give a root files of any name.
    const isRedeclared = this.before !== undefined && this.changed.has(root.project.file ?? "");
    if (!this.mayHoldTfvars && !isRedeclared && !declaresFiles(root)) return NO_REACH;
    const deployments = root.deployments();
    const automatic = root.kind === "folder" ? this.automaticIn(directory) : [];
    const former = isRedeclared || this.mayHaveLost(root, module) ? this.formerDeployments(root) : undefined;
    const compute = (): VariableReach => this.compare(root, module, deployments, former, automatic);
    if (automatic.length > 0) return compute();
    // Roots that share their files share their list of deployments, and mostly use the same variables.
    const used = [...module.variables.values()].map(
      ({ name, block }) => `${name} ${usedVariables(module)?.has(name) !== false || textOf(block)}`,
    );
    return this.answersFor(deployments)(former ?? deployments)(`${module.complete} ${used.join()}`, compute);
  }

  private readonly answersFor = memoize((_present: object) =>
    memoize((_former: object) => memoize(byKey<VariableReach>)),
  );

  private automaticIn(directory: string): string[] {
    const names = this.shared.repository.files.namesIn(directory);
    const gone = (this.shrunk.get(directory) ?? []).filter((path) => dirname(path) === directory);
    const all = automaticVariableFiles([...new Set([...names, ...gone.map((path) => basename(path))])]);
    return all.map((name) => childPath(directory, name)).filter((path) => this.changed.has(path));
  }

  private mayHaveLost({ directory }: Root, { variables }: Module): boolean {
    const { lostNames } = this;
    if (this.shrunk.has(directory)) return true;
    return variables.size > 0 && (lostNames.has("*") || [...variables.keys()].some((name) => lostNames.has(name)));
  }

  /** With no old side to ask, a file that is gone may have been for any root but those that name theirs or lie elsewhere. */
  private formerDeployments(root: Root): readonly Deployment[] {
    if (this.before) return this.before.root(root.directory).deployments();
    const holders = [...this.shrunk.keys()].filter((holder) => !holder || isWithin(root.directory, holder));
    const strayFiles = declaresFiles(root) ? [] : holders.flatMap((holder) => this.shrunk.get(holder) ?? []);
    return [{ name: undefined, workspace: undefined, inputs: [], strayFiles }];
  }

  private compare(
    root: Root,
    module: Module,
    present: readonly Deployment[],
    former: readonly Deployment[] | undefined,
    automatic: readonly string[],
  ): VariableReach {
    const judged = new Set<string>();
    const files = new Set<string>();
    /** A value does not matter if one of the `later` files is sure to replace it. */
    const counts = (given: string, later: readonly string[]): boolean => {
      const { links, end } = this.shared.repository.route(given);
      const paths = [...links, ...upwards(end)].filter((path) => this.changed.has(path));
      if (paths.length === 0) return false;
      if (this.changed.has(end)) judged.add(end);
      const edits = paths.length === 1 && paths[0] === end ? this.editsOf(end) : undefined;
      const isOwn = isWithin(end, root.directory);
      const needsPlan = ([name, value]: [string, Value | undefined]): boolean => {
        // In a root's own file, a value for no variable is a mistake that its plan warns of.
        if (isOwn && value && !module.variables.has(name)) return true;
        return matters(module, name, value) && !later.some((file) => readTfvars(root.files, file).attributes.has(name));
      };
      if (edits && !this.shared.onlyCode && ![...edits].some(needsPlan)) return false;
      for (const path of paths) files.add(path);
      return true;
    };
    const straysCount = memoize(
      (strays: readonly string[]) =>
        strays.filter((file) => !isSurelyModel(basename(file)) && counts(file, [])).length > 0,
    );
    const isReached = ({ inputs, strayFiles }: Deployment): boolean => {
      // Only the project file says in which order files are passed.
      const laterThan = (index: number): string[] =>
        inputs
          .slice(index + 1)
          .filter(({ isCertain, evidence }) => isCertain && (index < 0 || evidence.kind === "project-file"))
          .map(({ file }) => file);
      const given = inputs.filter(({ file }, index) => counts(file, laterThan(index)));
      const own = automatic.filter((file) => counts(file, laterThan(-1)));
      return straysCount(strayFiles) || given.length + own.length > 0;
    };

    const deployments = new Set(present.filter(isReached));
    const byName = new Map(present.map((deployment) => [deployment.name, deployment]));
    const isDeleted = (file: string): boolean => this.changed.has(file) && !exists(root.files, file);
    const wasDeclared = (name: string): boolean =>
      Boolean(this.before?.root(root.directory).declared.some((old) => old.name === name));
    const removed: Deployment[] = [];
    for (const deployment of former ?? []) {
      const same = byName.get(deployment.name);
      const { name, inputs } = deployment;
      const isRemoved =
        !same && name !== undefined && (wasDeclared(name) || inputs.some(({ file }) => isDeleted(file)));
      if (isRemoved) removed.push(deployment);
      if (!isReached(deployment) || isRemoved) continue;
      for (const reached of same ? [same] : present) deployments.add(reached);
    }
    for (const { file } of removed.flatMap(({ inputs }) => inputs)) if (judged.has(file)) files.add(file);
    return { judged, files: [...files], deployments, deleted: namesOf(removed) };
  }

  /** Undefined if any value may have changed. */
  private readonly editsOf = memoize((path: string): Edits | undefined => {
    const sides = [this.shared.repository.files, this.before?.files];
    const [now, then] = sides.map((files) => (files && exists(files, path) ? readTfvars(files, path) : undefined));
    // With the same text on both sides, the path was named for another reason.
    const isComparable = this.before && (now ?? then) && now?.text !== then?.text;
    if (!isComparable || [now, then].some((file) => file && (!file.names || hasErrors(file.diagnostics))))
      return undefined;
    const edits = new Map<string, Value | undefined>();
    for (const name of then?.attributes.keys() ?? []) if (!now?.attributes.has(name)) edits.set(name, undefined);
    for (const [name, attribute] of now?.attributes ?? []) {
      const old = then?.attributes.get(name);
      if (old && textOf(old) === textOf(attribute)) continue;
      const value = constantOf(attribute);
      if (!old || equals(value, constantOf(old)) !== true) edits.set(name, value);
    }
    return edits;
  });
}
