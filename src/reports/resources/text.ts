import { formatInstanceKey } from "../../addresses/target.js";
import { formatRange } from "../../diagnostics/source.js";
import { isIdentifier } from "../../hcl/native/characters.js";
import { numberText } from "../../hcl/values/number.js";
import { toJsonText } from "../../hcl/values/plain.js";
import { sortedEntries } from "../../hcl/values/type.js";
import type { Value } from "../../hcl/values/value.js";
import type { InstanceListing } from "../../instances/listing.js";
import type { ResourceInstance } from "../../instances/resource-instance.js";
import { namesItsFiles, namesOf } from "../../load/deployments/index.js";
import type { LoadedRoot } from "../../load/root.js";
import { groupBy } from "../../util/collections.js";
import { plural, someOf } from "../../util/wording.js";
import {
  countLines,
  firstLines,
  indent,
  linesOf,
  paragraphs,
  pathText,
  type Screen,
  section,
  shortened,
  table,
} from "../text/layout.js";
import { type RootsSummary, rootCount, Tally } from "../text/tally.js";
import { printable, type Style } from "../text/terminal.js";

const MAX_VARIABLES_NAMED = 5;
const MAX_NAME_LENGTH = 50;
const MAX_VALUE_LENGTH = 1000;
const MAX_SUMMARY_ROWS = 10;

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
function assignments(entries: ReadonlyMap<string, Value>): string[] {
  const set = sortedEntries(entries).filter(([, value]) => value.kind !== "null");
  return table(set.map(([name, value]) => [name, `= ${shortened(valueText(value), MAX_VALUE_LENGTH)}`].map(printable)));
}

function instanceLines(instances: readonly ResourceInstance[], withValues: boolean, style: Style): string[] {
  return table(instances.map(rowOf)).flatMap((row, index) => {
    const values = withValues ? instances[index]?.values() : undefined;
    const details = values && "entries" in values ? assignments(values.entries) : [];
    return [row, ...details.map((line) => style.dim(`    ${line}`))];
  });
}

/** The type of each managed instance. */
export function managedTypes({ resources }: InstanceListing): string[] {
  return resources.flatMap(({ mode, type }) => (mode === "managed" ? type : []));
}

function typeCounts(types: readonly string[]): string[] {
  return countLines(Array.from(groupBy(types, String), ([type, { length }]) => [type, length]));
}

function totalLine({ resources, unexpanded }: InstanceListing, modules: number): string {
  const dataSources = resources.filter(({ mode }) => mode === "data").length;
  const amounts = linesOf(
    plural(resources.length - dataSources, "resource"),
    dataSources > 0 && plural(dataSources, "data source"),
  );
  const place = modules > 1 ? ` in ${plural(modules, "module instance")}` : "";
  return `${unexpanded.length > 0 ? "At least " : ""}${amounts.join(" and ")}${place}.`;
}

/** A table of the instances of each module, then what could not be expanded, then totals. */
export function resourcesToText(listing: InstanceListing, withValues: boolean, style: Style, hint: string): string {
  const { resources, unexpanded, outputs, unsetVariables, instances } = listing;
  const byModule = groupBy(resources, ({ module }) => module.address);
  const gaps = unexpanded.map(({ address, reason, range }) => [
    printable(address),
    reason,
    printable(formatRange(range)),
  ]);
  const unset = someOf(unsetVariables, (name) => printable(`var.${name}`), MAX_VARIABLES_NAMED);
  const types = typeCounts(managedTypes(listing));
  return paragraphs(
    ...Array.from(byModule, ([address, group]) =>
      section(style.bold(printable(address) || "Root module"), instanceLines(group, withValues, style)),
    ),
    withValues && section(style.bold("Outputs"), assignments(outputs)),
    section(style.yellow("Not expanded"), table(gaps)),
    unset !== "" && `Not set, and so unknown: ${unset}. Pass --var-file or --var.`,
    hint !== "" && hint,
    instances.workspace === "default" && 'This is for the workspace "default". Set TF_WORKSPACE for another.',
    types.length > 1 && section(style.bold("By type"), types),
    totalLine(listing, byModule.size),
  );
}

/** What a summary keeps of one plan. */
export interface PlanContents {
  readonly directory: string;
  /** The type of each managed instance. */
  readonly types: readonly string[];
  readonly isPartial: boolean;
}

export function resourcesSummary(plans: readonly PlanContents[], screen: Screen): RootsSummary {
  const { style } = screen;
  const tally = new Tally(screen, plans);
  const typesOf = (some: readonly PlanContents[]): string[] => some.flatMap(({ types }) => types);
  const all = typesOf(plans);
  const partial = rootCount(plans.filter(({ isPartial }) => isPartial));
  const totals = linesOf(
    style.bold(
      `${partial > 0 ? "At least " : ""}${plural(all.length, "resource")} in ${plural(rootCount(plans), "root")}.`,
    ),
    indent(firstLines(typeCounts(all), MAX_SUMMARY_ROWS)),
    partial > 0 && style.yellow(`In ${plural(partial, "root")}, some blocks could not be expanded.`),
  );
  const byRoot = groupBy(plans, ({ directory }) => tally.shorten(pathText(directory)));
  const counts = countLines(Array.from(byRoot, ([name, group]) => [name, typesOf(group).length]));
  const details = [
    [style.bold("By root"), ...tally.note, ...indent(firstLines(counts, MAX_SUMMARY_ROWS))],
    ["Name a root to see its resources, or pass --type, --tree or --json."],
  ];
  return { totals, details };
}

/** Says which deployments a root has, unless the command line has chosen its values. */
export function deploymentsHint(root: LoadedRoot): string {
  const isChosen = root.deployment || (namesItsFiles(root) && root.declared[0]?.name === undefined);
  const names = isChosen ? [] : namesOf(root.deployments());
  return names.length > 0
    ? `Its deployments are ${someOf(names, printable, 20)}. Pass --deployment for one of them.`
    : "";
}
