import { deploymentDiagnostics } from "../../checks/rules/values/loading.js";
import { hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { type Range, rangeToJson } from "../../diagnostics/source.js";
import { isKnown, isSensitive } from "../../hcl/values/measure.js";
import { toJsonText } from "../../hcl/values/plain.js";
import { mapValues, sortedEntries } from "../../hcl/values/type.js";
import { NULL, objectValue, tupleValue, type Value } from "../../hcl/values/value.js";
import type { InstanceListing } from "../../instances/listing.js";
import type { ResourceInstance } from "../../instances/resource-instance.js";
import { identityOf, type LoadedRoot } from "../../load/root.js";
import type { SchemasResult } from "../../remote/schemas/reader.js";
import { memoize } from "../../util/memoize.js";
import { type RootOutcome, rootToJson } from "../json/common.js";
import type { ResourcesJson } from "../json/types.js";

function withoutSecrets(value: Value): Value {
  if (value.sensitive) return NULL;
  if (!isSensitive(value)) return value;
  if ("items" in value) return tupleValue(value.items.map(withoutSecrets));
  return "entries" in value ? objectValue(mapValues(value.entries, withoutSecrets)) : value;
}

/** One of the two masks: which values it marks, and whether a value holds any such. */
interface ValueMask {
  marks(value: Value): boolean;
  reaches(value: Value): boolean;
}

const UNKNOWN_PARTS: ValueMask = {
  marks: (value) => value.kind === "unknown",
  reaches: (value) => value.kind === "unknown" || (!value.sensitive && !isKnown(value)),
};
const SENSITIVE_PARTS: ValueMask = { marks: (value) => value.sensitive === true, reaches: isSensitive };

/** An object leaves out what is not marked. An array cannot, so it keeps each place, as the engines' plans do. */
function maskOf(value: Value, mask: ValueMask): unknown {
  if (mask.marks(value)) return true;
  if (value.sensitive) return false;
  if ("items" in value) return mask.reaches(value) ? value.items.map((item) => maskOf(item, mask)) : [];
  if (!("entries" in value)) return false;
  const reached = mask.reaches(value) ? sortedEntries(value.entries).filter(([, item]) => mask.reaches(item)) : [];
  return Object.fromEntries(reached.map(([key, item]) => [key, maskOf(item, mask)]));
}

function valueMembersText(name: "value" | "values", value: Value): string {
  const unknown = JSON.stringify(maskOf(value, UNKNOWN_PARTS));
  const sensitive = JSON.stringify(maskOf(value, SENSITIVE_PARTS));
  return `"${name}":${toJsonText(withoutSecrets(value))},"unknown":${unknown},"sensitive":${sensitive}`;
}

function resourceText(instance: ResourceInstance, rangeText: (range: Range) => string): string {
  const { address, mode, type, name, provider, range } = instance;

  const facts = `"address":${JSON.stringify(address)},"mode":"${mode}","type":${JSON.stringify(type)},"name":${JSON.stringify(name)}`;
  const values = valueMembersText("values", instance.values());
  return `{${facts},"provider":${JSON.stringify(provider.address)},${values},"range":${rangeText(range)}}`;
}

/**
 * One root's `ResourcesJson`. It is written as text, since a JavaScript number cannot hold every digit of a value, and
 * piece by piece, so that it is never in memory whole. `outcome` is asked for last, since reading the values may reach
 * a limit.
 */
export function* resourcesJsonText(
  { resources, unexpanded, outputs }: InstanceListing,
  deployment: string | undefined,
  outcome: () => RootOutcome,
): Generator<string> {
  const rangeText = memoize((range: Range) => JSON.stringify(rangeToJson(range)));
  yield '{"resources":[';
  for (const [index, instance] of resources.entries()) yield (index > 0 ? "," : "") + resourceText(instance, rangeText);
  const members = Array.from(
    outputs,
    ([name, value]) => `${JSON.stringify(name)}:{${valueMembersText("value", value)}}`,
  );
  yield `],"outputs":{${members.join()}},`;
  const blocks = unexpanded.map(({ address, range }) => ({ address, range: rangeToJson(range) }));
  const rest: Omit<ResourcesJson, "resources" | "outputs"> = rootToJson(outcome(), {
    deployment: deployment ?? null,
    unexpanded: blocks,
  });
  yield `${JSON.stringify(rest).slice(1)}\n`;
}

/** The root with all that was found in it, and without its tree. */
export function outcomeOf(root: LoadedRoot, listing: InstanceListing, schemas: SchemasResult): RootOutcome {
  const found = listing.instances.diagnostics();
  const own = root.deployment ? deploymentDiagnostics(root, found) : [...root.diagnostics, ...found];
  const { inputsGap } = root.workingFolder;
  const why = inputsGap && listing.unexpanded.length > 0 ? [inputsGap] : [];
  const diagnostics = tidyDiagnostics([...own, ...why, ...schemas.diagnostics]);
  const isCutShort = diagnostics.some(({ code }) => code === "evaluation-limit");
  const complete = root.complete && schemas.complete && listing.unexpanded.length === 0 && !isCutShort;
  const valid = !hasErrors(diagnostics);
  return { ...identityOf(root), diagnostics, valid, complete };
}
