import { byKey, memoize } from "../../util/memoize.js";
import { giveUp } from "../evaluation/call.js";
import type { FunctionDefinition, FunctionTable } from "../evaluation/scope.js";
import type { Budget } from "../values/budget.js";
import { ANY, NUMBER, STRING, type Type } from "../values/type.js";
import { assumptionFunctions } from "./assumptions.js";
import { conversionFunctions } from "./conversions.js";
import { dateFunctions } from "./dates.js";
import { type Definitions, define } from "./define.js";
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
import { functionName } from "./traits.js";
import { yamlFunctions } from "./yaml.js";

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

type Table = ReadonlyMap<string, FunctionDefinition>;

function tableOf(groups: readonly Definitions[]): Table {
  return new Map(groups.flatMap(Object.entries));
}

/** The functions that need no files, by the variant of the library. All trees share them. */
const pureTables = /* @__PURE__ */ memoize(byKey<Table>);

function pureTable(containsTakesNull: boolean, mergesYamlLists: boolean): Table {
  const impure = "it differs from run to run";
  return tableOf([
    assumptionFunctions(),
    conversionFunctions(),
    dateFunctions(),
    encodingFunctions(),
    formatFunctions(),
    listFunctions(containsTakesNull),
    mapFunctions(),
    networkFunctions(),
    numberFunctions(),
    regexFunctions(),
    setFunctions(),
    stringFunctions(),
    yamlFunctions(mergesYamlLists),
    {
      base64gzip: unevaluated("the bytes depend on the engine's compressor", [STRING]),
      bcrypt: { ...unevaluated(impure, [STRING], NUMBER), maxArguments: 2 },
      plantimestamp: unevaluated(impure, []),
      rsadecrypt: unevaluated("tftree does not use private keys", [STRING, STRING]),
      timestamp: unevaluated(impure, []),
      uuid: unevaluated(impure, []),
    },
  ]);
}

function tableWithFiles({ files, strictTemplates }: LibraryOptions, all: FunctionTable): Table {
  const read = (path: string, budget: Budget): Buffer => readBytes(files, path, budget);
  return tableOf([fileFunctions(files), hashFunctions(read), templateFunctions(read, all, strictTemplates)]);
}

/** The functions of the language. One whose result cannot be known here gives an unknown value and a warning. */
export function functionLibrary(options: LibraryOptions): FunctionTable {
  const { lacks, containsTakesNull = false, mergesYamlLists = false } = options;
  const pure = pureTables(`${containsTakesNull} ${mergesYamlLists}`, () =>
    pureTable(containsTakesNull, mergesYamlLists),
  );
  let withFiles: Table | undefined;
  const others = (): Table => {
    withFiles ??= tableWithFiles(options, functions);
    return withFiles;
  };
  const named = (name: string): FunctionDefinition | undefined =>
    lacks.includes(name) ? undefined : (pure.get(name) ?? others().get(name));
  const functions: FunctionTable = {
    get(name) {
      if (name.startsWith("provider::") && name.split("::").length > 2)
        return unevaluated("only its provider can run it", [], ANY, ANY);
      return named(functionName({ name }));
    },
    keys: () => [...pure.keys(), ...others().keys()].filter((name) => !lacks.includes(name)),
  };
  return functions;
}
