import { formatInstanceKey } from "../addresses/resource.js";
import { formatRange } from "../diagnostics/source.js";
import { isIdentifier } from "../hcl/native/characters.js";
import { numberText } from "../hcl/values/number.js";
import { sortedEntries } from "../hcl/values/type.js";
import { toJsonText, type Value } from "../hcl/values/value.js";
import type { Listing } from "../instances/listing.js";
import type { ResourceInstance } from "../instances/resource-instance.js";
import { addToGroup } from "../util/groups.js";
import { someOf } from "../util/some-of.js";
import { plural } from "../util/wording.js";
import { countResources, countRows } from "./resources-summary.js";
import { printable, type Style, table } from "./terminal.js";

const MAX_VARIABLES_NAMED = 5;
const MAX_NAME_LENGTH = 50;
const MAX_VALUE_LENGTH = 1000;

export function shortened(text: string, length: number): string {
  // A slice would keep the whole text in memory.
  return text.length > length ? [...text.slice(0, length), "…"].join("") : text;
}

/** A value on one line, in the language's own syntax. */
export function valueText(value: Value): string {
  if (value.sensitive) return "(sensitive)";
  if (value.kind === "unknown") return "(unknown)";
  if (value.kind === "string") return JSON.stringify(value.value);
  if ("items" in value) return `[${value.items.map(valueText).join(", ")}]`;
  if (value.kind === "number") return numberText(value);
  if (!("entries" in value)) return toJsonText(value);
  const members = sortedEntries(value.entries).map(
    ([key, item]) => `${isIdentifier(key) ? key : JSON.stringify(key)} = ${valueText(item)}`,
  );
  return members.length > 0 ? `{ ${members.join(", ")} }` : "{}";
}

/** What people know a resource by. */
function nameOf(instance: ResourceInstance): string {
  const name = [instance.value("name"), instance.value("tags", "Name")].find((value) => value?.kind === "string");
  return name ? shortened(valueText(name), MAX_NAME_LENGTH) : "";
}

function rowOf(instance: ResourceInstance): string[] {
  const { provider, alias, key } = instance.provider;
  const configuration = (alias === undefined ? provider.type : `${provider.type}.${alias}`) + formatInstanceKey(key);
  return [instance.resource.address + formatInstanceKey(instance.key), configuration, nameOf(instance)].map(printable);
}

/** Arguments that are null are as good as left out. */
function assignments(entries: ReadonlyMap<string, Value>, indent: string): string[] {
  const set = sortedEntries(entries).filter(([, value]) => value.kind !== "null");
  return table(
    set.map(([name, value]) => [
      indent + printable(name),
      `= ${printable(shortened(valueText(value), MAX_VALUE_LENGTH))}`,
    ]),
  );
}

function moduleLines(
  address: string,
  instances: readonly ResourceInstance[],
  withValues: boolean,
  style: Style,
): string[] {
  const rows = table(instances.map(rowOf));
  const lines = instances.flatMap((instance, index) => {
    const values = withValues ? instance.values() : undefined;
    const details = values && "entries" in values ? assignments(values.entries, "      ") : [];
    return [`  ${rows[index]}`, ...details.map((line) => style.dim(line))];
  });
  return [style.bold(printable(address) || "Root module"), ...lines];
}

function totals(listing: Listing, modules: number, style: Style): string[] {
  const { resources, unexpanded } = listing;
  const rows = countRows(countResources(listing).byType);
  const dataSources = resources.filter(({ mode }) => mode === "data").length;
  const amounts = [plural(resources.length - dataSources, "resource")];
  if (dataSources > 0) amounts.push(plural(dataSources, "data source"));
  const place = modules > 1 ? ` in ${plural(modules, "module instance")}` : "";
  const sum = `${unexpanded.length > 0 ? "At least " : ""}${amounts.join(" and ")}${place}.`;
  return rows.length > 1 ? [style.bold("By type"), ...rows, "", sum] : [sum];
}

/** A table of the instances of each module, then what could not be expanded, then totals. */
export function resourcesToText(
  listing: Listing,
  withValues: boolean,
  style: Style,
  deployments: readonly string[] = [],
): string {
  const { resources, unexpanded, outputs, unsetVariables, instances } = listing;
  const byModule = new Map<string, ResourceInstance[]>();
  for (const instance of resources) addToGroup(byModule, instance.module.address, instance);
  const sections = Array.from(byModule, ([address, instances]) => moduleLines(address, instances, withValues, style));
  if (withValues && outputs.size > 0) sections.push([style.bold("Outputs"), ...assignments(outputs, "  ")]);
  if (unexpanded.length > 0) {
    const rows = unexpanded.map(({ address, reason, range }) => [
      `  ${printable(address)}`,
      reason,
      printable(formatRange(range)),
    ]);
    sections.push([style.yellow("Not expanded"), ...table(rows)]);
  }
  if (unsetVariables.length > 0) {
    const shown = unsetVariables.slice(0, MAX_VARIABLES_NAMED).map((name) => printable(`var.${name}`));
    const more = unsetVariables.length - shown.length;
    const names = shown.join(", ") + (more > 0 ? ` and ${more} more` : "");
    sections.push([`Not set, and so unknown: ${names}. Pass --var-file or --var.`]);
  }
  if (deployments.length > 0) {
    sections.push([
      `Its deployments are ${printable(someOf(deployments, (name) => name, 20))}. Pass --deployment for one of them.`,
    ]);
  }
  if (instances.workspace === "default")
    sections.push(['This is for the workspace "default". Set TF_WORKSPACE for another.']);
  sections.push(totals(listing, byModule.size, style));
  return `${sections.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}
