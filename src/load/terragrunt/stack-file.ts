import { dirname, isAbsolute, join, resolve } from "node:path";
import { maskSource } from "../../addresses/module-source.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Value } from "../../hcl/values/value.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import type { Evaluation } from "./evaluation.js";
import { unknownWarning } from "./explain.js";
import { rangeOf, readConfiguration } from "./read-configuration.js";
import { at, flagIn, textIn, withoutTypes } from "./settings.js";
import { isLocalPath } from "./source.js";
import { STACK_FILE, STACK_FOLDER, UNIT_FILES } from "./unit-folder.js";

/** A unit or a further stack that a stack generates. */
export interface Component {
  readonly isStack: boolean;
  /** Where Terragrunt would generate it. */
  readonly directory: string;
  /** The real folder that would be copied there. For a remote source that has been generated, `directory` itself. */
  readonly stored: string;
  readonly values: Value | undefined;
  /** What its block has that tftree does not know, which may add anything to it. */
  readonly unsupported: readonly Diagnostic[];
  readonly stack: Stack;
}

/** What a `terragrunt.stack.hcl` would generate. */
export interface Stack {
  readonly directory: string;
  readonly parent: Component | undefined;
  /** By their directories. */
  readonly components: ReadonlyMap<string, Component>;
  /** The folders between the stack's and its components'. */
  readonly folders: ReadonlySet<string>;
  readonly reads: ReadonlySet<string>;
  readonly readsUnknown: boolean;
  readonly lacksValues: boolean;
  /** Any of them means that components may be missing. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Whether a folder is that of a stack on the way down to this one. */
function isAbove(stored: string, { directory, parent }: Pick<Stack, "directory" | "parent">): boolean {
  return parent ? parent.stored === stored || isAbove(stored, parent.stack) : directory === stored;
}

export function readStack(evaluation: Evaluation, parent: Component | undefined): Stack {
  const { directory, diagnostics, reads } = evaluation;
  const path = join(directory, STACK_FILE);
  const components = new Map<string, Component>();
  const folders = new Set<string>();
  const stack = { directory, parent, components, folders, reads, diagnostics, readsUnknown: false, lacksValues: false };
  if (evaluation.kind(path) !== "file") return stack;
  const configuration = readConfiguration(evaluation, path);
  const sections = evaluation.reader.readableFile(evaluation.locate(path), true)?.top.sections ?? [];
  const unsupported = new Map(sections.map((section) => [`${section.type}.${section.label}`, section.unsupported]));
  for (const type of ["unit", "stack"]) {
    for (const [name, block] of configuration.blocks(type).entries) {
      const place = placeComponent(evaluation, block, type === "stack");
      if (!place) continue;
      const range = rangeOf(at(block, "path"));
      if (components.has(place.directory)) {
        evaluation.report("terragrunt-invalid", range, "Another unit or stack has the same path.");
      } else if (place.isStack && isAbove(place.stored, stack)) {
        evaluation.report("terragrunt-invalid", range, "This stack would hold itself, without end.");
      } else {
        const values = at(block, "values");
        components.set(place.directory, {
          ...place,
          values: values && withoutTypes(values),
          unsupported: unsupported.get(`${type}.${name}`) ?? [],
          stack,
        });
        for (let up = dirname(place.directory); up.length > directory.length; up = dirname(up)) folders.add(up);
      }
    }
  }
  stack.readsUnknown = evaluation.readsUnknown;
  stack.lacksValues = evaluation.lacksValues;
  return stack;
}

function placeComponent(
  evaluation: Evaluation,
  block: Value,
  isStack: boolean,
): Pick<Component, "directory" | "stored" | "isStack"> | undefined {
  const [source, path, isBeside] = [at(block, "source"), at(block, "path"), at(block, "no_dot_terragrunt_stack")];
  const [sourceText, pathText, beside] = [textIn(source), textIn(path), flagIn(isBeside, false)];
  const range = rangeOf(source) ?? rangeOf(path);
  if (!source || !path) {
    evaluation.report("missing-argument", range, 'This block needs "source" and "path".');
    return undefined;
  }
  if (sourceText === undefined || pathText === undefined || beside === undefined) {
    const unknown = sourceText === undefined ? source : pathText === undefined ? path : (isBeside ?? path);
    evaluation.diagnostics.push(unknownWarning("What this block generates is missing from this answer.", unknown));
    return undefined;
  }
  const top = beside ? evaluation.directory : join(evaluation.directory, STACK_FOLDER);
  const directory = resolve(top, pathText);
  if (isAbsolute(pathText) || !isWithin(directory, evaluation.directory) || directory === evaluation.directory) {
    evaluation.report("terragrunt-unsupported", rangeOf(path), "This path leads to no folder below the stack.");
    return undefined;
  }
  const { files } = evaluation.reader;
  const local = evaluation.locate(resolve(evaluation.directory, sourceText.replace(/^file:\/\//, "")));
  const real = files.realPath(local);
  if (typeof real === "string" && files.kind(real) === "directory") {
    const needed = isStack ? [STACK_FILE] : UNIT_FILES;
    const isValidated = flagIn(at(block, "no_validation"), false) === false && !beside;
    if (isValidated && !files.namesIn(real).some((name) => needed.includes(name)))
      evaluation.report("terragrunt-invalid", range, `${displayPath(real)} has no ${needed.at(-1)}.`);
    return { directory, stored: real, isStack };
  }
  if (isLocalPath(sourceText)) {
    evaluation.report("terragrunt-invalid", range, `There is no folder ${displayPath(local)}.`);
  } else if (files.kind(directory) === "directory") {
    return { directory, stored: directory, isStack };
  } else {
    const detail = `${quote(maskSource(sourceText))} is remote, so what it holds is missing from this answer. Run "terragrunt stack generate" first.`;
    evaluation.report("terragrunt-stack-not-generated", range, detail);
  }
  return undefined;
}
