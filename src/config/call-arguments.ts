import type { Report } from "../diagnostics/diagnostic.js";
import { reportDuplicateAttributes } from "../hcl/duplicates.js";
import { missingItemRange } from "../hcl/schema.js";
import { didYouMean, quote } from "../util/wording.js";
import type { ModuleCall } from "./blocks/module-call.js";
import type { Module } from "./module.js";

/** A call must set each required variable of its child, and nothing else. */
export function checkCallArguments(call: ModuleCall, child: Module, report: Report): void {
  if (!child.complete || call.body.truncated) return;
  // The engines look for required arguments only in the original block, and then let unknown ones pass.
  const { attributes, blocks } = call.originalBody ?? call.body;
  const given = new Set(attributes.map(({ name }) => name));
  if (given.size < attributes.length) reportDuplicateAttributes([...attributes], report);
  for (const { name, nameRange } of call.originalBody ? [] : attributes) {
    if (child.variables.has(name)) continue;
    const advice = didYouMean(name, child.variables.keys()) || " Remove the argument, or declare the variable.";
    report("unknown-module-argument", nameRange, `The module has no variable ${quote(name)}.${advice}`);
  }
  for (const { type, typeRange } of call.originalBody ? [] : blocks) {
    report(
      "unknown-module-argument",
      typeRange,
      `A module takes only arguments. For an object, write ${type} = { … }.`,
    );
  }
  for (const variable of child.variables.values()) {
    if (variable.default !== undefined || given.has(variable.name)) continue;
    const related = [{ message: "It is declared here", range: variable.range }];
    report(
      "missing-module-argument",
      missingItemRange(call.body),
      `Set ${quote(variable.name)}, which has no default${call.originalBody ? ", in the original block" : ""}.`,
      related,
    );
  }
}
