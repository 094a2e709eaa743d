import type { LanguageFloor } from "../checks/language-floor.js";
import { hasErrors } from "../diagnostics/diagnostic.js";
import type { Explanation } from "../requirements/explain.js";
import { displayPath } from "../util/paths.js";
import type { Bound } from "../versions/version-set.js";
import type { WhyAnswer } from "../workspace/why.js";
import { diagnosticToJson, rangeToJson } from "./diagnostics-json.js";
import { floorToJson } from "./floor.js";
import { FORMAT_VERSION } from "./root-json.js";
import type { Floors } from "./why-floors.js";

function boundToJson(bound: Bound | undefined): object | null {
  return bound ? { version: bound.version.toString(), inclusive: bound.inclusive } : null;
}

function explanationToJson({ provider, lines, versions, allowed, alreadyNewer }: Explanation): object {
  return {
    provider: provider?.toString(),
    allowed,
    already_newer: alreadyNewer,
    constraints: versions.constraints.toString(),
    satisfiable: !versions.isEmpty,
    remaining: versions.toString(),
    floor: boundToJson(versions.floor),
    ceiling: boundToJson(versions.ceiling),
    lines: lines.map((line) => ({
      constraints: line.constraints.text,
      kind: line.kind,
      range: rangeToJson(line.range),
      modules: line.modules,
      chain: line.chain.map(rangeToJson),
      editable_calls: line.editableCalls.map(rangeToJson),
      sets_floor: line.setsFloor,
      sets_ceiling: line.setsCeiling,
      clashes: line.clashes,
      blocks: line.blocks,
    })),
  };
}

function optionalFloor(floor: LanguageFloor | undefined): object | undefined {
  return floor && floorToJson(floor);
}

export function whyToJson(answer: WhyAnswer, floors: Floors = new Map()): object {
  const { provider, version, roots, blockers, allowed, heldBack, complete, diagnostics } = answer;
  return {
    format_version: FORMAT_VERSION,
    provider,
    version,
    allowed,
    held_back: heldBack,
    valid: !hasErrors(diagnostics),
    complete,
    roots: roots.map((root) => ({
      root: displayPath(root.directory),
      allowed: root.allowed,
      held_back: root.heldBack,
      newer_pin: root.newerPin ?? null,
      complete: root.complete,
      requirements: root.explanations.map(explanationToJson),
      floor: optionalFloor(floors.get(root.directory)),
    })),
    blockers: blockers.map(({ constraints, range, call, roots: folders }) => ({
      constraints: constraints.text,
      range: rangeToJson(range),
      call: call ? rangeToJson(call) : null,
      roots: folders.map((folder) => displayPath(folder)),
    })),
    diagnostics: diagnostics.map(diagnosticToJson),
  };
}
