import type { Variable } from "../../config/blocks/variable.js";
import type { Module } from "../../config/module.js";
import { inputValue, type VariableInput } from "../../config/scope/variables.js";
import { type Diagnostic, ignoreProblems } from "../../diagnostics/diagnostic.js";
import { textOf } from "../../diagnostics/source.js";
import { encryptedFile } from "../../load/git-crypt.js";
import type { Root } from "../../load/root.js";
import { applyVariables, rootVariables, type VariableValues } from "../../load/variable-inputs.js";
import type { WorkingFolder } from "../../load/working-folder.js";
import { type Guess, LOST, OUTSIDE, textsWithin, union } from "../guesses/guess.js";
import { LEADS_UP } from "../guesses/texts.js";
import type { PathSigns } from "./path-signs.js";
import { readVariableFile, type Setting, settingOf, type VariableFile, type VariableFiles } from "./variable-files.js";

/**
 * The values that a root's variables may have. A plan may be given any of the tfvars files that could be meant for the
 * root, so each of those counts beside the usual value, unless the loader's options set the variable.
 */
export class RootVariables {
  private readonly usual: VariableValues;
  private readonly chosen: ReadonlyMap<string, VariableInput>;
  private readonly own: readonly VariableFile[];
  private readonly problems: Diagnostic[] = [];

  constructor(
    private readonly root: Root,
    folder: WorkingFolder,
    private readonly module: Module,
    private readonly variableFiles: VariableFiles,
  ) {
    const { files, loader } = root;
    this.usual = rootVariables(root, folder, module, this.problems);
    this.chosen = applyVariables(files, [], loader.options.variables ?? [], []).values;
    const named = root.variableFiles.filter(({ file }) => files.kind(file) === "file");
    this.own = [...variableFiles.heldBy(root.directory), ...named.map(({ file }) => readVariableFile(files, file))];
  }

  /** An error in a file that may set a variable to a path. */
  fault(): Diagnostic | undefined {
    if (this.module.variables.size === 0) return undefined;
    const shared = [...this.module.variables.keys()].flatMap((name) =>
      this.variableFiles.sharedWith(this.root.directory, name),
    );
    const error = this.problems.find(({ severity }) => severity === "error");
    return error ?? [...this.own, ...shared].find(({ fault }) => fault)?.fault;
  }

  /** One for each of its tfvars files that is encrypted. */
  warnings(): Diagnostic[] {
    const own = this.own.filter(({ isEncrypted }) => isEncrypted).map(({ path }) => encryptedFile(path));
    return [...this.problems.filter(({ code }) => code === "encrypted-file"), ...own];
  }

  /** Nothing if the variable is left out. */
  valueOf(variable: Variable): Guess | undefined {
    const { name } = variable;
    const input = this.usual.values.get(name);
    const given = input && [inputValue(input, variable, ignoreProblems)];
    if (this.chosen.has(name)) return given;
    const others = this.settingsOf(name).map((setting) => setting.value());
    const isUnknown = (!given && this.usual.hasUnknownInputs) || this.own.some(({ isEncrypted }) => isEncrypted);
    const value = union([given ?? (variable.default ? [variable.default] : []), ...others]);
    if (isUnknown) return union([value, this.isHiddenPath(name) ? LOST : OUTSIDE]);
    return value.length > 0 ? value : undefined;
  }

  /** Whether a value that is given to a variable may have a text with a sign in it. */
  mayHold(name: string, signs: PathSigns): boolean {
    if (this.isHiddenPath(name)) return true;
    const input = this.usual.values.get(name);
    if (input && textsIn(input).some((text) => signs.isWrittenIn(text))) return true;
    return this.settingsOf(name).some(({ written }) => signs.isWrittenIn(written));
  }

  /** The texts of all that is passed, for a root whose module is not here to say what it makes of them. */
  allTexts(): string[] {
    return [...this.usual.values.values()].flatMap(textsIn);
  }

  /** If a variable's default leads up, the value that an encrypted file gives it may well do so too. */
  private isHiddenPath(name: string): boolean {
    const fallback = this.warnings().length > 0 && this.module.variables.get(name)?.default;
    return fallback ? textsWithin([fallback]).some((text) => LEADS_UP.test(text)) : false;
  }

  private settingsOf(name: string): Setting[] {
    return [settingOf(name, this.own), ...this.variableFiles.sharedWith(this.root.directory, name)];
  }
}

function textsIn(input: VariableInput): string[] {
  if ("value" in input) return textsWithin([input.value]);
  return ["text" in input ? input.text : textOf(input.expression)];
}
