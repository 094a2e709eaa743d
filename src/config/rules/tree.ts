import { type Diagnostic, hasErrors, type Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { hasFeature, hasReached } from "../../engines/releases.js";
import { reportDuplicateAttributes } from "../../hcl/duplicates.js";
import { missingItemRange } from "../../hcl/schema.js";
import { didYouMean, listOf, quote } from "../../util/wording.js";
import type { ModuleCall } from "../blocks/module-call.js";
import type { BuildOptions } from "../build-config.js";
import type { Config } from "../config.js";
import type { Decoder } from "../decoder.js";
import type { Module } from "../module.js";
import { passesOver } from "../releases/feature-use.js";
import { checkEncryption } from "./encryption.js";
import { checkRelease } from "./release.js";
import {
  checkChildProviderBlocks,
  checkPassedNames,
  checkPassedProviders,
  checkTestProviders,
  forbidsProviderBlocks,
  reportLostProviderTypes,
} from "./wiring.js";

/** Applies the rules that depend on where a module stands. A folder or a call that occurs many times is checked once. */
export function checkTree(root: Config, options: BuildOptions, decoder: Decoder, diagnostics: Diagnostic[]): void {
  const { engine, report } = decoder;
  const nodes = root.withTests();
  const release = options.engineVersion;
  const losesTypes =
    engine.losesProviderTypesBefore !== undefined && !hasReached(release, engine.losesProviderTypesBefore);
  const typesAreLost = losesTypes && nodes.some((node) => node !== root && failedToLoad(node));
  const seenModules = new Set<Module>();
  const seenChildren = new Set<Module>();
  const seenCalls = new Map<ModuleCall, Module>();
  const providerBlocksForbiddenBy = new Map<Config, Range>();

  checkRootModule(root.module, report);
  if (release) checkRelease(root, release, report);
  if (root.module.encryption && !options.externalEncryption)
    checkEncryption(root.module.encryption, root.module, decoder);
  for (const test of root.tests) {
    for (const item of test.file.diagnostics) diagnostics.push(item);
    checkTestProviders(test, root.module, report);
  }
  for (const node of nodes) {
    const { module, parent, call } = node;
    if (node.status !== "loaded") continue;
    if (!seenModules.has(module)) {
      seenModules.add(module);
      for (const item of module.diagnostics) diagnostics.push(item);
      checkPassedNames(module, report);
    }
    const inTest = node.root !== root;
    if (node !== root && (inTest || !seenChildren.has(module))) checkChildModule(module, inTest, release, report);
    if (!parent || !call) continue;
    seenChildren.add(module);

    if (seenCalls.get(call) !== module) {
      seenCalls.set(call, module);
      if (module.complete && parent.module.complete) checkPassedProviders(parent.module, call, module, report);
      if (engine.checksCallArguments && !inTest) checkCallArguments(call, module, report);
      if (typesAreLost) reportLostProviderTypes(call, module, report);
    }
    const forbiddenBy = forbidsProviderBlocks(call) ?? providerBlocksForbiddenBy.get(parent);
    if (forbiddenBy) providerBlocksForbiddenBy.set(node, forbiddenBy);
    checkChildProviderBlocks(module, forbiddenBy, report);
  }
}

function failedToLoad({ status, module }: Config): boolean {
  return status === "unreadable" || hasErrors(module.diagnostics);
}

/** Rules that hold for a module only where it is the root. */
function checkRootModule({ backend, engine }: Module, report: Report): void {
  // Whether a well-formed type exists depends on the engine's release, so that is left to `check`.
  if (backend && !/^\w+$/.test(backend.type)) {
    report(
      "invalid-backend-type",
      backend.range,
      `${quote(backend.type)} is not a backend. Choose ${listOf(ENGINES[engine].backends)}.`,
    );
  }
}

/** Rules that hold for a module only where a call or a test run loads it. */
function checkChildModule(module: Module, inTest: boolean, release: string | undefined, report: Report): void {
  const engine = ENGINES[module.engine];
  if (!hasFeature(engine, "import-in-child")) {
    const detail = inTest
      ? "A module that a test run loads cannot have import blocks."
      : `${engine.title} allows import blocks only in the root module. Move this one there.`;
    for (const { range } of module.imports) report("invalid-import", range, detail);
  }
  // The release that overlooks an import in a called module overlooks a backend there too.
  const isOverlooked = !inTest && release !== undefined && passesOver("import-in-child", release);
  if (module.backend && !isOverlooked) {
    report(
      "ignored-backend",
      module.backend.range,
      "Only the root module's backend counts. This one matters only when its folder is run by itself.",
    );
  }
}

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
