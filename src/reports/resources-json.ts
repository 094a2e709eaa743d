import { type Range, rangeToJson } from "../diagnostics/source.js";
import { mapValues, sortedEntries } from "../hcl/values/type.js";
import { isKnown, isSensitive, NULL, objectValue, toJsonText, tupleValue, type Value } from "../hcl/values/value.js";
import type { Listing } from "../instances/listing.js";
import type { ResourceInstance } from "../instances/resource-instance.js";
import { type RootOutcome, rootToJson } from "./root-json.js";

// The line is put together as text, since a JavaScript number cannot hold every digit of a value.

function objectText(members: Readonly<Record<string, string>>): string {
  const texts = Object.entries(members).map(([name, text]) => `${JSON.stringify(name)}:${text}`);
  return `{${texts.join()}}`;
}

function withoutSecrets(value: Value): Value {
  if (value.sensitive) return NULL;
  if (!isSensitive(value)) return value;
  if ("items" in value) return tupleValue(value.items.map(withoutSecrets));
  return "entries" in value ? objectValue(mapValues(value.entries, withoutSecrets)) : value;
}

/** One of the two masks: which values it marks, and whether a value holds any such. */
interface Mask {
  marks(value: Value): boolean;
  reaches(value: Value): boolean;
}

const UNKNOWN_PARTS: Mask = {
  marks: (value) => value.kind === "unknown",
  reaches: (value) => value.kind === "unknown" || (!value.sensitive && !isKnown(value)),
};
const SENSITIVE_PARTS: Mask = { marks: (value) => value.sensitive === true, reaches: isSensitive };

/** An object leaves out what is not marked. An array cannot, so it keeps each place, as the engines' plans do. */
function maskOf(value: Value, mask: Mask): unknown {
  if (mask.marks(value)) return true;
  if (value.sensitive) return false;
  if ("items" in value) return mask.reaches(value) ? value.items.map((item) => maskOf(item, mask)) : [];
  if (!("entries" in value)) return false;
  const reached = mask.reaches(value) ? sortedEntries(value.entries).filter(([, item]) => mask.reaches(item)) : [];
  return Object.fromEntries(reached.map(([key, item]) => [key, maskOf(item, mask)]));
}

function valueMembers(name: string, value: Value): Record<string, string> {
  return {
    [name]: toJsonText(withoutSecrets(value)),
    unknown: JSON.stringify(maskOf(value, UNKNOWN_PARTS)),
    sensitive: JSON.stringify(maskOf(value, SENSITIVE_PARTS)),
  };
}

/** The JSON text of the members that only this command has. */
export function listingToJson({ resources, unexpanded, outputs }: Listing): Record<string, string> {
  const ranges = new Map<Range, string>();
  const rangeText = (range: Range): string => {
    const text = ranges.get(range) ?? JSON.stringify(rangeToJson(range));
    ranges.set(range, text);
    return text;
  };
  const resourceText = (instance: ResourceInstance): string =>
    objectText({
      address: JSON.stringify(instance.address),
      mode: JSON.stringify(instance.mode),
      type: JSON.stringify(instance.type),
      name: JSON.stringify(instance.name),
      provider: JSON.stringify(instance.provider.address),
      ...valueMembers("values", instance.values()),
      range: rangeText(instance.range),
    });
  return {
    resources: `[${resources.map(resourceText).join()}]`,
    unexpanded: JSON.stringify(unexpanded.map(({ address, range }) => ({ address, range: rangeToJson(range) }))),
    outputs: objectText(Object.fromEntries(mapValues(outputs, (value) => objectText(valueMembers("value", value))))),
  };
}

/** One root's line. */
export function resourcesToJson(root: RootOutcome, own: Record<string, string>): string {
  const shared = Object.entries(rootToJson(root, {})).map(([name, value]) => [name, JSON.stringify(value)]);
  const { diagnostics = "[]", ...facts } = Object.fromEntries(shared);
  return objectText({ ...facts, ...own, diagnostics });
}
