import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { parseBody } from "../../hcl/parse-body.js";
import { type Reference, referencesIn, stepName } from "../../hcl/references.js";
import type { Body } from "../../hcl/syntax.js";
import { FileProblem } from "../../load/files.js";
import { assemble } from "../../load/read-root.js";
import type { Root } from "../../load/root.js";
import { repositoryAround } from "../../workspace/edits/readers.js";

function referencesInBody({ attributes, blocks }: Body): Reference[] {
  return [
    ...attributes.flatMap(({ expression }) => referencesIn(expression)),
    ...blocks.flatMap(({ body }) => referencesInBody(body)),
  ];
}

/** What one unit takes from another, as `dependency.NAME.outputs.OUTPUT` in any of its files. */
function outputsTakenBy(unit: Root, from: Root): [string, Range][] {
  const places = unit.after.filter(({ directory }) => directory === from.directory).map(({ range }) => range);
  if (places.length === 0) return [];
  const bodies = (assemble(unit).reads ?? [])
    .filter((path) => path.endsWith(".hcl"))
    .map((path) => unit.files.source(path))
    .flatMap((source) => (source instanceof FileProblem ? [] : parseBody(source, ignoreProblems)));
  const holdsPlace = ({ source, start, end }: Range): boolean =>
    places.some((place) => place.source.filename === source.filename && place.start >= start && place.end <= end);
  const names = bodies
    .flatMap(({ blocks }) => blocks.filter((block) => block.type === "dependency" && holdsPlace(block)))
    .map(({ labels }) => labels[0]);
  return bodies.flatMap(referencesInBody).flatMap((reference): [string, Range][] => {
    const [name, part, output] = reference.steps.map(stepName);
    return reference.root === "dependency" && names.includes(name) && part === "outputs" && output
      ? [[output, reference]]
      : [];
  });
}

/** The outputs of a Terragrunt unit that other units of the repository use, each with one such place. */
export function outputsUsedByUnits(root: Root): Map<string, Range> {
  const units = repositoryAround(root.loader, [root.directory]).roots();
  return new Map(units.flatMap((unit) => outputsTakenBy(unit, root)));
}
