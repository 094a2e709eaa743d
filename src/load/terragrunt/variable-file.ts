import { type Diagnostic, reportTo } from "../../diagnostics/diagnostic.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { parseBody } from "../../hcl/parse-body.js";
import { readAttributes } from "../../hcl/schema.js";
import { objectValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { FileProblem } from "../files.js";
import { isEncrypted } from "../git-crypt.js";
import type { Evaluation } from "./evaluation.js";

/** A file of constants, such as a tfvars file, as an object. Nothing if there is no such file. */
export function readVariableFile(evaluation: Evaluation, path: string): Value | undefined {
  const kind = evaluation.kind(path);
  if (kind !== "file") return typeof kind === "object" ? UNKNOWN : undefined;
  const stored = evaluation.locate(path);
  const { files } = evaluation.reader;
  const { value, diagnostics } = files.remember(`terragrunt-variables:${stored}`, () => {
    const source = files.source(stored, true);
    if (source instanceof FileProblem) return { value: UNKNOWN, diagnostics: [source.toDiagnostic()] };
    if (isEncrypted(source)) return { value: UNKNOWN, diagnostics: [] };
    const found: Diagnostic[] = [];
    const report = reportTo(found);
    const entries = readAttributes(parseBody(source, report), report).map(
      ({ name, expression }) => [name, evaluate(expression, undefined, report)] as const,
    );
    return { value: found.length > 0 ? UNKNOWN : objectValue(entries), diagnostics: found };
  });
  for (const found of diagnostics) evaluation.diagnostics.push(found);
  return value;
}
