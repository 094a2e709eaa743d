import type { ConstraintLine, Explanation } from "../requirements/explain.js";
import { someOf } from "../util/some-of.js";
import { plural } from "../util/wording.js";
import { type Bound, VersionSet } from "../versions/version-set.js";
import type { RootAnswer, WhyAnswer } from "../workspace/why.js";
import { formatFloor } from "./floor.js";
import { indent, paragraphs, placeText, type Screen } from "./screen.js";
import { printable, table } from "./terminal.js";
import { type Bar, barLines } from "./version-bars.js";
import { type Floors, floorSummary } from "./why-floors.js";
import { summaryText } from "./why-summary.js";
import { constraintText, PRERELEASE_NOTE, subjectText, type Target, targetOf } from "./why-words.js";

function callers({ modules: [first, ...others], kind }: ConstraintLine): string {
  const more = others.length > 0 ? ` and ${plural(others.length, "more call")}` : "";
  return `${printable(first || "root module")}${more}${kind === "implied" ? " (not declared)" : ""}`;
}

/** One for each different constraint, and one for all of them together. */
function barsOf({ lines, versions }: Explanation, { style }: Screen): Bar[] {
  const bars = new Map<string, Bar>();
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

function cite(title: string, lines: readonly ConstraintLine[]): string[] {
  return lines.length > 0 ? [title, ...indent(table(lines.flatMap(citedRows)))] : [];
}

function shownPlace({ editableCalls, range }: ConstraintLine): string {
  return placeText(editableCalls[0] ?? range);
}

function boundRows(
  name: string,
  sign: string,
  bound: Bound | undefined,
  setters: readonly ConstraintLine[],
): string[][] {
  if (!bound) return [];
  return [[name, `${sign}${bound.inclusive ? "=" : ""} ${bound.version}, set by ${someOf(setters, shownPlace)}`]];
}

function remainderLines({ lines, versions }: Explanation, complete: boolean): string[] {
  const floorSetters = lines.filter(({ setsFloor }) => setsFloor);
  const ceilingSetters = lines.filter(({ setsCeiling }) => setsCeiling);
  const bounds = [
    ...boundRows("Floor:", ">", versions.floor, floorSetters),
    ...boundRows("Ceiling:", "<", versions.ceiling, ceilingSetters),
  ];
  return table([["Allowed:", `${versions}${complete ? "" : " (incomplete)"}`], ...(versions.isEmpty ? [] : bounds)]);
}

function verdictLines(explanation: Explanation, root: RootAnswer, target: Target, { style }: Screen): string[] {
  const { lines, versions, allowed, alreadyNewer } = explanation;
  if (!target) return [];
  if (allowed && !explanation.provider && root.heldBack)
    return [style.red(`required_version allows ${target}, but the code does not.`)];
  if (allowed) return [style.green(`${target} is allowed${root.complete ? "" : " by what could be read"}.`)];
  if (alreadyNewer)
    return [style.green(`This root is already newer than ${target}: it needs at least ${versions.lowest}.`)];
  const blockers = lines.filter(({ blocks }) => blocks);
  if (blockers.length === 0) return [style.red(`${target} is blocked: ${PRERELEASE_NOTE}.`)];
  return cite(style.red(`${target} is blocked by:`), blockers);
}

function explanationText(explanation: Explanation, root: RootAnswer, target: Target, screen: Screen): string {
  const { lines } = explanation;
  const clashing = lines.filter(({ clashes }) => clashes);
  return paragraphs(
    [screen.style.bold(subjectText(explanation))],
    indent(table(lines.map((line) => [constraintText(line.constraints), shownPlace(line), callers(line)]))),
    barLines(barsOf(explanation, screen), target?.first, screen),
    [
      ...remainderLines(explanation, root.complete),
      ...cite(screen.style.red("No version meets all of:"), clashing),
      ...verdictLines(explanation, root, target, screen),
    ],
  );
}

/** Every line of one root or, for several, a summary and the lines that hold roots back. */
export function whyToText(answer: WhyAnswer, screen: Screen, floors: Floors = new Map()): string {
  const [only, ...others] = answer.roots;
  const target = targetOf(answer);
  if (!only || others.length > 0) return summaryText(answer, floorSummary(floors, screen), screen);
  const texts = only.explanations.map((one) => explanationText(one, only, target, screen));
  if (only.newerPin) texts.push(`This root is already newer: it is locked at ${only.newerPin}.\n`);
  const floor = floors.get(only.directory);
  return [...texts, ...(floor ? [formatFloor(floor, screen.style)] : [])].join("\n");
}
