import { resolve, sep } from "node:path";
import { giveUp } from "../../hcl/evaluation/call.js";
import type { FunctionDefinition, FunctionTable } from "../../hcl/evaluation/scope.js";
import { define } from "../../hcl/functions/define.js";
import type { FileAccess } from "../../hcl/functions/files.js";
import { functionLibrary } from "../../hcl/functions/index.js";
import type { CallExpression } from "../../hcl/syntax.js";
import { ANY } from "../../hcl/values/type.js";
import { isKnown } from "../../hcl/values/value.js";
import { displayPath } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import type { FileScope } from "./file-scope.js";
import { OWN_FUNCTIONS } from "./own-functions.js";
import { PATH_FUNCTIONS } from "./path-functions.js";

/** Makes a function for the file that calls it. */
export type Definitions = Readonly<Record<string, (file: FileScope) => FunctionDefinition>>;

/** Terragrunt has the standard functions of Terraform 0.15.3. These came later. */
const TOO_NEW = [
  "base64gunzip",
  "cidrcontains",
  "convert",
  "ephemeralasnull",
  "issensitive",
  "plantimestamp",
  "templatestring",
  "urldecode",
];
const LIBRARY = { lacks: TOO_NEW, strictTemplates: true };
const READS_FILES = /^(file|templatefile$|abspath$)/;

let withoutFiles: FunctionTable | undefined;

/** All functions that a Terragrunt file may call. Each is made when it is first asked for. */
export function functionsFor(file: FileScope): FunctionTable {
  const { evaluation } = file;
  withoutFiles ??= functionLibrary(LIBRARY);
  const plain = withoutFiles;
  let withFiles: FunctionTable | undefined;
  let call: CallExpression | undefined;

  const readingFiles = (name: string): FunctionDefinition | undefined => {
    withFiles ??= functionLibrary({ ...LIBRARY, files: fileAccess(file, () => call) });
    const definition = withFiles.get(name);
    return (
      definition && {
        ...definition,
        unknowns: "anywhere",
        call(args, site) {
          call = site.node;
          const paths = name === "templatefile" ? args.slice(0, 1) : args;
          if (!paths.every(isKnown)) evaluation.readsUnknown ||= name !== "abspath";
          else if (args[1]?.kind === "unknown" && args[0]?.kind === "string")
            evaluation.kind(resolve(file.folder, args[0].value));
          return args.some(({ kind }) => kind === "unknown")
            ? giveUp("an argument is unknown")
            : definition.call(args, site);
        },
      }
    );
  };

  const get = (name: string): FunctionDefinition => {
    for (const table of [PATH_FUNCTIONS, OWN_FUNCTIONS]) {
      const make = Object.hasOwn(table, name) ? table[name] : undefined;
      if (make) return make(file);
    }
    const definition = READS_FILES.test(name) ? readingFiles(name) : plain.get(name);
    if (!definition || name.includes("::")) return unsupported(file, name);
    if (name !== "try" && name !== "can") return definition;
    return { ...definition, call: (args, site) => evaluation.trying(true, () => definition.call(args, site)) };
  };
  return { get, keys: () => plain.keys() };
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

function fileAccess({ evaluation, folder }: FileScope, call: () => CallExpression | undefined): FileAccess {
  const { access } = evaluation.confinement;
  return {
    absolute: (path) => resolve(folder, path).replaceAll(sep, "/"),
    kind: (path) => evaluation.kind(resolve(folder, path)),
    read(path) {
      const absolute = resolve(folder, path);
      const stored = evaluation.locate(absolute);
      const node = call();
      if (evaluation.kind(absolute) !== undefined || evaluation.isTrying || !node) return access.read(stored);
      evaluation.reportMissing(node, `There is no file ${displayPath(stored)}.`);
      return { refused: "the file is missing" };
    },
    list(path, depth) {
      const stored = evaluation.locate(resolve(folder, path));
      const found = access.list(stored, depth);
      if (!("refused" in found)) evaluation.markRead(stored);
      return found;
    },
  };
}
