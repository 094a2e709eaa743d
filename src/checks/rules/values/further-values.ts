// Signs that a root's plans get values besides those that tftree sees, so that its defaults may never be used.

import { dirname } from "node:path";
import { parseBody } from "../../../hcl/parse-body.js";
import { FileProblem } from "../../../load/files.js";
import { isVariableFile } from "../../../load/folder-kinds.js";
import { holdsModule, repositoryOf } from "../../../load/repository/index.js";
import type { LoadedRoot } from "../../../load/root.js";
import { automaticVariableFiles } from "../../../load/variable-inputs.js";
import { childPath } from "../../../util/paths.js";

/** What a committed model of an ignored tfvars file is called. */
const IS_TFVARS_MODEL = /\.tfvars(?:\.json)?[.-](?:example|sample|template|dist|tpl|tmpl)$/;

/** Whoever names variable files has said which values the plan gets. */
function namesItsFiles({ variableFiles, loader }: LoadedRoot): boolean {
  return variableFiles.length > 0 || (loader.options.variables?.some((option) => "file" in option) ?? false);
}

/** HCP Terraform keeps variables with the workspace. */
function runsRemotely({ config }: LoadedRoot): boolean {
  const { cloud, backend } = config.module;
  return cloud !== undefined || backend?.type === "remote";
}

/** A tfvars file in the root or in a folder just below it, which some plan must be given by hand. */
function hasOtherVariableFiles({ files, directory }: LoadedRoot): boolean {
  const entries = files.listOrEmpty(directory);
  const own = entries.map(({ name }) => name).filter((name) => isVariableFile(name) || IS_TFVARS_MODEL.test(name));
  if (own.length > automaticVariableFiles(own).length) return true;
  return entries.some(({ name, kind }) => {
    const inner = kind === "directory" && !name.startsWith(".") ? files.listOrEmpty(childPath(directory, name)) : [];
    return inner.some((entry) => isVariableFile(entry.name)) && !inner.some((entry) => entry.name.endsWith(".tf"));
  });
}

/** The signs that the root itself shows. */
export function showsFurtherValues(root: LoadedRoot): boolean {
  return !namesItsFiles(root) && (runsRemotely(root) || hasOtherVariableFiles(root));
}

/** Whether a tfvars file that no module holds sets one of the root's variables. It lists the whole repository. */
export function isSetByLooseFile(root: LoadedRoot): boolean {
  if (namesItsFiles(root)) return false;
  const { files, directory, config } = root;
  const repository = repositoryOf(files, directory);
  const names = repository.remember("loose-variables", () => {
    const loose = repository
      .listing()
      .files.filter((file) => isVariableFile(file) && !holdsModule(files, dirname(file)));
    const sources = loose.map((file) => files.source(file, true));
    const bodies = sources.flatMap((source) => (source instanceof FileProblem ? [] : parseBody(source)));
    return new Set(bodies.flatMap(({ attributes }) => attributes.map(({ name }) => name)));
  });
  return [...config.module.variables.keys()].some((name) => names.has(name));
}
