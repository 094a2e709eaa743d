import { basename, resolve } from "node:path";
import { type Diagnostic, type Report, reportTo } from "../../diagnostics/diagnostic.js";
import type { Scope } from "../../hcl/evaluation/evaluate.js";
import { referencesIn } from "../../hcl/references.js";
import type { Schema } from "../../hcl/schema.js";
import type { Attribute } from "../../hcl/syntax.js";
import { fromPlain } from "../../hcl/values/plain.js";
import { compareText } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import type { Root, VariableFile } from "../root.js";
import { Globs } from "./globs.js";
import { type Project, rootsBlocksFor } from "./project.js";
import { SettingReader } from "./setting-reader.js";

export const ROOTS_SCHEMA: Schema = {
  attributes: ["deployments", "workspaces", "var_files", "reads", "ignores", "after"],
};

type RootSettings = Pick<Root, "declared" | "variableFiles" | "workspaces" | "reads" | "ignores" | "after">;

function scopeOf(name: string, path: string, deployment: string | undefined): Scope {
  const root = fromPlain({ name, path });
  const named = deployment === undefined ? undefined : fromPlain(deployment);
  return { variable: (variable) => (variable === "root" ? root : variable === "deployment" ? named : undefined) };
}

function namesDeployments({ name }: Attribute): boolean {
  return name === "deployments" || name === "workspaces";
}

/** Reports the mistakes in an argument of a `roots` block once, whichever roots it fits. True if it has none. */
export function checkRootSettings(attribute: Attribute, report: Report): boolean {
  let isValid = true;
  const note: Report = (...problem) => {
    isValid = false;
    report(...problem);
  };
  const isNames = namesDeployments(attribute);
  const read = new SettingReader(note, scopeOf("name", "path", undefined));
  // An expression such as `{ prod = "a" }[deployment]` can be judged only with the real names.
  if (!isNames && usesDeployment(attribute)) return true;
  if (!isNames) read.paths(attribute);
  else
    for (const { text, range } of read.texts(attribute)) if (text === "") read.refuse(range, "A name cannot be empty.");
  return isValid;
}

function usesDeployment({ expression }: Attribute): boolean {
  return referencesIn(expression).some(({ root }) => root === "deployment");
}

/** What the `roots` blocks that fit a folder say of it. Their lists are joined, in the file's order. */
export function rootSettings(project: Project, directory: string, diagnostics: Diagnostic[]): RootSettings {
  const attributes = rootsBlocksFor(project, directory).flatMap((block) => block.attributes);
  const named = (name: string): Attribute[] => attributes.filter((attribute) => attribute.name === name);
  const reader = (deployment?: string): SettingReader =>
    new SettingReader(
      reportTo(diagnostics),
      scopeOf(basename(directory), displayPath(directory, project.directory), deployment),
    );
  const texts = (name: string): string[] => [
    ...new Set(
      named(name).flatMap((attribute) =>
        reader()
          .texts(attribute)
          .map(({ text }) => text),
      ),
    ),
  ];
  const workspaces = texts("workspaces");
  const names = [...new Set([...texts("deployments"), ...workspaces])].sort(compareText);
  for (const attribute of names.length === 0 ? attributes.filter(usesDeployment) : []) {
    const detail = `This uses "deployment", but ${displayPath(directory)} has none. Set "deployments" or "workspaces" for it.`;
    reader().refuse(attribute.expression, detail);
  }

  const pathsFor = (some: readonly (string | undefined)[], attribute: Attribute): VariableFile[] =>
    (usesDeployment(attribute) ? some.filter((name) => name !== undefined) : [undefined])
      .flatMap((name) => reader(name).paths(attribute))
      .map(({ text, range }) => ({ file: text, range }));
  const absolute = ({ file, range }: VariableFile): VariableFile => ({ file: resolve(project.directory, file), range });
  const globs = (name: string, some: readonly (string | undefined)[] = names): Globs[] =>
    named(name).map(
      (attribute) =>
        new Globs(
          project.directory,
          pathsFor(some, attribute).map(({ file }) => file),
        ),
    );
  const declared = (names.length > 0 ? names : [undefined]).map((name) => ({
    name,
    workspace: workspaces.find((workspace) => workspace === name),
    variableFiles: named("var_files").flatMap((attribute) => pathsFor([name], attribute).map(absolute)),
    reads: globs("reads", [name]),
  }));
  const after = named("after").flatMap((attribute) => pathsFor(names, attribute).map(absolute));
  const isInAll = ({ file }: VariableFile): boolean =>
    declared.every(({ variableFiles }) => variableFiles.some((other) => other.file === file));
  return {
    declared,
    variableFiles: declared[0]?.variableFiles.filter(isInAll) ?? [],
    workspaces,
    reads: globs("reads"),
    ignores: globs("ignores"),
    // A block such as `roots "stacks/*" { after = ["stacks/net"] }` also fits the root that it names.
    after: after.filter(({ file }) => file !== directory).map(({ file, range }) => ({ directory: file, range })),
  };
}
