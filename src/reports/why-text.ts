import type { Range } from "../diagnostics/source.js";
import type { ConstraintLine, Explanation } from "../requirements/explain.js";
import type { RootAnswer, WhyAnswer } from "../requirements/why.js";
import { displayPath } from "../util/paths.js";
import { someOf } from "../util/some-of.js";
import { plural } from "../util/wording.js";
import type { Constraints } from "../versions/constraints.js";
import { parseVersion, Version } from "../versions/version.js";
import { type Bound, VersionSet } from "../versions/version-set.js";
import { printable, type Style, table } from "./terminal.js";
import { type Bar, drawBars } from "./version-bars.js";

/** How to print. Bars are drawn only if `columns`, the width of a terminal, is given. */
export interface Screen {
  readonly style: Style;
  readonly columns: number | undefined;
}

const MOST_BARS = 40;
const PRERELEASE_NOTE = "only an exact constraint selects it";

function place({ source, start }: Range): string {
  return printable(`${displayPath(source.filename)}:${source.position(start).line}`);
}

function folder(directory: string): string {
  return printable(displayPath(directory));
}

function written({ text }: Constraints): string {
  return printable(text.trim()) || "any version";
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function callers({ modules: [first, ...others], kind }: ConstraintLine): string {
  const more = others.length > 0 ? ` and ${plural(others.length, "more call")}` : "";
  return `${printable(first || "root module")}${more}${kind === "implied" ? " (not declared)" : ""}`;
}

function bars(rows: readonly Bar[], version: string | undefined, { style, columns }: Screen): string[] {
  const dialect = rows[0]?.versions.constraints.dialect;
  if (columns === undefined || !dialect || rows.length > MOST_BARS) return [];
  const mark = version === undefined ? undefined : parseVersion(version, dialect);
  const drawn = drawBars(rows, mark instanceof Version ? mark : undefined, columns - 2, style);
  return drawn.length > 0 ? [...indent(drawn), ""] : [];
}

function explanationLines(
  explanation: Explanation,
  complete: boolean,
  version: string | undefined,
  screen: Screen,
): string[] {
  const { provider, lines, versions, allowed } = explanation;
  const { style } = screen;
  const distinct = new Map(
    lines
      .filter(({ constraints }) => !constraints.isEmpty)
      .toReversed()
      .map((line) => [line.constraints.text, line]),
  );
  const rows: Bar[] = lines
    .filter((line) => distinct.get(line.constraints.text) === line)
    .slice(0, MOST_BARS)
    .map(({ constraints, blocks, clashes }) => ({
      label: written(constraints),
      versions: new VersionSet(constraints),
      paint: blocks || clashes ? style.red : style.cyan,
    }));
  if (rows.length > 1)
    rows.push({ label: versions.isEmpty ? "together: none" : "together", versions, paint: style.green });

  const cite = (title: string, cited: readonly ConstraintLine[]): string[] =>
    cited.length > 0
      ? [title, ...indent(table(cited.map((line) => [written(line.constraints), place(line.range)])))]
      : [];
  const bound = (name: string, sign: string, value: Bound | undefined, setters: ConstraintLine[]): string[][] =>
    value && !versions.isEmpty
      ? [
          [
            name,
            `${sign}${value.inclusive ? "=" : ""} ${value.version}, set by ${someOf(setters, ({ range }) => place(range))}`,
          ],
        ]
      : [];
  const blockers = lines.filter(({ blocks }) => blocks);
  const doubt = complete ? "" : " by what could be read";
  const verdict = allowed
    ? [style.green(`${version} is allowed${doubt}.`)]
    : blockers.length > 0
      ? cite(style.red(`${version} is blocked by:`), blockers)
      : [style.red(`${version} is blocked: ${PRERELEASE_NOTE}.`)];
  return [
    style.bold(printable(provider?.toString() ?? "required_version")),
    "",
    ...(lines.length > 0
      ? [...indent(table(lines.map((line) => [written(line.constraints), place(line.range), callers(line)]))), ""]
      : []),
    ...bars(rows, version, screen),
    ...table([
      ["Allowed:", `${versions}${complete ? "" : " (incomplete)"}`],
      ...bound(
        "Floor:",
        ">",
        versions.floor,
        lines.filter(({ setsFloor }) => setsFloor),
      ),
      ...bound(
        "Ceiling:",
        "<",
        versions.ceiling,
        lines.filter(({ setsCeiling }) => setsCeiling),
      ),
    ]),
    ...cite(
      style.red("No version meets all of:"),
      lines.filter(({ clashes }) => clashes),
    ),
    ...(version === undefined ? [] : verdict),
    "",
  ];
}

function repositoryLines({ provider, version, roots, blockers }: WhyAnswer, screen: Screen): string[] {
  const { style } = screen;
  const users = roots.filter(({ explanations }) => explanations.length > 0);
  const providers = new Set(
    users.flatMap(({ explanations }) => explanations.map((one) => one.provider?.toString() ?? "required_version")),
  );
  const rowsOf = ({ directory, explanations, complete }: RootAnswer): string[][] =>
    explanations.map(({ provider: fqn, versions, lines, allowed }) => {
      const setter = (name: string, line: ConstraintLine | undefined): string =>
        line ? `${name} ${place(line.range)}` : "";
      const reason = allowed || lines.some(({ blocks }) => blocks) ? [] : [PRERELEASE_NOTE];
      const bounds = [
        setter(
          "floor",
          lines.find(({ setsFloor }) => setsFloor),
        ),
        setter(
          "ceiling",
          lines.find(({ setsCeiling }) => setsCeiling),
        ),
      ];
      return [
        folder(directory),
        ...(providers.size > 1 ? [printable(`${fqn}`)] : []),
        `${versions}${complete ? "" : " (incomplete)"}`,
        ...(version === undefined ? bounds : reason),
      ];
    });
  const section = (title: string, rows: string[][]): string[] =>
    rows.length > 0 ? [title, ...indent(table(rows)), ""] : [];
  const group = (title: string, paint: Style["red"], members: RootAnswer[]): string[] =>
    section(paint(`${title} (${plural(members.length, "root")}):`), members.flatMap(rowsOf));

  // Roots that are left with the same range share a bar.
  const ranges = new Map(
    users
      .flatMap(({ explanations }) => explanations)
      .filter(({ versions }) => !versions.isEmpty)
      .map((one) => [one.versions.toString(), one]),
  );
  const rows = Array.from(ranges, ([label, { versions, allowed }]) => ({
    label,
    versions,
    paint: allowed ? style.green : style.red,
  }));
  const others = roots.filter(({ explanations }) => explanations.length === 0);
  const unsure = others.filter(({ complete }) => !complete);
  const free = users.filter(({ allowed }) => allowed);
  return [
    style.bold(printable([...providers].join(", "))),
    "",
    ...bars(rows, version, screen),
    ...(version === undefined
      ? group("Allowed versions", style.green, free)
      : [
          ...group(
            `Can use ${version}`,
            style.green,
            free.filter(({ complete }) => complete),
          ),
          ...group(
            `Can use ${version}, as far as could be read`,
            style.yellow,
            free.filter(({ complete }) => !complete),
          ),
        ]),
    ...group(
      version === undefined ? "No version fits" : "Held back",
      style.red,
      users.filter(({ allowed }) => !allowed),
    ),
    ...section(
      style.red(version === undefined ? "Lines that clash:" : "Lines that hold them back:"),
      blockers.map(({ constraints, range, roots: held }) => [
        written(constraints),
        place(range),
        `${plural(held.length, "root")}: ${someOf(held, folder)}`,
      ]),
    ),
    ...(others.length > unsure.length
      ? [`${printable(provider ?? "")} is not needed by ${plural(others.length - unsure.length, "root")}.`, ""]
      : []),
    ...(unsure.length > 0
      ? [`It is not needed by what could be read of ${someOf(unsure, ({ directory }) => folder(directory))}.`, ""]
      : []),
  ];
}

/** Every line of one root or, for several, a row for each root and the lines that hold roots back. */
export function whyToText(answer: WhyAnswer, screen: Screen): string {
  const { roots, version } = answer;
  const [only] = roots;
  const lines =
    only && roots.length === 1
      ? only.explanations.flatMap((explanation) => explanationLines(explanation, only.complete, version, screen))
      : repositoryLines(answer, screen);
  return lines.join("\n");
}
