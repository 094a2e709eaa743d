// The report of `resources --since`.

import type { DeploymentChanges } from "../../checks/resource-changes.js";
import { rangeToJson } from "../../diagnostics/source.js";
import { referencesIn } from "../../hcl/references.js";
import { isSensitive } from "../../hcl/values/measure.js";
import { sortedEntries } from "../../hcl/values/type.js";
import { NULL, type Value } from "../../hcl/values/value.js";
import { ACTIONS, type ResourceChange } from "../../instances/changes/index.js";
import { preventsDestroy } from "../../instances/resource-instance.js";
import { addToGroup } from "../../util/collections.js";
import { plural } from "../../util/wording.js";
import { rootToJson } from "../json/common.js";
import type { ResourcesSinceJson } from "../json/types.js";
import {
  indent,
  PLAIN_SCREEN,
  paragraphs,
  pathText,
  type Screen,
  shortened,
  widthOf,
  wrap,
  wrapList,
} from "../text/layout.js";
import { MAX_NAMED_ROOTS } from "../text/tally.js";
import { MAX_COMMENT_LENGTH, markdownCode, printable } from "../text/terminal.js";
import { valueText } from "./text.js";

const LIMITS = [
  "This compares code with code.",
  "It knows no drift, and not which updates a provider turns into replacements.",
];
const HIDDEN = "(hidden)";
const MAX_VALUE_LENGTH = 200;
/** The order of the rows. A block that could not be expanded ("unknown") may hide deletions, so it follows them. */
const KINDS = ["delete", "unknown", ...ACTIONS.slice(1)] as const;
type ChangeRowKind = (typeof KINDS)[number];
const SIGNS: Readonly<Record<ChangeRowKind, string>> = {
  delete: "-",
  unknown: "?",
  forget: ".",
  update: "~",
  move: ">",
  import: "<",
  create: "+",
};

/** Wraps users' text for the format at hand. */
type Escape = (text: string) => string;

/** One line of the report, with the values below it. */
interface ChangeRow {
  readonly kind: ChangeRowKind;
  readonly address: string;
  readonly note: string;
  readonly values: readonly string[];
}

/** Deployments to which the change does the same. */
interface DeploymentsAlike {
  readonly names: readonly string[];
  readonly rows: readonly ChangeRow[];
}

export function resourceChangesToJson(root: DeploymentChanges): ResourcesSinceJson {
  return rootToJson(root, {
    deployment: root.deployment ?? null,
    changes: root.changes.map((change) => ({
      address: change.address,
      action: change.action,
      previous_address: change.previousAddress,
      arguments: change.arguments,
      prevent_destroy: change.preventDestroy || undefined,
      range: rangeToJson(change.range),
    })),
    suggested_moves: root.suggestedMoves,
    unexpanded: root.unexpanded.map(({ address, status, reason, range }) => ({
      address,
      status,
      reason,
      range: rangeToJson(range),
    })),
  });
}

/**
 * `tags.Owner: "a" -> "b"` for each part that differs. A value that is sensitive on one side is masked on both. `hides`
 * says, from the new value of a part, whether its old one may be a secret all the same.
 */
function* differences(
  path: string,
  hides: (is: Value) => boolean,
  was: Value = NULL,
  is: Value = NULL,
): Generator<string> {
  const isMasked = was.sensitive || is.sensitive;
  const former = was.kind !== "null" && hides(is) ? HIDDEN : shortened(valueText(was), MAX_VALUE_LENGTH);
  const present = shortened(valueText(is), MAX_VALUE_LENGTH);
  if (!isMasked && "entries" in was && "entries" in is) {
    for (const [key] of sortedEntries(new Map([...was.entries, ...is.entries])))
      yield* differences(`${path}.${key}`, hides, was.entries.get(key), is.entries.get(key));
  } else if (!isMasked && "items" in was && "items" in is && was.items.length === is.items.length) {
    for (const [index, item] of is.items.entries())
      yield* differences(`${path}[${index}]`, hides, was.items[index], item);
  } else if (isSensitive(was) || isSensitive(is)) {
    yield `${path}: ${was.kind === "null" ? former : "(sensitive)"} -> ${is.kind === "null" ? present : "(sensitive)"}`;
  } else if (valueText(was) !== valueText(is)) yield `${path}: ${former} -> ${present}`;
}

/** The earlier side lacks the marks that a change adds. So where it `marksSecrets`, few old values are safe to show. */
function valueLines({ before, after, arguments: names }: ResourceChange, marksSecrets = false): string[] {
  if (!before || !after) {
    const values = (before ?? after)?.values();
    const set =
      values && "entries" in values ? sortedEntries(values.entries).filter(([, { kind }]) => kind !== "null") : [];
    const show = (value: Value): string =>
      before && marksSecrets ? HIDDEN : shortened(valueText(value), MAX_VALUE_LENGTH);
    return set.map(([name, value]) => `${name} = ${show(value)}`);
  }
  return names.flatMap((name) => {
    if (name === "provider") return `provider: ${before.provider.address} -> ${after.provider.address}`;
    const written = before.attribute(name)?.expression;
    const isConstant = written !== undefined && referencesIn(written).length === 0;
    const hides = (is: Value): boolean => marksSecrets && (!isConstant || is.kind === "null" || is.kind === "unknown");
    const lines = [...differences(name, hides, before.value(name), after.value(name))];
    return lines.length > 0 ? lines : `${name}: what it is computed from has changed`;
  });
}

function rowsOf(
  { changes, suggestedMoves, unexpanded, diagnostics, complete, valid, marksSecrets }: DeploymentChanges,
  quote: Escape,
  withValues: boolean,
): ChangeRow[] {
  const renamed = new Map(suggestedMoves.map(({ from, to }) => [from, to]));
  const advice = (to: string | undefined): string | undefined => to && `needs a moved block, if it is now ${quote(to)}`;
  const listed = changes.map((change): ChangeRow => {
    const { action, address, previousAddress, preventDestroy, before } = change;
    const wasProtected = action === "delete" && before && preventsDestroy(before.resource, before.module);
    const notes = [
      previousAddress && `was ${quote(previousAddress)}`,
      change.arguments.map(quote).join(", "),
      preventDestroy ? "has prevent_destroy, so the plan will fail" : wasProtected && "is no longer protected",
      advice(renamed.get(address)),
    ];
    const values = withValues ? valueLines(change, marksSecrets).map(quote) : [];
    return { kind: action, address: quote(address), note: notes.filter(Boolean).join("; "), values };
  });
  const unlisted = unexpanded.map(({ address, status, reason, renamedTo }): ChangeRow => {
    const notes = [`${status}, but ${reason}`, advice(renamedTo)];
    return {
      kind: "unknown",
      address: address ? quote(address) : "the root module",
      note: notes.filter(Boolean).join("; "),
      values: [],
    };
  });
  // The diagnostics go to standard error, and so are no part of a comment.
  const cause = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0];
  if (!valid || (!complete && unlisted.length === 0))
    unlisted.push({ kind: "unknown", address: "the rest", note: cause?.summary ?? "Not all was read", values: [] });
  return [...listed, ...unlisted].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

/** Takes deployments one at a time, and keeps only their rows. */
export class ResourceChangesReport {
  private readonly groups = new Map<string, DeploymentsAlike & { names: string[] }>();
  private readonly quote: Escape;
  private reached = 0;
  private unsure = 0;

  constructor(
    private readonly ref: string,
    private readonly format: "text" | "markdown",
    private readonly withValues = false,
  ) {
    this.quote = format === "markdown" ? (text) => markdownCode(shortened(text, 1000)) : printable;
  }

  add(root: DeploymentChanges): void {
    const rows = rowsOf(root, this.quote, this.withValues);
    this.reached++;
    if (!root.complete || !root.valid) this.unsure++;
    if (rows.length === 0) return;
    const id = JSON.stringify(rows);
    const group = this.groups.get(id) ?? { names: [], rows };
    const name = pathText(root.directory) + (root.deployment === undefined ? "" : ` (${root.deployment})`);
    group.names.push(this.quote(name) + { kept: "", added: " (new)", removed: " (removed)" }[root.status]);
    this.groups.set(id, group);
  }

  /** `hasAllRoots` is false if the change may reach roots that were not found. */
  write(hasAllRoots = true, screen: Screen = PLAIN_SCREEN): string {
    const firstKind = ({ rows: [first] }: DeploymentsAlike): number => KINDS.indexOf(first?.kind ?? "create");
    const groups = [...this.groups.values()].sort((a, b) => firstKind(a) - firstKind(b));
    const width = this.format === "markdown" ? Infinity : widthOf(screen);
    const sections = this.format === "markdown" ? toMarkdown(groups) : groups.map((group) => toText(group, screen));
    return paragraphs(
      wrap(this.headline(groups) + (hasAllRoots ? "" : " It may reach more."), width),
      ...sections,
      LIMITS.map(screen.style.dim),
    );
  }

  private headline(groups: readonly DeploymentsAlike[]): string {
    const since = `Since ${this.quote(this.ref)}`;
    if (this.reached === 0) return `${since}, the change reaches no deployment.`;
    const counts = ACTIONS.flatMap((action) => {
      const count = groups.reduce(
        (sum, { names, rows }) => sum + names.length * rows.filter(({ kind }) => kind === action).length,
        0,
      );
      return count > 0 ? `${count} to ${action}` : [];
    });
    const found = counts.join(", ") || (this.unsure > 0 ? "no change was found" : "no resource changes");
    const doubt = this.unsure > 0 ? ` The answer is incomplete for ${this.unsure}.` : "";
    return `${since}, in the ${plural(this.reached, "deployment")} that the change reaches: ${found}.${doubt}`;
  }
}

function toText({ names, rows }: DeploymentsAlike, screen: Screen): string[] {
  const { style } = screen;
  const paints: Partial<Record<ChangeRowKind, Escape>> = {
    delete: style.red,
    unknown: style.yellow,
    update: style.yellow,
    create: style.green,
  };
  const lines = rows.flatMap(({ kind, address, note, values }) => [
    `${(paints[kind] ?? style.cyan)(`${SIGNS[kind]} ${kind.padEnd(7)}`)} ${address}${note && `: ${note}`}`,
    ...values.map((line) => style.dim(`          ${line}`)),
  ]);
  return [...wrapList(names, widthOf(screen), MAX_NAMED_ROOTS).map(style.bold), ...indent(lines)];
}

/** As many rows as fit in a comment: first the deletions of all groups, and last the creations. */
function toMarkdown(groups: readonly DeploymentsAlike[]): string[][] {
  const titleOf = ({ names }: DeploymentsAlike): string =>
    `#### ${wrapList(names, Infinity, MAX_NAMED_ROOTS).join("")}\n`;
  const all = groups.flatMap((group) => group.rows.map((row) => ({ group, ...row })));
  const shown = new Map<DeploymentsAlike, string[]>();
  let room = MAX_COMMENT_LENGTH;
  let left = 0;
  for (const { group, kind, address, note, values } of all.sort(
    (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind),
  )) {
    const label = kind === "delete" ? "**delete**" : kind;
    const item = [`- ${label} ${address}${note && `: ${note}`}`, ...values.map((line) => `  - ${line}`)].join("\n");
    room -= (item + (shown.has(group) ? "" : titleOf(group))).length + 3;
    if (room < 0) left++;
    else addToGroup(shown, group, item);
  }
  const sections = Array.from(shown, ([group, items]) => [titleOf(group), ...items]);
  return left > 0
    ? [...sections, [`${plural(left, "more line")} did not fit in a comment. \`--json\` has them all.`]]
    : sections;
}

/** What a change does to resources, as plain text or as Markdown for a comment on a pull request. */
export function formatResourceChanges(
  deployments: Iterable<DeploymentChanges>,
  ref: string,
  format: "text" | "markdown" = "text",
): string {
  const report = new ResourceChangesReport(ref, format);
  for (const deployment of deployments) report.add(deployment);
  return report.write();
}
