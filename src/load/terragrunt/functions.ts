import { resolve } from "node:path";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { giveUp } from "../../hcl/evaluation/call.js";
import type { FunctionDefinition, FunctionTable } from "../../hcl/evaluation/scope.js";
import { define } from "../../hcl/functions/define.js";
import type { FileAccess, Refusal } from "../../hcl/functions/files.js";
import { functionLibrary } from "../../hcl/functions/index.js";
import { FUNCTION_NAMES, traitsOf } from "../../hcl/functions/traits.js";
import type { CallExpression } from "../../hcl/syntax.js";
import { ANY } from "../../hcl/values/type.js";
import { withSlashes } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import type { FileScope } from "./file-scope.js";
import { OWN_FUNCTIONS } from "./own-functions.js";
import { FILE_IS_MISSING, PATH_FUNCTIONS } from "./path-functions.js";

/** Terragrunt has the standard functions of Terraform 0.15.3. These came later. */
const tooNew = (): string[] => [
  ...FUNCTION_NAMES.filter((name) => name.startsWith("assume")),
  "base64gunzip",
  "cidrcontains",
  "convert",
  "ephemeralasnull",
  "issensitive",
  "plantimestamp",
  "templatestring",
  "urldecode",
];

/** The engine's functions. All files of a loader share them, since building them takes longer than reading a unit. */
export class StandardFunctions implements FileAccess {
  private readonly library: FunctionTable = functionLibrary({ lacks: tooNew(), strictTemplates: true, files: this });
  /** The call of a file function that is under way. */
  private call: { readonly file: FileScope; readonly node: CallExpression | undefined } | undefined;

  keys(): Iterable<string> {
    return this.library.keys();
  }

  /** The function as one file sees it. */
  get(name: string, file: FileScope): FunctionDefinition | undefined {
    const definition = name.includes("::") ? undefined : this.library.get(name);
    if (!definition) return undefined;
    const { reads, catches } = traitsOf({ name });
    if (catches)
      return { ...definition, call: (args, site) => file.evaluation.trying(() => definition.call(args, site)) };
    if (!reads && name !== "abspath") return definition;
    return {
      ...definition,
      call: (args, site) => {
        // Finding a path may expand a stack, which makes calls of its own.
        const outer = this.call;
        this.call = { file, node: site.node };
        try {
          return definition.call(args, site);
        } finally {
          this.call = outer;
        }
      },
    };
  }

  private get file(): FileScope {
    return this.call?.file ?? giveUp("files are not read here");
  }

  absolute(path: string): string {
    return withSlashes(resolve(this.file.folder, path));
  }

  kind(path: string): ReturnType<FileAccess["kind"]> {
    return this.file.evaluation.kind(resolve(this.file.folder, path));
  }

  read(path: string): Uint8Array | undefined | Refusal {
    const { evaluation, folder } = this.file;
    const stored = evaluation.locate(resolve(folder, path));
    if (this.kind(path) !== undefined || evaluation.isTrying) return evaluation.access.read(stored);
    evaluation.reportMissing(this.call?.node, `There is no file ${evaluation.show(stored)}.`);
    return { refused: FILE_IS_MISSING };
  }

  list(path: string, depth: number): readonly string[] | Refusal {
    return this.file.evaluation.list(resolve(this.file.folder, path), depth);
  }
}

/** Makes a function for the file that calls it. */
export type Definitions = Readonly<Record<string, (file: FileScope) => FunctionDefinition>>;

export function isOwnFunction(name: string): boolean {
  return Object.hasOwn(PATH_FUNCTIONS, name) || Object.hasOwn(OWN_FUNCTIONS, name);
}

/** All functions that a Terragrunt file may call. Each is made when it is asked for. */
export class Functions implements FunctionTable {
  constructor(readonly file: FileScope) {}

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
      evaluation.note([diagnostic("terragrunt-unsupported", node, detail)]);
      return giveUp("tftree does not know this function");
    },
    { rest: ANY, unknowns: "anywhere", nullableFrom: 0 },
  );
}
