import { Instances } from "../../../instances/instances.js";
import type { ResourceInstance } from "../../../instances/resource-instance.js";
import type { LoadedRoot } from "../../../load/root.js";
import { assumptionsFor } from "./assumptions.js";

/** The instances that users' rules see. A block whose instances cannot be known is given once, and stands for all. */
export function resourcesForRules(root: LoadedRoot): ResourceInstance[] {
  const { inputs, options } = assumptionsFor(root);
  return new Instances(root.config, inputs, options).resources({ withUnexpanded: true });
}
