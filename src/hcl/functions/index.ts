import { giveUp } from "../evaluation/call.js";
import type { FunctionDefinition, FunctionTable } from "../evaluation/scope.js";
import type { Budget } from "../values/budget.js";
import { ANY, NUMBER, STRING, type Type } from "../values/type.js";
import { conversionFunctions } from "./conversions.js";
import { dateFunctions } from "./dates.js";
import { define } from "./define.js";
import { encodingFunctions } from "./encoding.js";
import { type FileAccess, fileFunctions, readBytes } from "./files.js";
import { formatFunctions } from "./format.js";
import { hashFunctions } from "./hashes.js";
import { listFunctions } from "./lists.js";
import { mapFunctions } from "./maps.js";
import { networkFunctions } from "./networks.js";
import { numberFunctions } from "./numbers.js";
import { regexFunctions } from "./regex.js";
import { setFunctions } from "./sets.js";
import { stringFunctions } from "./strings.js";
import { templateFunctions } from "./templates.js";
import { yamlFunctions } from "./yaml.js";

export type { FileAccess, Refusal } from "./files.js";

/** Which variant of the library is wanted. Without `files`, the file functions give unknown values. */
export interface LibraryOptions {
  /** The functions to leave out. */
  readonly lacks: readonly string[];
  readonly strictTemplates: boolean;
  /** Whether `contains` can look for null. */
  readonly containsTakesNull?: boolean;
  /** Whether `<<` in YAML takes a list of mappings. */
  readonly mergesYamlLists?: boolean;
  readonly files?: FileAccess | undefined;
}

function unevaluated(reason: string, parameters: readonly Type[], rest?: Type, returns = STRING): FunctionDefinition {
  return define(parameters, returns, () => giveUp(reason), {
    rest,
    unknowns: "anywhere",
    nullableFrom: parameters.length,
  });
}

function buildTable(
  { lacks, strictTemplates, containsTakesNull = false, mergesYamlLists = false, files }: LibraryOptions,
  all: FunctionTable,
): Map<string, FunctionDefinition> {
  const read = (path: string, budget: Budget): Buffer => readBytes(files, path, budget);
  const impure = "it differs from run to run";
  const groups = [
    conversionFunctions(),
    dateFunctions(),
    encodingFunctions(),
    fileFunctions(files),
    formatFunctions(),
    hashFunctions(read),
    listFunctions(containsTakesNull),
    mapFunctions(),
    networkFunctions(),
    numberFunctions(),
    regexFunctions(),
    setFunctions(),
    stringFunctions(),
    templateFunctions(read, all, strictTemplates),
    yamlFunctions(mergesYamlLists),
    {
      base64gzip: unevaluated("the bytes depend on the engine's compressor", [STRING]),
      bcrypt: { ...unevaluated(impure, [STRING], NUMBER), maxArguments: 2 },
      plantimestamp: unevaluated(impure, []),
      rsadecrypt: unevaluated("tftree does not use private keys", [STRING, STRING]),
      timestamp: unevaluated(impure, []),
      uuid: unevaluated(impure, []),
    },
  ];
  const table = new Map<string, FunctionDefinition>(groups.flatMap(Object.entries));
  for (const name of lacks) table.delete(name);
  return table;
}

/** The functions of the language. One whose result cannot be known here gives an unknown value and a warning. */
export function functionLibrary(options: LibraryOptions): FunctionTable {
  const ofProvider = unevaluated("only its provider can run it", [], ANY, ANY);
  const functions: FunctionTable = {
    get: (name) =>
      table.get(name) ?? (/^provider::[^:]+::/.test(name) ? ofProvider : table.get(name.replace(/^core::/, ""))),
    keys: () => table.keys(),
  };
  const table = buildTable(options, functions);
  return functions;
}
