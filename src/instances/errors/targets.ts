// References that are not values, but name an instance: of a provider, of an action, or of a resource that is watched.
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { ProviderReference } from "../../config/blocks/provider-reference.js";
import type { Resource } from "../../config/blocks/resource.js";
import { subjectOf } from "../../config/blocks/subject.js";
import { positionOf, type Turn } from "../../config/scope/plan/expansion.js";
import { ENGINES } from "../../engines/engines.js";
import { referencesIn } from "../../hcl/references.js";
import type { Expression } from "../../hcl/syntax.js";
import { convert } from "../../hcl/values/convert.js";
import { BOOL, STRING } from "../../hcl/values/type.js";
import { describe } from "../../hcl/values/value.js";
import { isProviderUsed } from "../resource-instance.js";
import { describeAddress } from "./moves.js";
import type { CheckScope } from "./scope.js";

/** The key in OpenTofu's `provider = aws.by_region[each.key]`. */
function checkProviderKey({ name, alias, instanceKey }: ProviderReference, turn: Turn, scope: CheckScope): void {
  const block = scope.module.providerConfigurations.get(`${name}.${alias}`);
  if (!instanceKey || !block) return;
  const given = scope.evaluate(instanceKey, turn);
  const converted = convert(given, STRING);
  const { report, mark } = scope.tree;
  if (given.sensitive || given.kind === "null" || !("value" in converted)) {
    const detail = `The key of a provider is a plain string, but this is ${given.sensitive ? mark : describe(given)}.`;
    report("wrong-type", instanceKey, detail);
  } else if (converted.value.kind === "string") {
    const turns = scope.turnsOf(block);
    const address = describeAddress([{ name: block.address, key: converted.value.value }], scope);
    if (turns && positionOf(turns, converted.value.value) < 0)
      report("missing-instance", instanceKey, `There is no provider ${address}. Add the key to its for_each.`);
  }
}

/** The engine reads the key of a provider only if a resource uses it. */
export function checkPassedKeys(call: ModuleCall, turn: Turn, scope: CheckScope): void {
  const child = scope.config?.children.get(call.name);
  for (const { inParent } of call.providers) {
    const block = inParent.instanceKey && scope.module.providerConfigurations.get(`${inParent.name}.${inParent.alias}`);
    if (block && child && isProviderUsed(block, child)) checkProviderKey(inParent, turn, scope);
  }
}

/** An item of `replace_triggered_by` or of `actions`, such as `aws_vpc.main[each.key].id`. */
function checkTarget(item: Expression, turn: Turn, scope: CheckScope): void {
  const { module, tree } = scope;
  const [reference] = referencesIn(item);
  const address = (reference && subjectOf(reference, { engine: ENGINES[module.engine] })?.address) ?? "";
  const resource = module.resources.get(address);
  const block = resource?.mode === "managed" ? resource : module.actions.get(address);
  const turns = block && scope.turnsOf(block);
  if (!turns) return;
  const steps: Expression[] = [];
  for (let node = item; "target" in node; node = node.target) steps.unshift(node);
  const step = steps[resource && reference?.root !== "resource" ? 1 : 2];
  const given = step?.kind === "index" ? scope.evaluate(step.key, turn) : undefined;
  const key = given?.kind === "string" || given?.kind === "number" ? given.value : undefined;
  if (given && (key === undefined || given.sensitive || given.loose)) return;
  // A resource with no key stands for all of its instances.
  if (resource && !given ? turns.length > 0 : positionOf(turns, key) >= 0) return;
  const advice = key === undefined && turns.length > 0 ? "Choose one by its key" : "Name one that exists";
  tree.report(
    "missing-instance",
    item,
    `There is no instance ${describeAddress([{ name: address, key }], scope)}. ${advice}.`,
  );
}

export function checkTargets({ providerReference, lifecycle }: Resource, turn: Turn, scope: CheckScope): void {
  if (providerReference?.instanceKey) checkProviderKey(providerReference, turn, scope);
  if (!lifecycle) return;
  for (const item of lifecycle.replaceTriggeredBy) checkTarget(item, turn, scope);
  for (const { actions, condition } of lifecycle.actionTriggers) {
    for (const item of actions) checkTarget(item, turn, scope);
    const value = condition && scope.evaluate(scope.tree.expressionOf(condition), turn);
    if (value && !("value" in convert(value, BOOL)))
      scope.tree.report("wrong-type", condition.expression, "A condition must be true or false.");
  }
}

/** For a resource with several instances. If its provisioners name more than one of them, those wait for each other. */
export function checkOwnReferences({ address, provisioners, connection }: Resource, scope: CheckScope): void {
  if (provisioners.length === 0) return;
  const engine = ENGINES[scope.module.engine];
  const created = provisioners.filter(({ when }) => when === "create");
  const own = created
    .flatMap((provisioner) => [provisioner, provisioner.connection, connection])
    .flatMap((block) => block?.body.attributes ?? [])
    .flatMap((argument) => referencesIn(scope.tree.expressionOf(argument)))
    .filter((reference) => subjectOf(reference, { engine })?.address === address);
  const keys = new Set(own.map(({ steps: [, step] }) => (step?.kind === "index" ? step.key : undefined)));
  const detail = `Each instance of ${address} would wait for the others. For its own attributes, use "self".`;
  if (keys.size > 1 || keys.has(undefined)) scope.tree.report("invalid-provisioner", own[0], detail);
}
