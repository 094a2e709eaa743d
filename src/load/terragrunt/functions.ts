import { giveUp } from "../../hcl/evaluation/call.js";
import type { FunctionDefinition, FunctionTable } from "../../hcl/evaluation/scope.js";
import { define } from "../../hcl/functions/define.js";
import { ANY } from "../../hcl/values/type.js";
import { quote } from "../../util/wording.js";
import type { FileScope } from "./file-scope.js";
import { OWN_FUNCTIONS } from "./own-functions.js";
import { PATH_FUNCTIONS } from "./path-functions.js";

/** Makes a function for the file that calls it. */
export type Definitions = Readonly<Record<string, (file: FileScope) => FunctionDefinition>>;

/** All functions that a Terragrunt file may call. Each is made when it is asked for. */
export class Functions implements FunctionTable {
  constructor(private readonly file: FileScope) {}

  get(name: string): FunctionDefinition {
    const { file } = this;
    const table = Object.hasOwn(PATH_FUNCTIONS, name) ? PATH_FUNCTIONS : OWN_FUNCTIONS;
    const own = Object.hasOwn(table, name) ? table[name]?.(file) : undefined;
    return own ?? file.evaluation.reader.standardFunctions.get(name, file) ?? unsupported(file, name);
  }

  keys(): Iterable<string> {
    const standard = this.file.evaluation.reader.standardFunctions.keys();
    return [...Object.keys(PATH_FUNCTIONS), ...Object.keys(OWN_FUNCTIONS), ...standard];
  }
}

/** A later Terragrunt may have it, so the call is no error, and `try` must not pass over it. */
function unsupported({ evaluation }: FileScope, name: string): FunctionDefinition {
  return define(
    [],
    ANY,
    (_, { node }) => {
      const detail = `The result of the function ${quote(name)} is missing from this answer.`;
      evaluation.report("terragrunt-unsupported", node, detail);
      return giveUp("tftree does not know this function");
    },
    { rest: ANY, unknowns: "anywhere", nullableFrom: 0 },
  );
}
