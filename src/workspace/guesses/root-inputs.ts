import { basename, dirname } from "node:path";
import type { VariableInput } from "../../config/scope/tree.js";
import { inputValue } from "../../config/scope/variables.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import type { Loader } from "../../load/loader.js";
import {
  automaticVariableFiles,
  environmentVariables,
  gatherVariables,
  type VariableOption,
} from "../../load/variable-inputs.js";
import { childPath } from "../../util/paths.js";
import { ANYTHING } from "./guess.js";
import type { Inputs } from "./scope.js";

type Values = ReadonlyMap<string, VariableInput>;

/**
 * The values of a root's variables. A plan may be run with any of the tfvars files that are kept with the root, so
 * each of those counts, unless the loader's options set the variable. `keptFiles` is sorted within each folder.
 */
export function rootInputs(loader: Loader, root: string, keptFiles: () => readonly string[]): Inputs {
  let isBroken = false;
  const gather = (start: Values, options: readonly VariableOption[]): Values => {
    const problems: Parameters<typeof gatherVariables>[3] = [];
    const values = gatherVariables(loader.files, start, options, problems);
    isBroken ||= problems.length > 0;
    return values;
  };
  const read = (): { chosen: Values; automatic: Values; others: Values[] } => {
    const all = keptFiles().filter((path) => /\.tfvars(?:\.json)?$/.test(path));
    const names = all.filter((path) => dirname(path) === root).map((path) => basename(path));
    const automatic = automaticVariableFiles(names).map((name) => childPath(root, name));
    return {
      chosen: gather(new Map(), loader.options.variables ?? []),
      automatic: gather(
        environmentVariables(loader.env),
        automatic.map((file) => ({ file })),
      ),
      others: all.filter((file) => !automatic.includes(file)).map((file) => gather(new Map(), [{ file }])),
    };
  };
  let sources: ReturnType<typeof read> | undefined;

  return (variable) => {
    sources ??= read();
    const valueIn = (values: Values) => {
      const input = values.get(variable.name);
      return input && inputValue(input, variable, ignoreProblems);
    };
    if (isBroken) return ANYTHING;
    const chosen = valueIn(sources.chosen);
    if (chosen) return [chosen];
    const usual = valueIn(sources.automatic) ?? variable.default;
    const values = [usual, ...sources.others.map(valueIn)].filter((value) => value !== undefined);
    return values.length > 0 ? values : undefined;
  };
}
