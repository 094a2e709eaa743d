// Reads a Terragrunt unit as a Root, without running Terragrunt. A run that meets no unit loads none of this folder.
//
// 1. config-file.ts parses a file once for all units. read-configuration.ts opens it for one unit, with its includes, as
//    the layers of a Configuration. A Setting is a part of that, with its place. FileScope evaluates each on first use.
// 2. A Unit evaluates its outline at once: the source, the engine and the dependencies. discovery.ts tells from
//    outlines which folders are roots, and stacks.ts expands stacks in memory so that their units can be read too.
// 3. To load a root, assemble.ts evaluates the rest, and lays the unit's own and generated files over its source.
//
// What is not known, such as a dependency's outputs, is an unknown value. It makes an answer incomplete only where that
// needs it. workspace/guesses/terragrunt.ts works out which files such values may name, and
// checks/rules/terragrunt.ts holds a unit against its module, its dependencies and its release.
import { isConfigurationFile } from "../../config/file-names.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { textOf } from "../../diagnostics/source.js";
import { fingerprints } from "../../hcl/values/derivation.js";
import { childPath, displayPath } from "../../util/paths.js";
import { chooseEngine, chooseRelease } from "../engine/engine-choice.js";
import { LOCK_FILE_NAME, STACK_FILE } from "../files/folder-kinds.js";
import type { Loader } from "../loader.js";
import type { RemoteRequest } from "../modules/remote-modules.js";
import type { Root } from "../root.js";
import type { WorkingFolder } from "../working-folder.js";
import { assembleUnit, isComplete } from "./assemble.js";
import { readerOf } from "./reader.js";
import { Unit } from "./unit.js";

/** The Root of a folder as Terragrunt sees it, given the one that it would be without Terragrunt. */
export function unitRoot(folder: Root): Root {
  const reader = readerOf(folder.loader);
  const unit = Unit.at(reader, folder.directory);
  if (!unit) {
    const names = reader.files.namesIn(reader.stacks.locate(folder.directory));
    return names.includes(STACK_FILE) && !names.some(isConfigurationFile) ? stackRoot(folder) : folder;
  }
  const choice = engineOf(folder, unit);
  return {
    ...folder,
    kind: "unit",
    ...choice,
    ...chooseRelease(folder.files, folder.directory, folder.project, folder.loader.options, choice.engine),
    lockFilePath: lockFileOf(unit),
    after: [...folder.after, ...unit.dependencies.after],
    afterGaps: unit.dependencies.gaps,
    diagnostics: [...folder.diagnostics, ...unit.diagnostics],
    complete: folder.complete && isComplete(unit.diagnostics),
    assemble(find) {
      const assemble = (): WorkingFolder => assembleUnit(unit.whole(), choice.engine, find);
      // Only a remote source depends on `find`.
      const isLocal = !unit.source || unit.localSource !== undefined;
      return isLocal
        ? folder.files.remember(`terragrunt-folder:${choice.engine}:${folder.directory}`, assemble)
        : assemble();
    },
  };
}

/** The unit of a root, evaluated in full. */
export function unitOf({ loader, directory }: Root): Unit | undefined {
  return Unit.at(readerOf(loader), directory)?.whole();
}

/** The packages that a stack's remote units and stacks come from, as far as the stacks that it nests are at hand. */
export function packagesOfStack(loader: Loader, directory: string): RemoteRequest[] {
  return readerOf(loader)
    .stacks.treeOf(directory)
    .flatMap(({ requests }) => requests);
}

/**
 * Whether the stacks give a unit the same on both sides of a change: its folder in the catalog, its values and its
 * autoinclude. An unknown value is the same if it is computed in the same way.
 */
export function getsSameFromStacks(now: Root, before: Root): boolean {
  const fingerprintOf = fingerprints(({ address }) => address);
  const givenTo = (root: Root): string | undefined => {
    const unit = Unit.at(readerOf(root.loader), root.directory);
    if (!unit?.stacks.length || unit.stacks.some(({ diagnostics }) => diagnostics.length > 0)) return undefined;
    const { layers, own } = unit.assuming({ ignoresDefaults: true });
    const values = own?.evaluation.valuesIn(root.directory);
    const autoincludes = layers.flatMap(({ top: { file, value } }) =>
      "place" in file && file.place.outer ? [textOf(file.config.top.body), fingerprintOf(value)] : [],
    );
    return [unit.stored, values && fingerprintOf(values), ...autoincludes].join("\0");
  };
  const given = givenTo(now);
  return given !== undefined && given === givenTo(before);
}

/** Terragrunt lays the unit's lock file over its module's, so without one of its own it runs with that. */
function lockFileOf({ stored, localSource, evaluation: { reader } }: Unit): string {
  const { files } = reader;
  const hasLock = (folder: string): boolean => files.listOrEmpty(folder).some(({ name }) => name === LOCK_FILE_NAME);
  const source = localSource === undefined || hasLock(stored) ? stored : files.physicalPath(localSource);
  return childPath(hasLock(source) ? source : stored, LOCK_FILE_NAME);
}

function engineOf(folder: Root, unit: Unit): Pick<Root, "engine" | "engineEvidence"> {
  const { files, project, loader, engine, engineEvidence } = folder;
  if (engineEvidence.kind === "option" || engineEvidence.kind === "project-file") return { engine, engineEvidence };
  const named = unit.engine;
  if (named) return { engine: named.engine, engineEvidence: { kind: "terragrunt", file: named.file } };
  // A stack's unit has its lock file in the catalog, and `.tofu` files lie in the source.
  const others = engineEvidence.kind === "default" ? [unit.stored, unit.localSource ?? unit.stored] : [];
  const choices = others
    .filter((other) => other !== folder.directory)
    .map((other) =>
      files.remember(`terragrunt-engine:${project.directory}:${other}`, () =>
        chooseEngine(files, other, project, loader.options),
      ),
    );
  return choices.find((choice) => choice.engineEvidence.kind !== "default") ?? { engine, engineEvidence };
}

/** A stack is not deployed itself, so an answer about its folder alone would be empty and wrong. */
function stackRoot(folder: Root): Root {
  const { directory } = folder;
  const detail = `${displayPath(directory)} is a Terragrunt stack. Pass -r to take its units, or name one of them.`;
  const diagnostics = [diagnostic("no-configuration", undefined, detail)];
  const assemble: Root["assemble"] = (find) => {
    // To fetch what this root asks for is to fetch the stack's remote units.
    for (const request of packagesOfStack(folder.loader, directory)) find(request);
    return { directory, diagnostics, complete: false };
  };
  return { ...folder, assemble };
}
