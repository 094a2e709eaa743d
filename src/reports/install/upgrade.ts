// The reports of `upgrade` and `why --suggest`.

import { type Range, rangeToJson } from "../../diagnostics/source.js";
import { moduleName } from "../../remote/upgrades/calls.js";
import { describeChange, type InterfaceChange } from "../../remote/upgrades/interface.js";
import type { ModuleSuggestion, SuggestedEdit } from "../../remote/upgrades/module-moves.js";
import type { Suggestion } from "../../remote/upgrades/suggest.js";
import type { RootUpgrade, UpgradePlan } from "../../remote/upgrades/types.js";
import { groupBy } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import { plural } from "../../util/wording.js";
import { formatFix } from "../../workspace/edits/diff.js";
import { comparePlaces } from "../../workspace/why.js";
import { reportToJson } from "../json/common.js";
import type { RootEditsJson, SuggestionJson, UpgradeJson } from "../json/types.js";
import { firstLines, indent, linesOf, paragraphs, placeText, type Screen, section, table } from "../text/layout.js";
import { commonest, rootCounts, Tally } from "../text/tally.js";
import { printable, type Style } from "../text/terminal.js";

const MAX_SHOWN_REJECTIONS = 3;

const UNSURE = "Nothing to do in what could be read";

const CHANGE_WORDS: Readonly<Record<InterfaceChange["kind"], readonly [subject: string, fate: string]>> = {
  "argument-removed": ["argument", "is gone"],
  "argument-required": ["argument", "is required now"],
  "argument-retyped": ["argument", "has a type that its value does not fit"],
  "provider-required": ["provider", "must be passed now"],
  "output-removed": ["output", "is gone"],
  "resource-removed": ["resource", "is gone, and an import block names it"],
  "address-taken": ["address", "is declared now, and a moved or removed block says that it is gone"],
};

function editsToJson(
  edits: readonly SuggestedEdit[],
  modules: readonly ModuleSuggestion[],
): Pick<RootEditsJson, "edits" | "modules"> {
  return {
    edits: edits.map((edit) => ({ range: rangeToJson(edit.range), old: edit.old ?? null, new: edit.new })),
    modules: modules.map(({ edit: _, range, needed, ...module }) => {
      const changes = (needed?.changes ?? []).map(({ kind, name, likelyName, range }) => ({
        kind,
        name,
        likely_name: likelyName ?? null,
        range: rangeToJson(range),
      }));
      return { ...module, range: rangeToJson(range), needed: needed ? { version: needed.version, changes } : null };
    }),
  };
}

/** Each edit is listed once, in `edits`. */
export function suggestionToJson(suggestion: Suggestion): SuggestionJson {
  const { directory, provider, version, alreadyNewer, unblocks, selects, complete, modules, constraintEdits } =
    suggestion;
  return {
    root: displayPath(directory),
    provider: `${provider}`,
    version,
    already_newer: alreadyNewer,
    unblocks,
    selects: selects ?? null,
    complete,
    ...editsToJson([...constraintEdits, ...modules.flatMap(({ edit }) => edit ?? [])], modules),
  };
}

function rootUpgradeToJson(root: RootUpgrade): UpgradeJson["roots"][number] {
  return {
    root: displayPath(root.directory),
    provider: root.provider?.toString() ?? null,
    status: root.status,
    complete: root.complete,
    locked_before: root.lockedBefore ?? null,
    locked_after: root.lockedAfter ?? null,
    ...editsToJson(root.edits, root.modules),
    obstacles: root.obstacles.map(({ reason, message, range, path }) => ({
      reason,
      message,
      range: range ? rangeToJson(range) : null,
      file: path ? displayPath(path) : null,
    })),
  };
}

export function upgradeToJson(plan: UpgradePlan, written: boolean): UpgradeJson {
  const { provider, version, complete } = plan;
  const roots = plan.roots.map(rootUpgradeToJson);
  const changes = plan.changes.map((change) => ({ file: displayPath(change.path), diff: formatFix(change) }));
  return reportToJson({ provider, version, written, complete, roots, changes }, plan.diagnostics);
}

function changeText({ old, new: text }: SuggestedEdit): string {
  return old === undefined ? `add version = ${text}` : `${old} -> ${text}`;
}

function editText(edit: SuggestedEdit): string {
  return `${placeText(edit.range)}: ${changeText(edit)}`;
}

function moduleLines(module: ModuleSuggestion, goal: string): string[] {
  const { address, source, current, outcome, version, edit, rejected, needed, note } = module;
  const name = `${address} (${current ? `${source.replace(/\?.*/, "")} ${current}` : source})`;
  if (needed)
    return section(
      `${name}: ${needed.version} admits ${goal}, once the call is changed`,
      needed.changes.map(describeChange),
    );
  const verdicts = {
    edit: `${version} is the oldest release that admits ${goal} and fits`,
    upgrade: `needs no edit: init -upgrade ${version ? `takes ${version}, with the newest modules below it` : "fetches it again"}`,
    "no-release": `no newer release admits ${goal} and fits the rest of the tree`,
    "not-registry": `has no releases to try: ${note}`,
  };
  const rejections = rejected.map((other) => `not ${other.version}: ${other.reason}`);
  const details = linesOf(edit && editText(edit), firstLines(rejections, MAX_SHOWN_REJECTIONS));
  return [`${name}: ${verdicts[outcome]}`, ...indent(details)];
}

function conclusion(
  { version, unblocks, selects, complete, modules, constraintEdits }: Suggestion,
  goal: string,
): string {
  if (modules.some(({ needed }) => needed)) return "Change those calls first.";
  if (!unblocks) return `No upgrade ${complete ? "" : "that could be looked at "}unblocks ${goal}.`;
  const lead = modules.length + constraintEdits.length > 0 ? "Then run" : "Nothing is in the way. Run";
  if (selects === undefined) return `${lead} init -upgrade.`;
  const isAsked = selects === version || (version.endsWith(".x") && selects.startsWith(version.slice(0, -1)));
  return `${lead} init -upgrade, which selects ${selects}.${isAsked ? "" : ` "tftree upgrade" locks ${version} itself.`}`;
}

function suggestionText(suggestion: Suggestion, style: Style): string {
  const { directory, provider, version, modules, constraintEdits } = suggestion;
  const goal = `${provider.type} ${version}`;
  const lines = linesOf(
    section("Your own constraints:", constraintEdits.map(editText)),
    ...modules.map((module) => moduleLines(module, goal)),
    conclusion(suggestion, goal),
  );
  const heading = style.bold(printable(`To use ${provider.namespace}/${goal} in ${displayPath(directory)}`));
  return `\n${paragraphs(section(heading, lines.map(printable)))}`;
}

/** Of several roots, those with nothing in the way are left out. */
export function suggestionsToText(suggestions: readonly Suggestion[], style: Style): string {
  const hasAdvice = ({ unblocks, modules, constraintEdits }: Suggestion): boolean =>
    suggestions.length === 1 || !unblocks || modules.length + constraintEdits.length > 0;
  return suggestions
    .filter((one) => !one.alreadyNewer && hasAdvice(one))
    .map((one) => suggestionText(one, style))
    .join("");
}

function placesOf(items: readonly { readonly range?: Range | undefined }[]): string[] {
  return items
    .flatMap(({ range }) => range ?? [])
    .sort(comparePlaces)
    .map(placeText);
}

/** Equal edits are listed together, with their places. */
function editLines(roots: readonly RootUpgrade[], tally: Tally): string[] {
  const edits = roots.flatMap(({ edits, modules }) =>
    edits.map((edit) => {
      const module = modules.find((one) => one.edit?.range.start === edit.range.start && one.edit.new === edit.new);
      const text = module ? `${moduleName(module.source)} ${module.current} -> ${module.version}` : changeText(edit);
      return { text, range: edit.range };
    }),
  );
  return [...groupBy(edits, ({ text }) => printable(text))].flatMap(([text, same]) => tally.list(text, placesOf(same)));
}

function lockLines(roots: readonly RootUpgrade[], tally: Tally): string[] {
  const moved = roots.filter(({ lockedBefore, lockedAfter }) => lockedBefore !== lockedAfter);
  return [...groupBy(moved, ({ lockedAfter }) => lockedAfter)].flatMap(([release, group]) => {
    const [before, ...others] = new Set(group.map(({ lockedBefore }) => lockedBefore));
    return tally.roots(
      before && others.length === 0 ? `Locked ${before} -> ${release}` : `Locked at ${release}`,
      group,
    );
  });
}

function interfaceLine({ kind, name, likelyName }: InterfaceChange): string[] {
  const [subject, fate] = CHANGE_WORDS[kind];
  return [`${subject} ${name}`, likelyName === undefined ? fate : `is probably ${likelyName} now`].map(printable);
}

/** A paragraph for each obstacle, with all that it stands in the way of. */
function obstacleLines(roots: readonly RootUpgrade[], tally: Tally): string[][] {
  const obstacles = roots.flatMap(({ directory, modules, obstacles }) =>
    obstacles.map(({ message, range }) => {
      const changes = modules.find((module) => module.range === range)?.needed?.changes ?? [];
      return { directory, message, range, changes };
    }),
  );
  return commonest(obstacles, ({ message }) => printable(message)).map(([message, same]) => {
    const changes = new Map(same.flatMap((one) => one.changes).map((one) => [`${one.kind} ${one.name}`, one]));
    const details = linesOf(
      table(Array.from(changes.values(), interfaceLine)),
      tally.list("Called at", placesOf(same)),
      tally.roots("Holds back", same),
    );
    return indent([...tally.sentence(message), ...indent(details)]);
  });
}

/** The edits, and why roots are left alone. Roots with nothing to do are not named. */
export function upgradeDetails({ roots }: UpgradePlan, screen: Screen): string {
  const upgraded = roots.filter(({ status }) => status === "upgraded");
  const blocked = roots.filter(({ status }) => status === "blocked");
  const named = [...upgraded, ...blocked];
  const places = named.flatMap(({ edits, obstacles }) => [...edits, ...obstacles].flatMap(({ range }) => range ?? []));
  const tally = new Tally(screen, named, places);
  const [first, ...others] = obstacleLines(blocked, tally);
  return paragraphs(
    tally.note,
    section(screen.style.green("Edits:"), editLines(upgraded, tally), lockLines(upgraded, tally)),
    first && [screen.style.red("Left alone:"), ...first],
    ...others,
  );
}

/** How many roots stand where. `isWritten` says whether the changes have been made. */
export function upgradeCounts(
  { provider, version, roots, changes }: UpgradePlan,
  isWritten: boolean,
  { style }: Screen,
): string[] {
  const titles: Record<RootUpgrade["status"], string> = {
    upgraded: isWritten ? "Upgraded" : "To upgrade",
    blocked: "Left alone",
    unchanged: "Nothing to do",
    "already-newer": "Already newer",
    "not-needed": "Not needed",
  };
  const titleOf = ({ status, complete }: RootUpgrade): string =>
    complete || status === "blocked" ? titles[status] : UNSURE;
  const rows = [...Object.values(titles), UNSURE].map((title) => {
    const count = roots.filter((root) => titleOf(root) === title).length;
    const files = title === titles.upgraded ? `, by changing ${plural(changes.length, "file")}` : "";
    return [title, count, files] as const;
  });
  return [style.bold(printable(`${provider} ${version}`)), ...indent(rootCounts(rows))];
}
