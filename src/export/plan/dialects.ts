import type { EngineName } from "../../addresses/host.js";

/** Where the engines differ in `show -json`. */
export interface PlanDialect {
  readonly listsEphemeralResources: boolean;
  /** `type`, `required`, `ephemeral` and `deprecated` of variables and outputs. */
  readonly describesInterface: boolean;
  readonly refersToProviderFunctions: boolean;
  /** What stands in a reference for an index that is a bool or null. */
  readonly otherKey: string;
}

export const PLAN_DIALECTS: Readonly<Record<EngineName, PlanDialect>> = {
  terraform: {
    listsEphemeralResources: false,
    describesInterface: false,
    refersToProviderFunctions: false,
    otherKey: "",
  },
  opentofu: {
    listsEphemeralResources: true,
    describesInterface: true,
    refersToProviderFunctions: true,
    otherKey: "...",
  },
};
