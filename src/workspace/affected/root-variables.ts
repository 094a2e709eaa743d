import type { Variable } from "../../config/blocks/variable.js";
import type { Module } from "../../config/module.js";
import { inputValue, type VariableInput } from "../../config/scope/variables.js";
import { type Diagnostic, ignoreProblems } from "../../diagnostics/diagnostic.js";
import { textOf } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import type { Attribute } from "../../hcl/syntax.js";
import type { Deployment } from "../../load/deployments/index.js";
import { isModel, readTfvars } from "../../load/deployments/variable-file.js";
import { applyVariables, rootVariables, type VariableValues } from "../../load/deployments/variable-inputs.js";
import type { Files } from "../../load/files/files.js";
import type { Root } from "../../load/root.js";
import type { WorkingFolder } from "../../load/working-folder.js";
import { addToGroup } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { isWithin } from "../../util/paths.js";
import { type Guess, LOST, OUTSIDE, textsWithin, union } from "../guesses/guess.js";
import { LEADS_UP, leadsUp, piecesOf, type Text } from "../guesses/texts.js";
import type { PathSigns } from "./path-signs.js";

/** What the files of some deployments say. Many roots may share one list of deployments. */
const settingsIn = memoize((deployments: readonly Deployment[], files: Files) => {
  const strays = new Set(deployments.map(({ strayFiles }) => strayFiles));
  const paths = [...deployments.flatMap(({ inputs }) => inputs.map(({ file }) => file)), ...[...strays].flat()];
  const all = [...new Set(paths)].filter((path) => files.kind(path) === "file").map((path) => readTfvars(files, path));
  const byName = new Map<string, Attribute[]>();
  for (const { attributes } of all) for (const [name, attribute] of attributes) addToGroup(byName, name, attribute);
  const valuesOf = (name: string): Guess =>
    union((byName.get(name) ?? []).map(({ expression }) => [evaluate(expression)]));
  const mayHidePath = all.filter((file) => file.diagnostics.length > 0 && !isModel(file) && LEADS_UP.test(file.text));
  return {
    valuesOf: memoize(valuesOf),
    textOf: memoize((name: string) => [...new Set(byName.get(name)?.map(textOf))].join("\n")),
    fault: mayHidePath[0]?.diagnostics[0],
    encrypted: all.filter(({ isEncrypted }) => isEncrypted),
  };
});

/**
 * The values that a root's variables may have, in one deployment or in any. What a tfvars file sets counts beside the usual
 * value, unless the loader's options set the variable.
 */
export class RootVariables {
  private readonly usual: VariableValues;
  private readonly chosen: ReadonlyMap<string, VariableInput>;
  private readonly settings: ReturnType<typeof settingsIn>;
  private readonly problems: Diagnostic[] = [];

  constructor(
    private readonly root: Root,
    folder: WorkingFolder,
    private readonly module: Module,
    deployment?: Deployment,
  ) {
    const { files, loader } = root;
    const isCertain = deployment?.inputs.every((input) => input.isCertain);
    this.usual = rootVariables(root, folder, module, this.problems, isCertain ? deployment : undefined);
    this.chosen = applyVariables(files, [], loader.options.variables ?? [], []).values;
    this.settings = settingsIn(deployment ? [deployment] : root.deployments(), files);
  }

  /** An error in a file that may set a variable to a path. */
  fault(): Diagnostic | undefined {
    if (this.module.variables.size === 0) return undefined;
    return this.problems.find(({ severity }) => severity === "error") ?? this.settings.fault;
  }

  /** One for each of its own tfvars files that is encrypted. */
  warnings(): Diagnostic[] {
    const own = this.settings.encrypted.filter(({ path }) => this.isOwn(path));
    return [
      ...this.problems.filter(({ code }) => code === "encrypted-file"),
      ...own.flatMap((file) => file.diagnostics),
    ];
  }

  /** Nothing if the variable is left out. */
  valueOf(variable: Variable): Guess | undefined {
    const { name } = variable;
    const input = this.usual.values.get(name);
    const given = input && [inputValue(input, variable, ignoreProblems)];
    if (this.chosen.has(name)) return given;
    const isUnknown =
      (!given && this.usual.hasUnknownInputs) || this.settings.encrypted.some(({ path }) => this.isOwn(path));
    const value = union([given ?? (variable.default ? [variable.default] : []), this.settings.valuesOf(name)]);
    if (isUnknown) return union([value, this.isHiddenPath(name) ? LOST : OUTSIDE]);
    return value.length > 0 ? value : undefined;
  }

  /** Whether a value that is given to a variable may have a text with a sign in it. */
  mayHold(name: string, signs: PathSigns): boolean {
    if (this.isHiddenPath(name)) return true;
    const input = this.usual.values.get(name);
    if (
      input &&
      textsIn(input)
        .flatMap(piecesOf)
        .some((text) => signs.isWrittenIn(text))
    )
      return true;
    return signs.isWrittenIn(this.settings.textOf(name));
  }

  /** The texts of all that is passed, for a root whose module is not here to say what it makes of them. */
  allTexts(): Text[] {
    return [...this.usual.values.values()].flatMap(textsIn);
  }

  /** If a variable's default leads up, the value that an encrypted file gives it may well do so too. */
  private isHiddenPath(name: string): boolean {
    const fallback = this.warnings().length > 0 && this.module.variables.get(name)?.default;
    return fallback ? textsWithin([fallback]).some(leadsUp) : false;
  }

  private isOwn(path: string): boolean {
    const { directory, declared } = this.root;
    return (
      isWithin(path, directory) || declared.some(({ variableFiles }) => variableFiles.some(({ file }) => file === path))
    );
  }
}

function textsIn(input: VariableInput): Text[] {
  if ("value" in input) return textsWithin([input.value]);
  return ["text" in input ? input.text : textOf(input.expression)];
}
