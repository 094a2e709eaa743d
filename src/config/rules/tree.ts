import { type Diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { hasReached } from "../../engines/releases.js";
import type { ModuleCall } from "../blocks/module-call.js";
import type { BuildOptions } from "../build-config.js";
import { checkCallArguments } from "../call-arguments.js";
import type { Config } from "../config.js";
import type { Decoder } from "../decoder.js";
import type { Module } from "../module.js";
import { checkTestProviders } from "../test-files/test-wiring.js";
import {
  checkChildProviderBlocks,
  checkPassedNames,
  checkPassedProviders,
  forbidsProviderBlocks,
  reportLostProviderTypes,
} from "../wiring.js";
import { checkEncryption } from "./encryption.js";
import { checkChildModule, checkRootModule } from "./position.js";
import { checkRelease } from "./release.js";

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
