// The answer of `why` for people: every line of one root, or a summary of many.

import type { ConstraintLine, Explanation } from "../../requirements/explain.js";
import { groupBy } from "../../util/collections.js";
import { plural, someOf } from "../../util/wording.js";
import type { Constraints } from "../../versions/constraints.js";
import type { VersionTarget } from "../../versions/target.js";
import { type Bound, VersionSet } from "../../versions/version-set.js";
import type { Blocker, RootAnswer, WhyAnswer } from "../../workspace/why.js";
import { lacksModules } from "../findings/diagnostics.js";
import { indent, linesOf, paragraphs, placeText, type Screen, section, table } from "../text/layout.js";
import { MAX_NAMED_ROOTS, rootCounts, Tally } from "../text/tally.js";
import { printable, type Style } from "../text/terminal.js";
import { barLines, type VersionBar } from "./bars.js";
import { askedVersionOf, type Floors, floorSummary, formatFloor } from "./floor.js";

/** What was asked about, if any version was. */
type AskedVersion = VersionTarget | undefined;

const PRERELEASE_NOTE = "only an exact constraint selects it";

function subjectText({ provider }: Explanation): string {
  return printable(provider?.toString() ?? "required_version");
}

function constraintText({ text }: Constraints): string {
  return printable(text.trim()) || "any version";
}

function callers({ modules: [first, ...others], kind }: ConstraintLine): string {
  const more = others.length > 0 ? ` and ${plural(others.length, "more call")}` : "";
  return `${printable(first || "root module")}${more}${kind === "implied" ? " (not declared)" : ""}`;
}

/** One for each different constraint, and one for all of them together. */
function barsOf({ lines, versions }: Explanation, { style }: Screen): VersionBar[] {
  const bars = new Map<string, VersionBar>();
  for (const { constraints, blocks, clashes } of lines) {
    if (constraints.isEmpty || bars.has(constraints.text)) continue;
    const paint = blocks || clashes ? style.red : style.cyan;
    bars.set(constraints.text, { label: constraintText(constraints), versions: new VersionSet(constraints), paint });
  }
  const together = { label: versions.isEmpty ? "together: none" : "together", versions, paint: style.green };
  return bars.size > 1 ? [...bars.values(), together] : [...bars.values()];
}

/** A line in a remote module is cited at each call that the user can edit. */
function citedRows({ constraints, range, editableCalls, modules }: ConstraintLine): string[][] {
  const text = constraintText(constraints);
  if (editableCalls.length === 0) return [[text, placeText(range)]];
  const inside = editableCalls.length === 1 && modules[0] ? printable(modules[0]) : "the remote module";
  return editableCalls.map((call) => [text, placeText(call), `inside ${inside}`]);
}

function shownPlace({ editableCalls, range }: ConstraintLine): string {
  return placeText(editableCalls[0] ?? range);
}

function verdictLines(explanation: Explanation, root: RootAnswer, target: AskedVersion, { style }: Screen): string[] {
  const { lines, versions, allowed, alreadyNewer } = explanation;
  if (!target) return [];
  if (allowed && !explanation.provider && root.heldBack)
    return [style.red(`required_version allows ${target}, but the code does not.`)];
  if (allowed) return [style.green(`${target} is allowed${root.complete ? "" : " by what could be read"}.`)];
  if (alreadyNewer)
    return [style.green(`This root is already newer than ${target}: it needs at least ${versions.lowest}.`)];
  const blockers = lines.filter(({ blocks }) => blocks);
  if (blockers.length === 0) return [style.red(`${target} is blocked: ${PRERELEASE_NOTE}.`)];
  return section(style.red(`${target} is blocked by:`), table(blockers.flatMap(citedRows)));
}

function explanationText(explanation: Explanation, root: RootAnswer, target: AskedVersion, screen: Screen): string {
  const { lines } = explanation;
  const clashing = lines.filter(({ clashes }) => clashes);
  return paragraphs(
    [screen.style.bold(subjectText(explanation))],
    indent(table(lines.map((line) => [constraintText(line.constraints), shownPlace(line), callers(line)]))),
    barLines(barsOf(explanation, screen), target?.first, screen),
    [
      ...remainderLines(explanation, root.complete),
      ...section(screen.style.red("No version meets all of:"), table(clashing.flatMap(citedRows))),
      ...verdictLines(explanation, root, target, screen),
    ],
  );
}

function remainderLines({ lines, versions }: Explanation, complete: boolean): string[] {
  const boundRow = (
    name: string,
    sign: string,
    bound: Bound | undefined,
    sets: "setsFloor" | "setsCeiling",
  ): string[][] => {
    if (!bound || versions.isEmpty) return [];
    const setters = lines.filter((line) => line[sets]);
    return [[name, `${sign}${bound.inclusive ? "=" : ""} ${bound.version}, set by ${someOf(setters, shownPlace)}`]];
  };
  return table([
    ["Allowed:", `${versions}${complete ? "" : " (incomplete)"}`],
    ...boundRow("Floor:", ">", versions.floor, "setsFloor"),
    ...boundRow("Ceiling:", "<", versions.ceiling, "setsCeiling"),
  ]);
}

/** The roots by how they stand to the question. */
function standingsOf(
  roots: readonly RootAnswer[],
  target: AskedVersion,
  style: Style,
): [string, Style["red"], RootAnswer[]][] {
  const fitting = roots.filter(({ allowed, newerPin }) => allowed && !newerPin);
  const fits = target ? `Can use ${target}` : "Some version fits";
  return [
    [target ? "Held back" : "No version fits", style.red, roots.filter(({ heldBack }) => heldBack)],
    [fits, style.green, fitting.filter(({ complete }) => complete)],
    [`${fits}, as far as could be read`, style.yellow, fitting.filter(({ complete }) => !complete)],
    ["Already newer", style.green, roots.filter((root) => !root.heldBack && (!root.allowed || root.newerPin))],
  ];
}

function adviceSentences(answer: WhyAnswer): string[] {
  const { provider, version, roots } = answer;
  const held = provider && version ? roots.filter(({ heldBack }) => heldBack) : [];
  const libraries = held.filter(({ isLibrary }) => isLibrary).length;
  const command = printable(`tftree upgrade ${provider}@${version} -r --dry-run`);
  return linesOf(
    held.length > libraries && `To see the edits that free them: ${command}`,
    libraries > 0 &&
      `Those held back include ${plural(libraries, "library module")}, which upgrade changes only if named or called.`,
    lacksModules(answer) && "To read the remote modules too, pass --fetch.",
  );
}

function rangeText(explanation: Explanation, target: AskedVersion, namesProvider: boolean): string {
  const { versions, lines, allowed } = explanation;
  const note = target && !allowed && !lines.some(({ blocks }) => blocks) ? ` (${PRERELEASE_NOTE})` : "";
  return `${namesProvider ? `${subjectText(explanation)} ` : ""}${versions}${note}`;
}

/** By constraint, with a row for each place that has it. */
function blockerLines(blockers: readonly Blocker[], tally: Tally): string[] {
  const titleOf = ({ constraints, call }: Blocker): string =>
    constraintText(constraints) + (call ? ", inside the remote module that is called at" : "");
  const rowOf = ({ call, range, roots }: Blocker): string =>
    tally.shorten(placeText(call ?? range)) + (roots.length > 1 ? ` (${roots.length} roots)` : "");
  return [...groupBy(blockers, titleOf)].flatMap(([title, group]) => section(title, group.map(rowOf)));
}

/** One for each different range that some root is left with. */
function rangeBars(roots: readonly RootAnswer[], style: Style): VersionBar[] {
  const explanations = roots.flatMap((root) => root.explanations).filter(({ versions }) => !versions.isEmpty);
  const byRange = new Map(explanations.map((one) => [`${one.versions}`, one]));
  return Array.from(byRange, ([label, { versions, allowed, alreadyNewer }]) => ({
    label,
    versions,
    paint: allowed || alreadyNewer ? style.green : style.red,
  }));
}

/** How many roots stand where, the roots grouped by their answer, and the lines that hold roots back. */
function summaryText(answer: WhyAnswer, floors: Floors, screen: Screen): string {
  const { roots, blockers } = answer;
  const { style } = screen;
  const target = askedVersionOf(answer);
  const users = roots.filter(({ explanations }) => explanations.length > 0);
  const unsure = roots.filter(({ explanations, complete }) => explanations.length === 0 && !complete).length;
  const subjects = [...new Set(users.flatMap(({ explanations }) => explanations.map(subjectText)))];
  const standings = standingsOf(users, target, style);
  const counts = rootCounts([
    ...standings.map(([title, , group]) => [title, group.length] as const),
    ["Not needed", roots.length - users.length - unsure],
    ["Not needed, as far as could be read", unsure],
  ]);
  // Many roots with nothing to do are only counted.
  const listed = standings.filter(([, , group]) => !target || group[0]?.heldBack || group.length <= MAX_NAMED_ROOTS);
  const listedRoots = listed.flatMap(([, , group]) => group);
  const tally = new Tally(
    screen,
    listedRoots,
    blockers.map(({ call, range }) => call ?? range),
  );
  const rangesOf = ({ directory, explanations }: RootAnswer): { directory: string; text: string }[] =>
    explanations.map((one) => ({ directory, text: rangeText(one, target, subjects.length > 1) }));
  return paragraphs(
    [...tally.sentence(subjects.join(", ")).map(style.bold), ...indent(counts)],
    floorSummary(floors, screen),
    [...adviceSentences(answer).flatMap((text) => tally.sentence(text)), ...tally.note],
    barLines(rangeBars(listedRoots, style), target?.first, screen),
    ...listed.map(([title, paint, group]) =>
      section(
        paint(`${title}:`),
        tally.groups(group.flatMap(rangesOf), ({ text }) => text),
      ),
    ),
    section(style.red(target ? "Lines that hold roots back:" : "Lines that clash:"), blockerLines(blockers, tally)),
  );
}

export function whyToText(answer: WhyAnswer, screen: Screen, floors: Floors = new Map()): string {
  const [only, ...others] = answer.roots;
  const target = askedVersionOf(answer);
  if (!only || others.length > 0) return summaryText(answer, floors, screen);
  const texts = only.explanations.map((one) => explanationText(one, only, target, screen));
  if (only.newerPin) texts.push(`This root is already newer: it is locked at ${only.newerPin}.\n`);
  const floor = floors.get(only.directory);
  return [...texts, ...(floor ? [formatFloor(floor, screen.style)] : [])].join("\n");
}
