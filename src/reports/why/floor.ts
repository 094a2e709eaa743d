// For `why --core`: the oldest release of the engine that a root's code needs, whatever `required_version` says.

import type { EngineFloor, LanguageFloor, OtherEngineFloor } from "../../checks/language-floor.js";
import { formatRange, rangeToJson } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { compareReleases } from "../../engines/releases.js";
import { groupBy } from "../../util/collections.js";
import { plural } from "../../util/wording.js";
import { VersionTarget } from "../../versions/target.js";
import { parseVersion, Version } from "../../versions/version.js";
import type { RootAnswer, WhyAnswer, WhyQuestion } from "../../workspace/why.js";
import { diagnosticToJson } from "../json/common.js";
import type { EngineFloorJson, FloorJson } from "../json/types.js";
import { firstLines, indent, linesOf, placeText, type Screen, section } from "../text/layout.js";
import { Tally } from "../text/tally.js";
import { PLAIN, printable, type Style } from "../text/terminal.js";

const MAX_LISTED = 5;

/** By the folder of each root. */
export type Floors = ReadonlyMap<string, LanguageFloor>;

function engineFloorToJson({ engine, release, needs }: EngineFloor): EngineFloorJson {
  const uses = needs.map(({ feature, title, since, module, range }) => ({
    feature,
    title,
    since,
    module,
    range: rangeToJson(range),
  }));
  return { engine, release, needs: uses };
}

/** The floor as `why --core --json` gives it. */
export function floorToJson(floor: LanguageFloor): FloorJson {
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
  return indent(firstLines(lines, MAX_LISTED).map(printable));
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

/** The version that was asked about, if any was. */
export function askedVersionOf({ provider, version }: WhyQuestion): VersionTarget | undefined {
  const target = version && VersionTarget.parse(version, provider === undefined ? "core" : "provider");
  return target instanceof VersionTarget ? target : undefined;
}

/** The answer about `required_version`, with each root held back whose code needs a newer release than was asked about. */
export function heldByFloors(answer: WhyAnswer, floors: Floors): WhyAnswer {
  const target = askedVersionOf(answer);
  const isHeld = ({ directory }: RootAnswer): boolean => {
    const floor = floors.get(directory);
    const needed = floor?.needs[0] && parseVersion(floor.release, "core");
    return target !== undefined && needed instanceof Version && target.isBefore(needed);
  };
  if (!answer.roots.some(isHeld)) return answer;
  const held = { allowed: false, heldBack: true };
  return { ...answer, ...held, roots: answer.roots.map((root) => (isHeld(root) ? { ...root, ...held } : root)) };
}

/** For many roots: how many need each release, with one line that sets it, and which work with one engine alone. */
export function floorSummary(floors: Floors, screen: Screen): string[] {
  if (floors.size === 0) return [];
  const all = Array.from(floors, ([directory, floor]) => ({ directory, ...floor }));
  const bound = all.filter(({ otherEngine }) => otherEngine.loads === false);
  const tally = new Tally(screen, bound);
  const newestFirst = all.toSorted((a, b) => compareReleases(b.release, a.release));
  const byRelease = groupBy(newestFirst, ({ engine, release }) => `${ENGINES[engine].title} ${release}`);
  const releases = Array.from(byRelease, ([release, group]) => {
    const [need] = group[0].needs;
    const reason = need ? tally.sentence(`${placeText(need.range)} uses ${printable(need.title)}.`) : [];
    return [`${release}: ${plural(group.length, "root")}`, ...indent(reason)];
  });
  const code = all.every(({ complete }) => complete) ? "The code itself" : "The code that could be read";
  const label = `${plural(bound.length, "root")} cannot run under the other engine ("tftree why --core DIR" says why)`;
  return linesOf(
    section(`${code} needs at least:`, ...releases),
    bound.length > 0 ? tally.roots(label, bound) : "Nothing was found that the other engine would refuse.",
    indent(tally.note),
  );
}
