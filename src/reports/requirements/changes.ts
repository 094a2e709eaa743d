// The report of `providers --since`.

import { ENGINES, type EngineName } from "../../engines/engines.js";
import type { ModuleRelease } from "../../load/lock/root-versions.js";
import { groupBy } from "../../util/collections.js";
import { plural } from "../../util/wording.js";
import type { Difference, RootChanges } from "../../workspace/requirement-changes.js";
import { rootToJson } from "../json/common.js";
import type { DifferenceJson, ProvidersSinceJson } from "../json/types.js";
import { indent, PLAIN_SCREEN, paragraphs, pathText, type Screen, widthOf, wrap, wrapList } from "../text/layout.js";
import { MAX_NAMED_ROOTS } from "../text/tally.js";
import { MAX_COMMENT_LENGTH, markdownCode, printable } from "../text/terminal.js";
import { shortSource } from "./versions.js";

const ANY_VERSION = "any version";
const INCOMPLETE = "A part of it could not be read, so the change may do more than this, or less.";

/** One change, as people read it. */
interface RequirementRow extends Difference<string> {
  readonly subject: "provider" | "locked" | "module" | "engine";
  readonly name: string;
}

/** Roots to which the change does the same. */
interface RootsAlike {
  readonly roots: readonly string[];
  readonly note: string;
  readonly rows: readonly RequirementRow[];
  readonly complete: boolean;
}

function withNulls<T>({ before, after }: Difference<T>): DifferenceJson<T> {
  return { before: before ?? null, after: after ?? null };
}

export function changesToJson(root: RootChanges): ProvidersSinceJson {
  const byName = <T>(map: ReadonlyMap<string, Difference<T>>): Record<string, DifferenceJson<T>> =>
    Object.fromEntries([...map].map(([name, difference]) => [name, withNulls(difference)]));
  return rootToJson(root, {
    status: root.status,
    required_version: root.requiredVersion ? withNulls(root.requiredVersion) : null,
    providers: byName(root.providers),
    locked: byName(root.locked),
    modules: [...root.modules].map(([address, difference]) => ({ address, ...withNulls(difference) })),
  });
}

function moduleRow(address: string, { before, after }: Difference<ModuleRelease>, engine: EngineName): RequirementRow {
  const keepsSource =
    before &&
    after &&
    shortSource(before.source, engine) === shortSource(after.source, engine) &&
    before.version !== after.version;
  const text = (release: ModuleRelease | undefined): string | undefined =>
    release &&
    (keepsSource ? release.version || ANY_VERSION : `${shortSource(release.source, engine)} ${release.version}`.trim());
  return {
    subject: "module",
    name: address.replace(/^module\./, "") || "(source)",
    before: text(before),
    after: text(after),
  };
}

function rowsOf({ engine, requiredVersion, providers, locked, modules }: RootChanges): RequirementRow[] {
  const row = (subject: RequirementRow["subject"], name: string, difference: Difference<string>): RequirementRow => ({
    subject,
    name: name.replace(`${ENGINES[engine].defaultHost}/`, ""),
    ...difference,
  });
  const orAny = (text: string | undefined): string | undefined => (text === "" ? ANY_VERSION : text);
  return [
    ...(requiredVersion ? [row("engine", "required_version", requiredVersion)] : []),
    ...[...providers].map(([fqn, { before, after }]) =>
      row("provider", fqn, { before: orAny(before), after: orAny(after) }),
    ),
    ...[...locked].map(([fqn, difference]) => row("locked", fqn, difference)),
    ...[...modules].map(([address, difference]) => moduleRow(address, difference, engine)),
  ];
}

function groupsOf(roots: readonly RootChanges[]): RootsAlike[] {
  const changed = roots.filter(({ status }) => status !== "unchanged");
  const alike = groupBy(changed, (root) => JSON.stringify([root.status, root.complete, rowsOf(root)]));
  return Array.from(alike.values(), (group) => ({
    roots: group.map(({ directory }) => pathText(directory)),
    note: { added: " (new)", removed: " (removed)", changed: "", unchanged: "" }[group[0].status],
    rows: rowsOf(group[0]),
    complete: group[0].complete,
  }));
}

function headline(roots: readonly RootChanges[], ref: string): string {
  const changed = roots.filter(({ status }) => status !== "unchanged").length;
  const unsure = roots.filter(({ status, complete }) => status === "unchanged" && !complete).length;
  const counted = changed > 0 ? `Requirements changed in ${changed} of` : "No requirement changed in";
  const doubt = unsure > 0 ? ` For ${plural(unsure, "root")} with no change, a part could not be read.` : "";
  return `${counted} ${plural(roots.length, "root")} since ${ref}.${doubt}`;
}

export function changesToText(roots: readonly RootChanges[], ref: string, screen: Screen): string {
  const { style } = screen;
  const width = widthOf(screen);
  const rowLines = ({ subject, name, before, after }: RequirementRow): string[] => {
    const sign = before === undefined ? "+" : after === undefined ? "-" : "~";
    const paint = { "+": style.green, "-": style.red, "~": style.yellow }[sign];
    const change = [before, after].filter((side) => side !== undefined).join(" -> ");
    return wrap(printable(`${sign} ${subject} ${name}: ${change}`), width - 2).map(paint);
  };
  return paragraphs(
    wrap(headline(roots, printable(ref)), width),
    ...groupsOf(roots).map(({ roots: names, note, rows, complete }) => [
      ...`${wrapList(names, width - note.length, MAX_NAMED_ROOTS).join("\n")}${note}`.split("\n").map(style.bold),
      ...indent(rows.flatMap(rowLines)),
      ...indent(complete ? [] : wrap(INCOMPLETE, width - 2).map(style.dim)),
    ]),
  );
}

function groupToMarkdown({ roots, note, rows, complete }: RootsAlike): string[] {
  const subjects = { provider: "Provider", locked: "Locked", module: "Module", engine: "Engine" };
  const cell = (text: string | undefined): string =>
    text === undefined ? "none" : markdownCode(text).replaceAll("|", "\\|");
  const table = rows.map(
    (row) => `| ${subjects[row.subject]} | ${cell(row.name)} | ${cell(row.before)} | ${cell(row.after)} |`,
  );
  return [
    `#### ${wrapList(roots.map(markdownCode), Infinity, MAX_NAMED_ROOTS).join("")}${note}`,
    ...(rows.length > 0 ? ["", "| Kind | Name | Before | After |", "| --- | --- | --- | --- |", ...table] : []),
    ...(complete ? [] : ["", INCOMPLETE]),
  ];
}

function changesToMarkdown(roots: readonly RootChanges[], ref: string): string {
  const groups = groupsOf(roots);
  const parts = [[headline(roots, markdownCode(ref))]];
  let length = 0;
  for (const [index, group] of groups.entries()) {
    const lines = groupToMarkdown(group);
    length += lines.join("\n").length;
    if (length > MAX_COMMENT_LENGTH) {
      const left = groups.slice(index).flatMap((other) => other.roots).length;
      parts.push([
        `The changes of ${plural(left, "more root")} do not fit in a comment. ${markdownCode("--json")} has them all.`,
      ]);
      break;
    }
    parts.push(lines);
  }
  return paragraphs(...parts);
}

/** What a change does to each root, as plain text or as Markdown for a comment on a pull request. */
export function formatRequirementChanges(
  roots: Iterable<RootChanges>,
  ref: string,
  format: "text" | "markdown" = "text",
): string {
  return format === "markdown" ? changesToMarkdown([...roots], ref) : changesToText([...roots], ref, PLAIN_SCREEN);
}
