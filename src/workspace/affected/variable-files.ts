import { basename, dirname } from "node:path";
import { type Diagnostic, hasErrors, ignoreProblems } from "../../diagnostics/diagnostic.js";
import { textOf } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { FileProblem, type Files } from "../../load/files.js";
import { applyVariables, automaticVariableFiles } from "../../load/variable-inputs.js";
import { addToGroup } from "../../util/groups.js";
import { byKey, memoize } from "../../util/memoize.js";
import { upwards } from "../../util/paths.js";
import { type Guess, lazy, union } from "../guesses/guess.js";
import { LEADS_UP } from "../guesses/texts.js";

/** What a tfvars file sets. */
export interface VariableFile {
  readonly path: string;
  readonly values: ReadonlyMap<string, () => Guess>;
  /** The source of each value. */
  readonly written: ReadonlyMap<string, string>;
  /** The names that it may set: for a broken file, all its words. Undefined if it may set any. */
  readonly names: readonly string[] | undefined;
  /** Why it cannot be read in full. */
  readonly fault: Diagnostic | undefined;
  readonly isEncrypted: boolean;
  readonly text: string;
}

export function readVariableFile(files: Files, path: string): VariableFile {
  const problems: Diagnostic[] = [];
  const given = applyVariables(files, [], [{ file: path }], problems);
  const values = new Map<string, () => Guess>();
  const written = new Map<string, string>();
  for (const [name, input] of given.values) {
    if (!("expression" in input)) continue;
    const value = (): Guess => [evaluate(input.expression, undefined, ignoreProblems)];
    values.set(name, lazy(value));
    written.set(name, textOf(input));
  }
  const source = files.source(path, true);
  const text = source instanceof FileProblem ? "" : source.text;
  const fault = hasErrors(problems) ? problems[0] : undefined;
  const isUnread = given.hasUnknownInputs || source instanceof FileProblem;
  const names = isUnread ? undefined : fault ? (text.match(/[\p{L}\p{N}_-]+/gu) ?? []) : [...values.keys()];
  return { path, values, written, names, fault, isEncrypted: given.hasUnknownInputs, text };
}

/** What some files say of one variable. */
export interface Setting {
  value(): Guess;
  /** The source of each value. */
  readonly written: string;
  /** An error in one of the files, if that file has a path that leads up. */
  readonly fault: Diagnostic | undefined;
}

export function settingOf(name: string, files: readonly VariableFile[]): Setting {
  return {
    value: lazy(() => union(files.map(({ values }) => values.get(name)?.() ?? []))),
    written: [...new Set(files.map(({ written }) => written.get(name) ?? ""))].join("\n"),
    fault: files.find(({ fault, text }) => fault && LEADS_UP.test(text))?.fault,
  };
}

/** Says which root holds a file, and which variables that root declares. */
export type FindHolder = (file: string) => { directory: string; declares(name: string): boolean } | undefined;

/** The tfvars files of a repository, and the roots that a plan may be given each of them for. */
export class VariableFiles {
  private readonly byHolder = new Map<string, VariableFile[]>();
  /** Those that are not for one root alone, by each name that they may set, and by the folder that they are for. */
  private readonly sharedByName = new Map<string, Map<string | undefined, VariableFile[]>>();
  private readonly settings = memoize(byKey<Setting>);

  /** `named` are the files that the project file or a unit gives to its roots, and so to no others. */
  constructor(
    files: Files,
    paths: Iterable<string>,
    private readonly findHolder: FindHolder,
    private readonly named: (file: string) => boolean,
  ) {
    for (const path of paths) {
      const holder = findHolder(path);
      if (holder && isAutomaticIn(holder.directory, path)) continue;
      const file = readVariableFile(files, path);
      if (holder) addToGroup(this.byHolder, holder.directory, file);
      const reach = this.reachOf(file);
      if (!reach) continue;
      for (const name of new Set(file.names)) {
        const byReach = this.sharedByName.get(name) ?? new Map<string | undefined, VariableFile[]>();
        this.sharedByName.set(name, byReach);
        addToGroup(byReach, reach.below, file);
      }
    }
  }

  /**
   * Whether a file may be meant for other roots than the one that holds it, and where those are. A root that does not
   * declare all that its file sets may keep the file for the roots below it.
   */
  reachOf({ path, names }: Pick<VariableFile, "path" | "names">): { below: string | undefined } | undefined {
    const holder = this.findHolder(path);
    if (!holder) return this.named(path) ? undefined : { below: undefined };
    const isOwn = isAutomaticIn(holder.directory, path) || names?.every((name) => holder.declares(name));
    return isOwn ? undefined : { below: holder.directory };
  }

  /** Those that a root holds and that the engine reads only when it is told to. */
  heldBy(root: string): readonly VariableFile[] {
    return this.byHolder.get(root) ?? [];
  }

  /** What the files from elsewhere may set one of a root's variables to. */
  sharedWith(root: string, name: string): Setting[] {
    const byReach = this.sharedByName.get(name);
    return (byReach ? [undefined, ...upwards(root)] : []).flatMap((below) => {
      const files = byReach?.get(below);
      return files ? this.settings(`${name} ${below}`, () => settingOf(name, files)) : [];
    });
  }
}

function isAutomaticIn(folder: string, path: string): boolean {
  return dirname(path) === folder && automaticVariableFiles([basename(path)]).length > 0;
}
