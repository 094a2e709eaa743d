import { basename, resolve } from "node:path";
import { type Diagnostic, type Report, reportTo } from "../../diagnostics/diagnostic.js";
import type { Scope } from "../../hcl/evaluation/evaluate.js";
import type { Schema } from "../../hcl/schema.js";
import type { Attribute } from "../../hcl/syntax.js";
import { fromPlain } from "../../hcl/values/plain.js";
import { displayPath } from "../../util/paths.js";
import type { Dependency, Root, VariableFile } from "../root.js";
import type { Globs } from "./globs.js";
import { type Project, rootsBlocksFor } from "./project.js";
import { SettingReader } from "./setting-reader.js";

export const ROOTS_SCHEMA: Schema = { attributes: ["var_files", "workspaces", "reads", "ignores", "after"] };

type RootSettings = Pick<Root, "variableFiles" | "workspaces" | "reads" | "ignores" | "after">;

function scopeOf(name: string, path: string): Scope {
  const root = fromPlain({ name, path });
  return { variable: (variable) => (variable === "root" ? root : undefined) };
}

/** Reports the mistakes in an argument of a `roots` block once, whichever roots it fits. True if it has none. */
export function checkRootSettings(attribute: Attribute, report: Report): boolean {
  let isValid = true;
  const note: Report = (...problem) => {
    isValid = false;
    report(...problem);
  };
  const read = new SettingReader(note, scopeOf("name", "path"));
  if (attribute.name === "workspaces") read.texts(attribute);
  else read.paths(attribute);
  return isValid;
}

/** What the `roots` blocks that fit a folder say of it. Their lists are joined, in the file's order. */
export function rootSettings(project: Project, directory: string, diagnostics: Diagnostic[]): RootSettings {
  const variableFiles: VariableFile[] = [];
  const workspaces = new Set<string>();
  const reads: Globs[] = [];
  const ignores: Globs[] = [];
  const after: Dependency[] = [];
  for (const { attributes } of rootsBlocksFor(project, directory)) {
    const scope = scopeOf(basename(directory), displayPath(directory, project.directory));
    const read = new SettingReader(reportTo(diagnostics), scope);
    for (const attribute of attributes) {
      switch (attribute.name) {
        case "var_files":
          for (const { text, range } of read.paths(attribute)) {
            variableFiles.push({ file: resolve(project.directory, text), range });
          }
          break;
        case "workspaces":
          for (const { text } of read.texts(attribute)) workspaces.add(text);
          break;
        case "reads":
          reads.push(read.globs(attribute, project.directory));
          break;
        case "ignores":
          ignores.push(read.globs(attribute, project.directory));
          break;
        case "after":
          for (const { text, range } of read.paths(attribute)) {
            after.push({ directory: resolve(project.directory, text), range });
          }
      }
    }
  }
  // A block such as `roots "stacks/*" { after = ["stacks/net"] }` also fits the root that it names.
  const others = after.filter((dependency) => dependency.directory !== directory);
  return { variableFiles, workspaces: [...workspaces], reads, ignores, after: others };
}
