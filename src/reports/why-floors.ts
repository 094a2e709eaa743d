import type { LanguageFloor } from "../checks/language-floor.js";
import { ENGINES } from "../engines/engines.js";
import { compareReleases } from "../engines/releases.js";
import { addToGroup } from "../util/groups.js";
import { plural } from "../util/wording.js";
import { parseVersion, Version } from "../versions/version.js";
import type { RootAnswer, WhyAnswer } from "../workspace/why.js";
import { indent, labelledList, MAX_NAMED_ROOTS, placeText, RootNames, type Screen, widthOf, wrap } from "./screen.js";
import { printable } from "./terminal.js";
import { targetOf } from "./why-words.js";

/** By the folder of each root. */
export type Floors = ReadonlyMap<string, LanguageFloor>;

/** Whether the code of a root needs a newer release than the one that was asked about. */
function outgrows(floor: LanguageFloor | undefined, version: string | undefined): boolean {
  const target = targetOf({ version });
  const needed = floor?.needs[0] && parseVersion(floor.release, "core");
  return target !== undefined && needed instanceof Version && target.isBefore(needed);
}

/** The answer about `required_version`, with each root held back whose code needs more than that says. */
export function heldByFloors(answer: WhyAnswer, floors: Floors): WhyAnswer {
  const isHeld = ({ directory }: RootAnswer): boolean => outgrows(floors.get(directory), answer.version);
  if (!answer.roots.some(isHeld)) return answer;
  const held = { allowed: false, heldBack: true };
  return { ...answer, ...held, roots: answer.roots.map((root) => (isHeld(root) ? { ...root, ...held } : root)) };
}

function releaseLines(floors: Floors, width: number): string[] {
  const byRelease = new Map<string, LanguageFloor[]>();
  for (const floor of [...floors.values()].sort((a, b) => compareReleases(b.release, a.release))) {
    addToGroup(byRelease, `${ENGINES[floor.engine].title} ${floor.release}`, floor);
  }
  return [...byRelease].flatMap(([release, group]) => {
    const need = group[0]?.needs[0];
    return [
      `${release}: ${plural(group.length, "root")}`,
      ...indent(need ? wrap(`${placeText(need.range)} uses ${printable(need.title)}.`, width - 2) : []),
    ];
  });
}

/** For many roots: how many need each release, with one line that sets it, and which work with one engine alone. */
export function floorSummary(floors: Floors, screen: Screen): string[] {
  if (floors.size === 0) return [];
  const width = widthOf(screen);
  const bound = [...floors].flatMap(([directory, { otherEngine }]) => (otherEngine.loads === false ? directory : []));
  const names = new RootNames(bound);
  const code = [...floors.values()].every(({ complete }) => complete)
    ? "The code itself"
    : "The code that could be read";
  const label = `${plural(bound.length, "root")} cannot run under the other engine ("tftree why --core DIR" says why):`;
  return [
    `${code} needs at least:`,
    ...indent(releaseLines(floors, width - 2)),
    ...(bound.length > 0
      ? [...labelledList(label, names.of(bound), width, MAX_NAMED_ROOTS), ...indent(names.note)]
      : ["Nothing was found that the other engine would refuse."]),
  ];
}
