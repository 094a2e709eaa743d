import { ignoreProblems } from "../diagnostics/diagnostic.js";
import { Source } from "../diagnostics/source.js";
import { parseExpression } from "../hcl/parse.js";
import { asReference } from "../hcl/references.js";
import { Problem } from "../util/problem.js";
import { parseTarget, type Target } from "./target.js";

/** Reads the address of a module or a resource, or of an instance of either: `module.net["a"].aws_vpc.main[0]` */
export function parseAddress(address: string): Target | Problem {
  const expression = parseExpression(new Source("address", address), ignoreProblems);
  const reference = expression && asReference(expression);
  return reference ? parseTarget(reference) : new Problem('Write an address such as module.net["a"].aws_vpc.main[0].');
}

/** The call names in a module address or module instance address: `module.a["x"].module.b` gives `a` and `b`. */
export function parseModulePath(address: string): string[] | undefined {
  if (address === "") return [];
  const target = parseAddress(address);
  return target instanceof Problem || target.resource ? undefined : target.modules.map((step) => step.name);
}
