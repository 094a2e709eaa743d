import { resolve } from "node:path";
import { childPath, isWithin } from "../../util/paths.js";
import { FileProblem, type Files } from "../files.js";
import { lookUpwards } from "../repository/repository.js";
import { parseProject } from "./parse.js";
import { NO_PROJECT, PROJECT_FILE_NAME, type Project } from "./project.js";

function readProject(files: Files, folder: string): Project {
  const file = childPath(folder, PROJECT_FILE_NAME);
  const source = files.source(file);
  if (source instanceof FileProblem) {
    return { ...NO_PROJECT, file, directory: folder, diagnostics: [source.toDiagnostic()] };
  }
  return parseProject(source);
}

function nearestProject(files: Files, start: string): Project | undefined {
  return lookUpwards(files, "project", start, (folder, names) =>
    names.includes(PROJECT_FILE_NAME) ? readProject(files, folder) : undefined,
  );
}

/** The project file at or above the working directory or, for a folder that lies outside of that, the folder's own. */
export function projectOf(files: Files, folder: string): Project {
  const project = nearestProject(files, files.physicalPath(resolve()));
  if (project && isWithin(folder, project.directory)) return project;
  return nearestProject(files, folder) ?? NO_PROJECT;
}
