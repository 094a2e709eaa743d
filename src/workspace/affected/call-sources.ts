import { basename, dirname } from "node:path";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import { callTargets } from "../../config/call-target.js";
import { Decoder } from "../../config/decoder.js";
import { isConfigurationFile } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { ENGINES } from "../../engines/engines.js";
import { NULL, stringValue } from "../../hcl/values/value.js";
import { ANY_NAME, isPartial } from "../guesses/texts.js";
import { sourcePath } from "../outline.js";
import { type PathPattern, pathPattern } from "./path-pattern.js";
import type { RepositoryFiles } from "./repository-files.js";

/** The start of a source that is enough to show that it is not on this machine. */
const REMOTE_START = /^(?![./\\]|(?:\w+::)?file:|\w+::\/)(?:[\w-]+[./@]|(?:\w+::)?\w+(?::\/\/|@))/i;

/** Where one text that a source may be leads. */
export type Destination =
  | { readonly kind: "remote" }
  | { readonly kind: "folders"; readonly paths: readonly string[]; readonly pattern?: PathPattern }
  | { readonly kind: "unknown"; readonly reason: string };

export function destinationOf(
  text: string,
  call: ModuleCall,
  caller: Module,
  repository: RepositoryFiles,
): Destination {
  if (isPartial(text)) return partlyKnown(text, caller, repository);
  const decoder = new Decoder(ENGINES[caller.engine], ignoreProblems);
  const [target] = callTargets(call, (argument) => [argument === call.source ? stringValue(text) : NULL], decoder);
  if (!target) return { kind: "unknown", reason: "This is not a module source." };
  const path = sourcePath(target.source, caller.directory);
  return path === undefined ? { kind: "remote" } : { kind: "folders", paths: [path] };
}

/** Such a source leads to each module that fits what is known of it. */
function partlyKnown(text: string, caller: Module, repository: RepositoryFiles): Destination {
  if (REMOTE_START.test(text)) return { kind: "remote" };
  const pattern = pathPattern(text, caller.directory);
  if (pattern?.base === undefined || !text.startsWith(".")) {
    return { kind: "unknown", reason: "This source needs a value that no default, tfvars file or --var gives." };
  }
  const files = repository
    .filesFitting({ base: pattern.base, rest: `${pattern.rest}/${ANY_NAME}` })
    .filter((file) => isConfigurationFile(basename(file)));
  return { kind: "folders", paths: [...new Set(files.map((file) => dirname(file)))], pattern };
}
