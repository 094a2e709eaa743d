import type { Block } from "../../hcl/syntax.js";
import { memoize } from "../../util/memoize.js";
import type { Action } from "../blocks/action.js";
import type { Check } from "../blocks/check.js";
import type { Import } from "../blocks/import.js";
import type { ModuleCall } from "../blocks/module-call.js";
import type { Local, Output } from "../blocks/named-values.js";
import type { Moved, Removed } from "../blocks/refactoring.js";
import type { Resource } from "../blocks/resource.js";
import type { Settings } from "../blocks/settings.js";
import type { Variable } from "../blocks/variable.js";
import type { Module, ProviderConfiguration } from "../module.js";

/** The model of each kind of thing that a module declares. */
export interface PartModels {
  readonly terraform: Settings;
  readonly provider: ProviderConfiguration;
  readonly variable: Variable;
  readonly resource: Resource;
  readonly action: Action;
  readonly module: ModuleCall;
  readonly output: Output;
  readonly import: Import;
  readonly moved: Moved;
  readonly removed: Removed;
  readonly check: Check;
  readonly local: Local;
}

/** One top-level block of a module, one local value, or the data source of a check. */
export type ModulePart = {
  [Kind in keyof PartModels]: {
    readonly kind: Kind;
    /**
     * Within its module: `var.a`, `local.a`, `output.a`, `module.a`, `aws_vpc.a`, `data.aws_ami.a`, `provider.aws.west`
     * or `check.a`. A block with no name has only its kind here.
     */
    readonly address: string;
    readonly declaration: PartModels[Kind];
    /** The `check` block around a data source. */
    readonly within?: Block | undefined;
  };
}[keyof PartModels];

/** All that a module declares, with override files applied. Unlike `partsOf`, it leaves nothing behind in memory. */
export function listParts(module: Module): readonly ModulePart[] {
  const parts: ModulePart[] = [];
  const checksByData = new Map<string, Block>();
  for (const { data, block } of module.checks.values()) if (data) checksByData.set(data.address, block);

  for (const { settings } of module.files) {
    for (const declaration of settings) parts.push({ kind: "terraform", address: "terraform", declaration });
  }
  for (const [address, declaration] of module.providerConfigurations) {
    parts.push({ kind: "provider", address: `provider.${address}`, declaration });
  }
  for (const [name, declaration] of module.variables) {
    parts.push({ kind: "variable", address: `var.${name}`, declaration });
  }
  for (const [address, declaration] of module.resources) {
    parts.push({ kind: "resource", address, declaration, within: checksByData.get(address) });
  }
  for (const [address, declaration] of module.actions) parts.push({ kind: "action", address, declaration });
  for (const [name, declaration] of module.calls)
    parts.push({ kind: "module", address: `module.${name}`, declaration });
  for (const [name, declaration] of module.outputs) {
    parts.push({ kind: "output", address: `output.${name}`, declaration });
  }
  for (const declaration of module.imports) parts.push({ kind: "import", address: "import", declaration });
  for (const declaration of module.moved) parts.push({ kind: "moved", address: "moved", declaration });
  for (const declaration of module.removed) parts.push({ kind: "removed", address: "removed", declaration });
  for (const [name, declaration] of module.checks) parts.push({ kind: "check", address: `check.${name}`, declaration });
  for (const [name, declaration] of module.locals) parts.push({ kind: "local", address: `local.${name}`, declaration });
  return parts;
}

/** The parts of a module, which are the same objects each time. */
export const partsOf = /* @__PURE__ */ memoize(listParts);

export function byAddress(parts: readonly ModulePart[]): ReadonlyMap<string, ModulePart> {
  const found = new Map<string, ModulePart>();
  for (const part of parts) found.set(part.address, part);
  return found;
}

export const partsByAddress = /* @__PURE__ */ memoize((module: Module) => byAddress(partsOf(module)));

/** The part with an address such as `var.region` or `data.aws_ami.base`. */
export function partNamed(module: Module, address: string): ModulePart | undefined {
  return partsByAddress(module).get(address);
}
