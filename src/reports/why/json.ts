import { hasErrors } from "../../diagnostics/diagnostic.js";
import { rangeToJson } from "../../diagnostics/source.js";
import type { Explanation } from "../../requirements/explain.js";
import { displayPath } from "../../util/paths.js";
import type { Bound } from "../../versions/version-set.js";
import type { WhyAnswer } from "../../workspace/why.js";
import { reportToJson } from "../json/common.js";
import type { ExplanationJson, WhyJson } from "../json/types.js";
import { type Floors, floorToJson } from "./floor.js";

function boundToJson(bound: Bound | undefined): ExplanationJson["floor"] {
  return bound ? { version: bound.version.toString(), inclusive: bound.inclusive } : null;
}

function explanationToJson({ provider, lines, versions, allowed, alreadyNewer }: Explanation): ExplanationJson {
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

export function whyToJson(answer: WhyAnswer, floors: Floors): WhyJson {
  const { provider, version, allowed, heldBack, complete, diagnostics } = answer;
  const roots = answer.roots.map((root) => {
    const floor = floors.get(root.directory);
    return {
      root: displayPath(root.directory),
      allowed: root.allowed,
      held_back: root.heldBack,
      newer_pin: root.newerPin ?? null,
      complete: root.complete,
      requirements: root.explanations.map(explanationToJson),
      floor: floor && floorToJson(floor),
    };
  });
  const blockers = answer.blockers.map(({ constraints, range, call, roots: folders }) => ({
    constraints: constraints.text,
    range: rangeToJson(range),
    call: call ? rangeToJson(call) : null,
    roots: folders.map((folder) => displayPath(folder)),
  }));
  const valid = !hasErrors(diagnostics);
  return reportToJson(
    { provider, version, allowed, held_back: heldBack, valid, complete, roots, blockers },
    diagnostics,
  );
}
