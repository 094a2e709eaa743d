import type { Edit, ModuleSuggestion } from "../remote/upgrades/module-moves.js";
import type { Suggestion } from "../remote/upgrades/suggest.js";
import { displayPath } from "../util/paths.js";
import { rangeToJson } from "./diagnostics-json.js";
import { printable, type Style } from "./terminal.js";

const SHOWN_REJECTIONS = 3;

function editToJson(edit: Edit): object {
  return { range: rangeToJson(edit.range), old: edit.old ?? null, new: edit.new };
}

/** Each edit is listed once, in `edits`. */
export function suggestionToJson({
  directory,
  provider,
  version,
  modules,
  constraintEdits,
  ...rest
}: Suggestion): object {
  return {
    root: displayPath(directory),
    provider,
    version,
    unblocks: rest.unblocks,
    selects: rest.selects ?? null,
    complete: rest.complete,
    edits: [...constraintEdits, ...modules.flatMap(({ edit }) => edit ?? [])].map(editToJson),
    modules: modules.map(({ edit: _, ...module }) => module),
  };
}

function editToText({ range: { source, start }, old, new: text }: Edit): string {
  const place = `${displayPath(source.filename)}:${source.position(start).line}`;
  return `${place}: ${old === undefined ? `add version = ${text}` : `${old} -> ${text}`}`;
}

function moduleToLines(
  { address, source, current, outcome, version, edit, rejected }: ModuleSuggestion,
  goal: string,
): string[] {
  const verdicts = {
    edit: `${version} is the oldest release that admits ${goal} and fits`,
    upgrade: `needs no edit: init -upgrade ${version ? `takes ${version}, with the newest modules below it` : "fetches it again"}`,
    "no-release": `no newer release admits ${goal} and fits the rest of the tree`,
    "not-registry": "is not a registry module, so there are no releases to try",
  };
  const more = rejected.length - SHOWN_REJECTIONS;
  return [
    `${address} (${current ? `${source} ${current}` : source}): ${verdicts[outcome]}`,
    ...(edit ? [`  ${editToText(edit)}`] : []),
    ...rejected.slice(0, SHOWN_REJECTIONS).map((other) => `  not ${other.version}: ${other.reason}`),
    ...(more > 0 ? [`  and ${more} more; --json lists all`] : []),
  ];
}

function conclusion(
  { version, unblocks, selects, complete, modules, constraintEdits }: Suggestion,
  goal: string,
): string {
  if (!unblocks) return `No upgrade ${complete ? "" : "that could be looked at "}unblocks ${goal}.`;
  const lead = modules.length + constraintEdits.length > 0 ? "Then run" : "Nothing is in the way. Run";
  if (selects === undefined) return `${lead} init -upgrade.`;
  const advice =
    selects === version ? "" : ` For ${version} itself, give the provider version = "${version}" in the root.`;
  return `${lead} init -upgrade, which selects ${selects}.${advice}`;
}

export function suggestionToText(suggestion: Suggestion, style: Style): string {
  const { directory, provider, version, modules, constraintEdits } = suggestion;
  const goal = `${provider.type} ${version}`;
  const lines = [
    ...(constraintEdits.length > 0 ? ["Your own constraints:"] : []),
    ...constraintEdits.map((edit) => `  ${editToText(edit)}`),
    ...modules.flatMap((module) => moduleToLines(module, goal)),
    conclusion(suggestion, goal),
  ];
  const heading = style.bold(printable(`To use ${provider.namespace}/${goal} in ${displayPath(directory)}`));
  return `${heading}\n${lines.map((line) => `  ${printable(line)}\n`).join("")}`;
}
