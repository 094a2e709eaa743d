import { CODES } from "../../diagnostics/codes/index.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../../load/root.js";
import { Checker } from "../checker.js";

/** The errors that `check` finds in a root, also those that the project file turns off: the engine would still meet them. */
export function errorsOf(root: LoadedRoot): Diagnostic[] {
  const enable = Object.entries(CODES).flatMap(([code, [severity]]) => (severity === "error" ? code : []));
  const checker = new Checker(root.loader, { enable });
  checker.add(root);
  return checker.result().diagnostics.filter(({ severity }) => severity === "error");
}
