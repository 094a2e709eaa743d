import { type Range, rangeToJson } from "../diagnostics/source.js";
import { moduleName } from "../remote/upgrades/calls.js";
import type { InterfaceChange } from "../remote/upgrades/interface.js";
import type { RootUpgrade, UpgradeObstacle, UpgradePlan } from "../remote/upgrades/types.js";
import { addToGroup } from "../util/groups.js";
import { displayPath } from "../util/paths.js";
import { plural } from "../util/wording.js";
import { formatFix } from "../workspace/edits/diff.js";
import { comparePlaces } from "../workspace/why.js";
import { diagnosticToJson } from "./diagnostics-json.js";
import { FORMAT_VERSION } from "./root-json.js";
import { indent, labelledList, MAX_NAMED_ROOTS, RootNames, type Screen, widthOf, wrap } from "./screen.js";
import { changeText, editToJson, moduleToJson } from "./suggestions.js";
import { printable, table } from "./terminal.js";

/** How many places of one edit or obstacle are listed. The diff and JSON have them all. */
const MAX_PLACES = 5;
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

/** One obstacle, and all that it stands in the way of. */
interface Blockage {
  readonly roots: Set<string>;
  readonly places: Range[];
  readonly changes: Map<string, InterfaceChange>;
}

function placeNames(places: readonly Range[], names: RootNames): string[] {
  return [...new Set(places.toSorted(comparePlaces).map((place) => names.place(place)))];
}

/** Each edit once, and equal ones together. */
function editLines(roots: readonly RootUpgrade[], names: RootNames, width: number): string[] {
  const byChange = new Map<string, Range[]>();
  for (const { edits, modules } of roots) {
    for (const edit of edits) {
      const module = modules.find(
        (one) => one.edit && one.edit.range.start === edit.range.start && one.edit.new === edit.new,
      );
      addToGroup(
        byChange,
        printable(module ? `${moduleName(module.source)} ${module.current} -> ${module.version}` : changeText(edit)),
        edit.range,
      );
    }
  }
  return [...byChange].flatMap(([text, places]) =>
    labelledList(`${text}:`, placeNames(places, names), width, MAX_PLACES),
  );
}

function lockLines(roots: readonly RootUpgrade[], names: RootNames, width: number): string[] {
  const byRelease = new Map<string, RootUpgrade[]>();
  for (const root of roots)
    if (root.lockedAfter !== root.lockedBefore) addToGroup(byRelease, `${root.lockedAfter}`, root);
  return [...byRelease].flatMap(([release, group]) => {
    const [before, ...others] = new Set(group.map(({ lockedBefore }) => lockedBefore));
    const label = before && others.length === 0 ? `Locked ${before} -> ${release}:` : `Locked at ${release}:`;
    return labelledList(label, names.of(group.map(({ directory }) => directory)), width, MAX_NAMED_ROOTS);
  });
}

function interfaceLines(changes: Iterable<InterfaceChange>): string[] {
  return table(
    Array.from(changes, ({ kind, name, likelyName }) => {
      const [subject, fate] = CHANGE_WORDS[kind];
      return [
        `${subject} ${printable(name)}`,
        likelyName === undefined ? fate : `is probably ${printable(likelyName)} now`,
      ];
    }),
  );
}

function blockagesOf(roots: readonly RootUpgrade[]): Map<string, Blockage> {
  const blockages = new Map<string, Blockage>();
  const add = ({ message, range }: UpgradeObstacle, { directory, modules }: RootUpgrade): void => {
    const blockage = blockages.get(message) ?? { roots: new Set(), places: [] as Range[], changes: new Map() };
    blockages.set(message, blockage);
    blockage.roots.add(directory);
    if (range) blockage.places.push(range);
    const changes = modules.find((module) => module.range === range)?.needed?.changes ?? [];
    for (const change of changes) blockage.changes.set(`${change.kind} ${change.name}`, change);
  };
  for (const root of roots) for (const obstacle of root.obstacles) add(obstacle, root);
  return blockages;
}

function blockageLines(
  message: string,
  { roots, places, changes }: Blockage,
  names: RootNames,
  width: number,
): string[] {
  return [
    ...wrap(printable(message), width),
    ...indent(interfaceLines(changes.values())),
    ...indent(places.length > 0 ? labelledList("Called at:", placeNames(places, names), width - 2, MAX_PLACES) : []),
    ...indent(labelledList(`Holds back:`, names.of(roots), width - 2, MAX_NAMED_ROOTS)),
  ];
}

/** The edits, and why roots are left alone, as paragraphs. Roots with nothing to do are not named. */
export function upgradeDetails({ roots }: UpgradePlan, screen: Screen): string[][] {
  const { style } = screen;
  const width = widthOf(screen) - 2;
  const upgraded = roots.filter(({ status }) => status === "upgraded");
  const blocked = roots.filter(({ status }) => status === "blocked");
  const named = [...upgraded, ...blocked];
  const places = named.flatMap(({ edits, obstacles }) => [...edits, ...obstacles].flatMap(({ range }) => range ?? []));
  const names = new RootNames(
    named.map(({ directory }) => directory),
    places,
  );
  const blockages = [...blockagesOf(blocked)].sort(([, a], [, b]) => b.roots.size - a.roots.size);
  return [
    names.note,
    upgraded.length > 0
      ? [style.green("Edits:"), ...indent([...editLines(upgraded, names, width), ...lockLines(upgraded, names, width)])]
      : [],
    ...blockages.map(([message, blockage], index) => [
      ...(index === 0 ? [style.red("Left alone:")] : []),
      ...indent(blockageLines(message, blockage, names, width)),
    ]),
  ];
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
  const rows = [...Object.values(titles), UNSURE].flatMap((title) => {
    const count = roots.filter((root) => titleOf(root) === title).length;
    const files = title === titles.upgraded ? `, by changing ${plural(changes.length, "file")}` : "";
    return count > 0 ? [[title, plural(count, "root") + files]] : [];
  });
  return [style.bold(printable(`${provider} ${version}`)), ...indent(table(rows))];
}

function rootUpgradeToJson(root: RootUpgrade): object {
  return {
    root: displayPath(root.directory),
    provider: root.provider ?? null,
    status: root.status,
    complete: root.complete,
    locked_before: root.lockedBefore ?? null,
    locked_after: root.lockedAfter ?? null,
    edits: root.edits.map(editToJson),
    modules: root.modules.map(moduleToJson),
    obstacles: root.obstacles.map(({ reason, message, range, path }) => ({
      reason,
      message,
      range: range ? rangeToJson(range) : null,
      file: path ? displayPath(path) : null,
    })),
  };
}

/** One object for all roots. */
export function upgradeToJson(
  { provider, version, roots, changes, diagnostics, complete }: UpgradePlan,
  written: boolean,
): object {
  return {
    format_version: FORMAT_VERSION,
    provider,
    version,
    written,
    complete,
    roots: roots.map(rootUpgradeToJson),
    changes: changes.map((change) => ({ file: displayPath(change.path), diff: formatFix(change) })),
    diagnostics: diagnostics.map(diagnosticToJson),
  };
}
