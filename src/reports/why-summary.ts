import type { Explanation } from "../requirements/explain.js";
import { addToGroup } from "../util/groups.js";
import { plural } from "../util/wording.js";
import type { Blocker, RootAnswer, WhyAnswer } from "../workspace/why.js";
import { indent, labelledList, MAX_NAMED_ROOTS, paragraphs, RootNames, type Screen, widthOf, wrap } from "./screen.js";
import { printable, type Style, table } from "./terminal.js";
import { type Bar, barLines } from "./version-bars.js";
import { constraintText, PRERELEASE_NOTE, subjectText, type Target, targetOf } from "./why-words.js";

/** Roots that stand alike to the question. */
interface Standing {
  readonly title: string;
  readonly paint: Style["red"];
  readonly roots: readonly RootAnswer[];
}

function standingsOf(roots: readonly RootAnswer[], target: Target, style: Style): Standing[] {
  const fitting = roots.filter(({ allowed, newerPin }) => allowed && !newerPin);
  const fits = target ? `Can use ${target}` : "Some version fits";
  return [
    {
      title: target ? "Held back" : "No version fits",
      paint: style.red,
      roots: roots.filter(({ heldBack }) => heldBack),
    },
    { title: fits, paint: style.green, roots: fitting.filter(({ complete }) => complete) },
    {
      title: `${fits}, as far as could be read`,
      paint: style.yellow,
      roots: fitting.filter(({ complete }) => !complete),
    },
    {
      title: "Already newer",
      paint: style.green,
      roots: roots.filter(({ allowed, heldBack, newerPin }) => !heldBack && (!allowed || newerPin)),
    },
  ].filter((standing) => standing.roots.length > 0);
}

function countLines(standings: readonly Standing[], others: readonly RootAnswer[]): string[] {
  const unsure = others.filter(({ complete }) => !complete).length;
  const counts = [
    ...standings.map(({ title, roots }) => ({ title, count: roots.length })),
    { title: "Not needed", count: others.length - unsure },
    { title: "Not needed, as far as could be read", count: unsure },
  ];
  return indent(
    table(counts.filter(({ count }) => count > 0).map(({ title, count }) => [title, plural(count, "root")])),
  );
}

function adviceLines({ provider, version, roots, diagnostics }: WhyAnswer, width: number): string[] {
  const held = provider && version ? roots.filter(({ heldBack }) => heldBack) : [];
  const libraries = held.filter(({ isLibrary }) => isLibrary).length;
  const command = printable(`tftree upgrade ${provider}@${version} -r --dry-run`);
  const sentences = [
    held.length > libraries && `To see the edits that free them: ${command}`,
    libraries > 0 &&
      `Those held back include ${plural(libraries, "library module")}, which upgrade changes only if named or called.`,
    diagnostics.some(({ code }) => code === "module-not-installed") && "To read the remote modules too, pass --fetch.",
  ];
  return sentences.flatMap((sentence) => (sentence ? wrap(sentence, width) : []));
}

function rangeText(explanation: Explanation, target: Target, namesProvider: boolean): string {
  const { versions, lines, allowed } = explanation;
  const note = target && !allowed && !lines.some(({ blocks }) => blocks) ? ` (${PRERELEASE_NOTE})` : "";
  return `${namesProvider ? `${subjectText(explanation)} ` : ""}${versions}${note}`;
}

/** The ranges that the roots are left with, the commonest first. */
function rangeLines(
  roots: readonly RootAnswer[],
  describe: (one: Explanation) => string,
  names: RootNames,
  width: number,
): string[] {
  const byRange = new Map<string, string[]>();
  for (const { directory, explanations } of roots) {
    for (const explanation of explanations) addToGroup(byRange, describe(explanation), directory);
  }
  return [...byRange]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([range, folders]) => labelledList(`${range}:`, names.of(folders), width, MAX_NAMED_ROOTS));
}

/** By constraint, with a row for each place that has it. */
function blockerLines(blockers: readonly Blocker[], names: RootNames): string[] {
  const byText = new Map<string, Blocker[]>();
  for (const blocker of blockers) {
    const inside = blocker.call ? ", inside the remote module that is called at" : "";
    addToGroup(byText, `${constraintText(blocker.constraints)}${inside}`, blocker);
  }
  const rowOf = ({ call, range, roots }: Blocker): string =>
    names.place(call ?? range) + (roots.length > 1 ? ` (${roots.length} roots)` : "");
  return [...byText].flatMap(([text, group]) => [text, ...indent(group.map(rowOf))]);
}

function barsOf(explanations: readonly Explanation[], style: Style): Bar[] {
  const byRange = new Map(
    explanations.filter(({ versions }) => !versions.isEmpty).map((one) => [`${one.versions}`, one]),
  );
  return Array.from(byRange, ([label, { versions, allowed, alreadyNewer }]) => ({
    label,
    versions,
    paint: allowed || alreadyNewer ? style.green : style.red,
  }));
}

/** For many roots: how many stand where, the roots grouped by their answer, and the lines that hold roots back. */
export function summaryText(answer: WhyAnswer, floorLines: readonly string[], screen: Screen): string {
  const { roots, blockers } = answer;
  const { style } = screen;
  const width = widthOf(screen);
  const target = targetOf(answer);
  const users = roots.filter(({ explanations }) => explanations.length > 0);
  const others = roots.filter(({ explanations }) => explanations.length === 0);
  const subjects = [...new Set(users.flatMap(({ explanations }) => explanations.map(subjectText)))];
  const standings = standingsOf(users, target, style);
  // Many roots with nothing to do are only counted.
  const listed = standings.filter(({ roots }) => !target || roots[0]?.heldBack || roots.length <= MAX_NAMED_ROOTS);
  const listedRoots = listed.flatMap((standing) => standing.roots);
  const names = new RootNames(
    listedRoots.map(({ directory }) => directory),
    blockers.map(({ call, range }) => call ?? range),
  );
  const describe = (explanation: Explanation): string => rangeText(explanation, target, subjects.length > 1);
  const blockersTitle = style.red(target ? "Lines that hold roots back:" : "Lines that clash:");
  return paragraphs(
    [...wrap(subjects.join(", "), width).map(style.bold), ...countLines(standings, others)],
    floorLines,
    [...adviceLines(answer, width), ...names.note],
    barLines(
      barsOf(
        listedRoots.flatMap(({ explanations }) => explanations),
        style,
      ),
      target?.first,
      screen,
    ),
    ...listed.map(({ title, paint, roots }) => [
      paint(`${title}:`),
      ...indent(rangeLines(roots, describe, names, width - 2)),
    ]),
    blockers.length > 0 ? [blockersTitle, ...indent(blockerLines(blockers, names))] : [],
  );
}
