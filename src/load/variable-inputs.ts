import { resolve } from "node:path";
import type { VariableInput } from "../config/scope/tree.js";
import { type Diagnostic, reportTo } from "../diagnostics/diagnostic.js";
import { parseBody } from "../hcl/parse-body.js";
import { readAttributes } from "../hcl/schema.js";
import type { Environment } from "../util/environment.js";
import { FileProblem, type Files } from "./files.js";

/** One `--var NAME=VALUE` or one `--var-file FILE`. A relative file is found from the working directory. */
export type VariableOption = { readonly name: string; readonly value: string } | { readonly file: string };

const ENVIRONMENT_PREFIX = "TF_VAR_";

export function environmentVariables(env: Environment): ReadonlyMap<string, VariableInput> {
  const inputs = new Map<string, VariableInput>();
  for (const key of Object.keys(env)) {
    const text = key.startsWith(ENVIRONMENT_PREFIX) ? env[key] : undefined;
    if (text !== undefined) inputs.set(key.slice(ENVIRONMENT_PREFIX.length), { text, origin: "environment" });
  }
  return inputs;
}

/** The tfvars files that the engine reads unasked, in its order. `names` is a folder's sorted listing. */
export function automaticVariableFiles(names: readonly string[]): string[] {
  return [
    ...["terraform.tfvars", "terraform.tfvars.json"].filter((name) => names.includes(name)),
    ...names.filter((name) => name.endsWith(".auto.tfvars") || name.endsWith(".auto.tfvars.json")),
  ];
}

/** Applies the options in order, over the environment. A later value replaces an earlier one. */
export function gatherVariables(
  files: Files,
  environment: ReadonlyMap<string, VariableInput>,
  options: readonly VariableOption[],
  diagnostics: Diagnostic[],
): ReadonlyMap<string, VariableInput> {
  const inputs = new Map(environment);
  const report = reportTo(diagnostics);
  for (const option of options) {
    if ("name" in option) {
      inputs.set(option.name, { text: option.value, origin: "--var" });
      continue;
    }
    const source = files.source(resolve(option.file), true);
    if (source instanceof FileProblem) diagnostics.push(source.toDiagnostic());
    else
      for (const attribute of readAttributes(parseBody(source, report), report)) inputs.set(attribute.name, attribute);
  }
  return inputs;
}
