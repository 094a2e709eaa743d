import { ignoreProblems } from "../diagnostics/diagnostic.js";
import { Source } from "../diagnostics/source.js";
import { parseExpression } from "../hcl/parse.js";
import { asReference } from "../hcl/references.js";
import { Problem } from "../util/problem.js";
import { parseTarget } from "./target.js";

/** The call names in a module address or module instance address: `module.a["x"].module.b` gives `a` and `b`. */
export function parseModulePath(address: string): string[] | undefined {
  if (address === "") return [];
  const expression = parseExpression(new Source("address", address), ignoreProblems);
  const reference = expression && asReference(expression);
  const target = reference && parseTarget(reference);
  return !target || target instanceof Problem || target.resource ? undefined : target.modules.map((step) => step.name);
}
