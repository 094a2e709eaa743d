import { rangeToJson } from "../diagnostics/source.js";
import { describeChange } from "../remote/upgrades/interface.js";
import type { ModuleSuggestion, SuggestedEdit } from "../remote/upgrades/module-moves.js";
import type { Suggestion } from "../remote/upgrades/suggest.js";
import { displayPath } from "../util/paths.js";
import { placeText } from "./screen.js";
import { printable, type Style } from "./terminal.js";

const MAX_SHOWN_REJECTIONS = 3;

export function editToJson(edit: SuggestedEdit): object {
  return { range: rangeToJson(edit.range), old: edit.old ?? null, new: edit.new };
}

export function moduleToJson({ edit: _, range, needed, ...module }: ModuleSuggestion): object {
  const changes = needed?.changes.map(({ kind, name, likelyName, range }) => ({
    kind,
    name,
    likely_name: likelyName ?? null,
    range: rangeToJson(range),
  }));
  return { ...module, range: rangeToJson(range), needed: needed ? { version: needed.version, changes } : null };
}

/** Each edit is listed once, in `edits`. */
export function suggestionToJson(suggestion: Suggestion): object {
  const { directory, provider, version, alreadyNewer, unblocks, selects, complete, modules, constraintEdits } =
    suggestion;
  return {
    root: displayPath(directory),
    provider,
    version,
    already_newer: alreadyNewer,
    unblocks,
    selects: selects ?? null,
    complete,
    edits: [...constraintEdits, ...modules.flatMap(({ edit }) => edit ?? [])].map(editToJson),
    modules: modules.map(moduleToJson),
  };
}

export function changeText({ old, new: text }: SuggestedEdit): string {
  return old === undefined ? `add version = ${text}` : `${old} -> ${text}`;
}

function editText(edit: SuggestedEdit): string {
  return `${placeText(edit.range)}: ${changeText(edit)}`;
}

function moduleLines(module: ModuleSuggestion, goal: string): string[] {
  const { address, source, current, outcome, version, edit, rejected, needed, note } = module;
  const name = `${address} (${current ? `${source.replace(/\?.*/, "")} ${current}` : source})`;
  if (needed)
    return [
      `${name}: ${needed.version} admits ${goal}, once the call is changed`,
      ...needed.changes.map((change) => `  ${describeChange(change)}`),
    ];
  const verdicts = {
    edit: `${version} is the oldest release that admits ${goal} and fits`,
    upgrade: `needs no edit: init -upgrade ${version ? `takes ${version}, with the newest modules below it` : "fetches it again"}`,
    "no-release": `no newer release admits ${goal} and fits the rest of the tree`,
    "not-registry": `has no releases to try: ${note}`,
  };
  const more = rejected.length - MAX_SHOWN_REJECTIONS;
  return [
    `${name}: ${verdicts[outcome]}`,
    ...(edit ? [`  ${editText(edit)}`] : []),
    ...rejected.slice(0, MAX_SHOWN_REJECTIONS).map((other) => `  not ${other.version}: ${other.reason}`),
    ...(more > 0 ? [`  and ${more} more; --json lists all`] : []),
  ];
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
  const lines = [
    ...(constraintEdits.length > 0 ? ["Your own constraints:"] : []),
    ...constraintEdits.map((edit) => `  ${editText(edit)}`),
    ...modules.flatMap((module) => moduleLines(module, goal)),
    conclusion(suggestion, goal),
  ];
  const heading = style.bold(printable(`To use ${provider.namespace}/${goal} in ${displayPath(directory)}`));
  return `\n${heading}\n${lines.map((line) => `  ${printable(line)}\n`).join("")}`;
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
