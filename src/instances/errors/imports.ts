// The errors that a plan meets in the root's `import` blocks.

import { type AddressStep, formatSteps, stepsOfTarget } from "../../addresses/target.js";
import type { Import } from "../../config/blocks/import.js";
import type { Config } from "../../config/config.js";
import type { PlanScope } from "../../config/scope/plan/plan-scope.js";
import type { Iteration } from "../../config/scope/scope.js";
import { textOf } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { referencesIn } from "../../hcl/references.js";
import { isSensitive } from "../../hcl/values/measure.js";
import { describe, type Value } from "../../hcl/values/value.js";
import { reach } from "../../util/graphs.js";
import { memoize } from "../../util/memoize.js";
import { didYouMean } from "../../util/wording.js";
import { expandImport } from "../imports.js";
import { blockAt, hasInstance, keyTypeOf } from "../moves.js";
import { isCertain } from "../references/dependencies.js";
import { type Declared, ReferenceGraph } from "../references/graph.js";
import { describeAddress } from "./moves.js";

const KEY_ADVICE = {
  number: "has count, so its key is a number",
  string: "has for_each, so its key is a string",
  undefined: "has neither count nor for_each, so it takes no key",
};

function idProblem(id: Value, isStrict: boolean): string | undefined {
  if (id.kind === "null" || "items" in id || "entries" in id) return `is a string, but this is ${describe(id)}`;
  if (isStrict) return id.sensitive ? "cannot be sensitive or ephemeral" : undefined;
  return id.kind === "string" && id.value === "" ? "cannot be empty" : undefined;
}

function checkId({ id, identity }: Import, turn: Iteration<Value>, scope: PlanScope): void {
  const { tree, module } = scope;
  const argument = id ?? identity;
  if (!argument) return;
  const expression = tree.expressionOf(argument);
  const value = scope.evaluate(expression, turn);
  const { strictImports } = ENGINES[module.engine];
  let problem: string | undefined;
  if (id) problem = idProblem(value, strictImports);
  else if (value.kind !== "unknown" && !("entries" in value)) problem = `is an object, but this is ${describe(value)}`;
  else if (strictImports && isSensitive(value)) problem = "cannot be sensitive or ephemeral";
  if (problem) tree.report("invalid-import", expression, `The ${argument.name} of an import ${problem}.`);
}

/** Why an instance is missing although its block is declared. */
function missingInstance(config: Config, to: readonly AddressStep[], scope: PlanScope): string {
  const missing = `There is no instance ${describeAddress(to, scope)} to import into`;
  for (const [index, { name, key }] of to.entries()) {
    const block = blockAt(config, to.slice(0, index + 1));
    if (typeof block === "object" && typeof key !== keyTypeOf(block))
      return `${missing}: ${name} ${KEY_ADVICE[keyTypeOf(block)]}.`;
  }
  return `${missing}. Correct the key, or import only where the instance exists.`;
}

function missingBlock({ to }: Import, config: Config): string {
  const steps = stepsOfTarget(to).map(({ name }) => ({ name, key: undefined }));
  const holder = config.descendant(to.modules.map(({ name }) => name));
  const guess = didYouMean(steps.at(-1)?.name ?? "", holder?.module.resources.keys() ?? []);
  return `There is no resource ${formatSteps(steps)} to import into.${guess || " Declare it, or remove this block."}`;
}

/** The target waits for its import, so the import cannot wait for the target. */
function checkCycle(block: Import, config: Config, scope: PlanScope): void {
  const written = [block.id, block.identity, block.forEach].flatMap((one) => (one ? scope.tree.expressionOf(one) : []));
  const references = [...referencesIn(block.toExpression).slice(1), ...written.flatMap((one) => referencesIn(one))];
  // Most ids are constants or variables, which need no graph.
  if (references.every(({ root }) => root === "var" || root === "each")) return;

  const graph = graphOf(config);
  const part = { kind: "import", address: "import", declaration: block } as const;
  const target = graph.find(formatSteps(stepsOfTarget(block.to)));
  if (!target) return;
  const { strictImports } = ENGINES[config.module.engine];
  for (const edge of graph.dependenciesOf(graph.declared(config, part)).filter(isCertain)) {
    const { reference } = edge;
    if (!reference) continue;
    const { name } = reference.site.attribute;
    // Only an id, and in Terraform a for_each, is refused for naming the target itself.
    const isRefused = edge.to === target ? name === "id" || (name === "for_each" && !strictImports) : undefined;
    if (!(isRefused ?? needsOf(edge.to, graph).has(target))) continue;
    const detail = `This needs ${target.address}, which cannot be worked out before it is imported. Break the loop.`;
    scope.tree.report("invalid-import", reference.range, detail);
  }
}

const graphOf = /* @__PURE__ */ memoize((config: Config) => new ReferenceGraph(config));

/** All that a declaration waits for. */
const needsOf = /* @__PURE__ */ memoize((start: Declared, graph: ReferenceGraph) =>
  reach([start], (from) => graph.dependenciesOf(from).flatMap((edge) => (isCertain(edge) ? edge.to : []))),
);

export function checkImports(config: Config, root: PlanScope): void {
  const { report } = root.tree;
  const { strictImports } = ENGINES[config.module.engine];
  const imported = new Map<string, Import>();
  for (const block of config.module.imports) {
    const { toRange } = block;
    if (!blockAt(config, stepsOfTarget(block.to))) {
      report("invalid-import", toRange, missingBlock(block, config));
      continue;
    }
    if (block.hasComputedKeys && !block.forEach && !strictImports)
      report(
        "invalid-import",
        toRange,
        "A computed key needs a for_each in the import. Add one, or write the key out.",
      );
    checkCycle(block, config, root);
    for (const { turn, to } of expandImport(block, root) ?? []) {
      checkId(block, turn, root);
      if (!to && block.forEach) continue;
      if (to && hasInstance(root, to) === false) report("invalid-import", toRange, missingInstance(config, to, root));
      // The same text is the same target, whatever its keys turn out to be.
      const address = to ? formatSteps(to) : textOf(toRange);
      const first = imported.get(address);
      imported.set(address, first ?? block);
      // Loading has reported two blocks with the same constant target.
      const isNews = first && (first === block || first.hasComputedKeys || block.hasComputedKeys);
      if (isNews && strictImports) {
        const related = first === block ? [] : [{ message: "The other import is here", range: first.toRange }];
        report(
          "invalid-import",
          toRange,
          `${to ? describeAddress(to, root) : address} is imported twice. Keep one import.`,
          related,
        );
      }
    }
  }
}
