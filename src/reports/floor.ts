import type { EngineFloor, LanguageFloor, OtherEngineFloor } from "../checks/language-floor.js";
import { formatRange, rangeToJson } from "../diagnostics/source.js";
import { ENGINES } from "../engines/engines.js";
import { plural } from "../util/wording.js";
import { diagnosticToJson } from "./diagnostics-json.js";
import { PLAIN, printable, type Style } from "./terminal.js";

const MAX_LISTED = 5;

function engineFloorToJson({ engine, release, needs }: EngineFloor): object {
  return {
    engine,
    release,
    needs: needs.map(({ feature, title, since, module, range }) => ({
      feature,
      title,
      since,
      module,
      range: rangeToJson(range),
    })),
  };
}

/** The floor as `why --core --json` gives it. */
export function floorToJson(floor: LanguageFloor): object {
  const { otherEngine: other } = floor;
  return {
    ...engineFloorToJson(floor),
    complete: floor.complete,
    other_engine: {
      ...engineFloorToJson(other),
      loads: other.loads ?? null,
      obstacles: other.obstacles.map(diagnosticToJson),
    },
  };
}

function listed(lines: readonly string[]): string[] {
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  return [...lines.slice(0, MAX_LISTED), ...more].map((line) => `  ${printable(line)}`);
}

/** The uses that set the floor. */
function reasonsFor({ release, needs }: EngineFloor): string[] {
  return listed(
    needs.filter(({ since }) => since === release).map(({ range, title }) => `${formatRange(range)} uses ${title}.`),
  );
}

function describeOwn(floor: LanguageFloor, style: Style): string[] {
  const release = style.bold(`${ENGINES[floor.engine].title} ${floor.release}`);
  const code = floor.complete ? "The code itself" : "The code that could be read";
  if (floor.needs.length === 0)
    return [`${code} needs nothing newer than ${release}, the oldest release that tftree knows.`];
  return [`${code} needs ${release} or later:`, ...reasonsFor(floor)];
}

function describeOther(other: OtherEngineFloor, style: Style): string[] {
  const { title } = ENGINES[other.engine];
  if (other.loads !== false) {
    const subject = other.loads ? "It" : "That code";
    return [
      `${subject} also loads under ${style.bold(`${title} ${other.release}`)} or later${other.needs.length > 0 ? ":" : "."}`,
      ...reasonsFor(other),
    ];
  }
  if (other.obstacles.length === 0) return [`Its errors keep it from loading under ${title} too.`];
  return [
    `It does not work under ${style.bold(title)}, with ${plural(other.obstacles.length, "obstacle")}:`,
    ...listed(other.obstacles.map(({ range, detail }) => (range ? `${formatRange(range)}: ${detail}` : detail))),
  ];
}

/** The floor in a few lines for people. */
export function formatFloor(floor: LanguageFloor, style: Style = PLAIN): string {
  return `${[...describeOwn(floor, style), ...describeOther(floor.otherEngine, style)].join("\n")}\n`;
}
