// On a terminal, `why` draws ranges of versions as bars over one axis.

import { compareVersions, type Version } from "../../versions/version.js";
import type { Bound, VersionSet } from "../../versions/version-set.js";
import { endOf, indent, type Screen } from "../text/layout.js";
import { displayWidth } from "../text/terminal.js";

/** One row of the drawing. Its label must be printable. */
export interface VersionBar {
  readonly label: string;
  readonly versions: VersionSet;
  readonly paint: (text: string) => string;
}

const MAX_BARS = 40;
const MAX_LABEL_WIDTH = 28;
const MAX_STEP_WIDTH = 14;
/** The room before the oldest version and after the newest, for ranges that have no end. */
const MARGIN = 3;

/**
 * The versions that the ranges name are evenly spaced, and `mark` is one to draw a line through. There is no drawing if
 * the output is no terminal, or too narrow to keep the versions apart.
 */
export function barLines(bars: readonly VersionBar[], mark: Version | undefined, { style, columns }: Screen): string[] {
  if (columns === undefined || bars.length === 0 || bars.length > MAX_BARS) return [];
  const width = columns - 2;
  const points = [
    mark,
    ...bars.flatMap(({ versions }) => [versions.floor?.version, versions.ceiling?.version, ...versions.excluded]),
  ]
    .filter((version) => version !== undefined)
    .sort(compareVersions)
    .filter((version, index, sorted) => index === 0 || compareVersions(sorted[index - 1] as Version, version) !== 0);
  const labels = bars.map(({ label }) => endOf(label, MAX_LABEL_WIDTH));
  const labelWidth = labels.reduce((widest, label) => Math.max(widest, displayWidth(label)), 0) + 2;
  const tail = Math.max(MARGIN + 1, `${points.at(-1) ?? ""}`.length);
  const step = Math.min(
    MAX_STEP_WIDTH,
    Math.floor((width - labelWidth - MARGIN - tail) / Math.max(points.length - 1, 1)),
  );
  if (points.length === 0 || step < 2) return [];
  const cellOf = (version: Version): number =>
    MARGIN + step * points.findIndex((point) => compareVersions(point, version) === 0);
  const last = 2 * MARGIN + step * (points.length - 1);

  const axis: string[] = [];
  for (const point of points) {
    const cell = cellOf(point);
    const free = axis.findIndex((line) => line.length < cell);
    const row = free < 0 ? axis.length : free;
    axis[row] = (axis[row] ?? "").padEnd(cell) + point;
  }
  const rows = bars.map(({ versions, paint }, index) => {
    const cells = Array.from({ length: last + 1 }, (_, cell): string =>
      (cell - MARGIN) % step === 0 && cell >= MARGIN && cell <= last - MARGIN ? style.dim("·") : " ",
    );
    if (mark) cells[cellOf(mark)] = style.yellow("│");
    const end = (bound: Bound | undefined, openCell: number, arrow: string): [number, string] =>
      bound ? [cellOf(bound.version), bound.inclusive ? "●" : "○"] : [openCell, arrow];
    if (!versions.isEmpty) {
      const [[from, left], [to, right]] = [end(versions.floor, 0, "<"), end(versions.ceiling, last, ">")];
      cells.fill(paint("━"), from, to);
      if (mark && cellOf(mark) > from && cellOf(mark) < to) cells[cellOf(mark)] = paint("┿");
      [cells[from], cells[to]] = [paint(left), paint(right)];
      for (const hole of versions.excluded) cells[cellOf(hole)] = paint("○");
    }
    const label = labels[index] as string;
    return (label + " ".repeat(labelWidth - displayWidth(label)) + cells.join("")).trimEnd();
  });
  return indent([...axis.map((line) => " ".repeat(labelWidth) + style.dim(line)), ...rows]);
}
