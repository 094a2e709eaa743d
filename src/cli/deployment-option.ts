import { namesOf, selectedDeployments } from "../load/deployments/index.js";
import type { Root } from "../load/root.js";
import { compareText } from "../util/order.js";
import { someOf } from "../util/some-of.js";
import { quote } from "../util/wording.js";
import { type Options, UsageError } from "./command.js";

export const DEPLOYMENT_OPTIONS: Options = {
  deployment: { value: "GLOB", description: "Only these deployments; may be repeated" },
};

/** A misspelt name must not pass for a run that has found nothing wrong. */
export function requireDeployments(roots: readonly Root[]): void {
  const globs = roots[0]?.loader.options.deployments ?? [];
  if (globs.length === 0 || roots.some((root) => selectedDeployments(root).length > 0)) return;
  const names = [...new Set(roots.flatMap((root) => namesOf(root.deployments())))].sort(compareText);
  const advice =
    names.length > 0
      ? `There are: ${someOf(names, quote, 20)}.`
      : 'tftree has found none here. Name them with "deployments" or "workspaces" in .tftree.hcl.';
  throw new UsageError(`No deployment fits ${someOf(globs, quote)}. ${advice}`);
}
