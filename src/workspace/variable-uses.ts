import type { Config } from "../config/config.js";
import { argumentOf } from "../config/scope/scope.js";
import type { TestFile } from "../config/test-files/test-file.js";
import { walkModule } from "../config/walk/walk-module.js";
import { type Range, span, writtenRange } from "../diagnostics/source.js";
import { type Reference, referencesInBody, stepName } from "../hcl/references.js";
import { readBody } from "../hcl/schema.js";
import type { Attribute } from "../hcl/syntax.js";
import { readTfvars } from "../load/deployments/variable-file.js";
import { automaticVariableFiles, namedVariableFiles } from "../load/deployments/variable-inputs.js";
import type { LoadedRoot } from "../load/root.js";
import { childPath } from "../util/paths.js";

/** One place that names an input variable. */
export interface VariableUse {
  /**
   * - `reference`: `var.NAME` in the module itself
   * - `argument`: an argument of a `module` block that calls it
   * - `input`: a line of a tfvars file, or an input of a Terragrunt unit
   * - `test`: an argument of a `variables` block in a test file, or `var.NAME` there
   */
  readonly kind: "reference" | "argument" | "input" | "test";
  /** The whole reference, or the name of the argument. For a unit's input, its value. */
  readonly range: Range;
}

function isVariable({ root, steps }: Reference, name: string): boolean {
  return root === "var" && stepName(steps[0]) === name;
}

function named(attributes: readonly Attribute[], name: string): Range[] {
  return attributes.filter((attribute) => attribute.name === name).map(({ nameRange }) => nameRange);
}

/** The file's own `variables` reach each of its runs. `runs` are those that test the module in question. */
function usesInTest({ body }: TestFile, runs: TestFile["runs"], name: string): Range[] {
  const shared = readBody(body, { blocks: { variables: [] }, open: true }).blocks;
  const given = [...shared.flatMap((block) => block.body.attributes), ...runs.flatMap(({ variables }) => variables)];
  const references = runs.flatMap(({ block }) => referencesInBody(block.body));
  return [...named(given, name), ...references.filter((reference) => isVariable(reference, name))];
}

/** Every variable file counts, also one whose value a later file replaces. */
function inputsOf(root: LoadedRoot, name: string): Range[] {
  const { files, workingFolder, config } = root;
  const { directory } = workingFolder;
  const paths = [
    ...automaticVariableFiles(files.namesIn(directory)).map((file) => childPath(directory, file)),
    ...namedVariableFiles(root, workingFolder),
    ...root.deployments().flatMap(({ inputs, strayFiles }) => [...inputs.map(({ file }) => file), ...strayFiles]),
  ];
  const input = config.inputs.variables?.get(name);
  const given = input && ("expression" in input ? input.nameRange : input.range);
  return [
    ...paths.flatMap((path) => readTfvars(files, path).attributes.get(name)?.nameRange ?? []),
    given ?? [],
  ].flat();
}

/** All the places in some trees that name a variable of the module in `directory`. */
export function variableUses(roots: readonly LoadedRoot[], directory: string, name: string): VariableUse[] {
  const uses = new Map<string, VariableUse>();
  const add = (kind: VariableUse["kind"], ranges: readonly Range[]): void => {
    for (const range of ranges.map(writtenRange))
      uses.set(`${range.source.filename}:${range.start}`, { kind, range: span(range) });
  };
  const isWanted = (node: Config | undefined): boolean => node?.module.directory === directory;
  const nodes = roots.flatMap(({ config }) => config.withTests()).filter(isWanted);
  for (const module of new Set(nodes.map((node) => node.module)))
    walkModule(module, { reference: (reference) => add("reference", isVariable(reference, name) ? [reference] : []) });
  for (const { call } of nodes) add("argument", [(call && argumentOf(call, name)?.nameRange) ?? []].flat());
  for (const root of roots) {
    if (isWanted(root.config)) add("input", inputsOf(root, name));
    for (const { file, runs: trees } of root.config.tests) {
      const runs = file.runs.filter((run) => isWanted(run.call ? trees.get(run.name) : root.config));
      if (runs.length > 0) add("test", usesInTest(file, runs, name));
    }
  }
  return [...uses.values()];
}
