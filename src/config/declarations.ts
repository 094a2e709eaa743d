import type { Report } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";
import { quote } from "../util/wording.js";
import type { Action } from "./blocks/action.js";
import type { Check } from "./blocks/check.js";
import type { ModuleCall } from "./blocks/module-call.js";
import type { Local, Output } from "./blocks/named-values.js";
import type { ProviderBlock } from "./blocks/provider.js";
import type { Resource } from "./blocks/resource.js";
import type { Variable } from "./blocks/variable.js";
import type { File } from "./file.js";

/** The named things of a module while its files are being merged. */
export interface Declarations {
  readonly providers: Map<string, ProviderBlock>;
  readonly variables: Map<string, Variable>;
  readonly locals: Map<string, Local>;
  readonly outputs: Map<string, Output>;
  readonly calls: Map<string, ModuleCall>;
  readonly resources: Map<string, Resource>;
  readonly actions: Map<string, Action>;
  readonly checks: Map<string, Check>;
}

/** Adds an item unless its name is taken. The first declaration wins. */
export function declare<T extends { readonly range: Range }>(
  known: Map<string, T>,
  key: string,
  item: T,
  noun: string,
  report: Report,
): void {
  const first = known.get(key);
  if (!first) {
    known.set(key, item);
    return;
  }
  const related = [{ message: "It is first declared here", range: first.range }];
  report(
    "duplicate-declaration",
    item.range,
    `There is already ${noun} ${quote(key)}. Rename or remove one of them.`,
    related,
  );
}

export function collectDeclarations(files: readonly File[], report: Report): Declarations {
  const all: Declarations = {
    providers: new Map(),
    variables: new Map(),
    locals: new Map(),
    outputs: new Map(),
    calls: new Map(),
    resources: new Map(),
    actions: new Map(),
    checks: new Map(),
  };
  for (const file of files) {
    for (const item of file.providers) declare(all.providers, item.address, item, "a provider configuration", report);
    for (const item of file.variables) declare(all.variables, item.name, item, "a variable", report);
    for (const item of file.locals) declare(all.locals, item.name, item, "a local value", report);
    for (const item of file.outputs) declare(all.outputs, item.name, item, "an output", report);
    for (const item of file.calls) declare(all.calls, item.name, item, "a module call", report);
    for (const item of file.resources) declare(all.resources, item.address, item, "a resource", report);
    for (const item of file.actions) declare(all.actions, item.address, item, "an action", report);
    for (const item of file.checks) {
      declare(all.checks, item.name, item, "a check", report);
      if (item.data) declare(all.resources, item.data.address, item.data, "a resource", report);
    }
  }
  return all;
}
