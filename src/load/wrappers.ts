// Terramate, Atmos, Terraspace and CDKTF run the engine, and supply things that its files do not show. tftree does not
// follow them. It only knows which roots each manages, which files are its own, and which answers lack something.

import { basename, dirname, join, posix } from "node:path";
import * as yaml from "js-yaml";
import { isConfigurationFile } from "../config/file-names.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";
import { childPath, displayPath, isWithin } from "../util/paths.js";
import { quote, someOf } from "../util/wording.js";
import { ONE_WAY } from "./deployments/guess.js";
import { FileProblem, type Files } from "./files/files.js";
import { Globs } from "./project/globs.js";
import { lookUpwards, repositoryOf } from "./repository/repository.js";
import type { Root } from "./root.js";
import type { Overlay } from "./working-folder.js";

/** Where one project of a wrapper keeps things, as globs from the folder of its marker. */
interface WrapperLayout {
  /** The folders that it plans, or copies into a plan. */
  readonly manages: readonly string[];
  /** Its own files. A change to any of them may change any plan. */
  readonly reads: readonly string[];
  /** Folders of `.tf` files that it copies into its roots, or that are its copies of them. */
  readonly shared?: readonly string[];
  /** What it decides. `files` means that it renders the `.tf` files as templates, and adds others. */
  readonly supplies: readonly ("order" | "variables" | "files")[];
  /** If it writes the `.tf` files, which are often not committed: the command that does so. */
  readonly generator?: string;
  /** The names of the files that it would write into the marker's folder, and that are not there. */
  readonly unwritten?: readonly string[];
}

interface Wrapper {
  readonly title: string;
  /** Paths from the project's folder. */
  readonly markers: RegExp;
  /** Undefined if the file turns out to be no marker. */
  layout(text: string, folder: string, files: Files): WrapperLayout | undefined;
}

const TERRAMATE_FILE = /\.tm(?:\.hcl)?$/;
const GENERATE_BLOCK = /^[ \t]*generate_(?:hcl|file)\s+"([^"/]+\.(?:tf|tofu|tfvars)(?:\.json)?)"/gm;

const WRAPPERS: readonly Wrapper[] = [
  {
    title: "Terramate",
    markers: TERRAMATE_FILE,
    layout(text, folder, files) {
      if (!/^\s*stack\s*\{/m.test(text)) return undefined;
      const top = displayPath(terramateTop(files, folder), folder);
      // A stack also comes after the stacks above it.
      const isNested = top !== "." && projectAround(files, join(folder, "..")) !== undefined;
      const isOrdered = isNested || /\b(?:after|before)\s*=/.test(text);
      const reads = [`${top}/**/*.tm`, `${top}/**/*.tm.hcl`];
      const unwritten = unwrittenByTerramate(files, folder);
      return {
        manages: ["."],
        reads,
        supplies: isOrdered ? ["order"] : [],
        generator: "terramate generate",
        unwritten,
      };
    },
  },
  {
    title: "Atmos",
    markers: /^(?:\.?atmos\.ya?ml|rootfs\/usr\/local\/etc\/atmos\/atmos\.yaml)$/,
    layout(text) {
      const below = (fallback: string, ...keys: string[]): string =>
        posix.join(setting(text, "base_path") ?? ".", setting(text, ...keys, "base_path") ?? fallback);
      return {
        manages: [`${below("components/terraform", "components", "terraform")}/*`],
        reads: [below("stacks", "stacks"), "atmos.d", ".atmos.d"],
        shared: [below("mixins", "mixins")],
        supplies: ["order", "variables"],
      };
    },
  },
  {
    title: "Terraspace",
    markers: /^config\/app\.rb$/,
    layout: (text) =>
      text.includes("Terraspace")
        ? {
            manages: ["{app,vendor}/{stacks,modules}/*", "config"],
            reads: ["config", "Terrafile*", "{app,vendor}/modules"],
            shared: ["config", ".terraspace-cache"],
            supplies: ["order", "variables", "files"],
          }
        : undefined,
  },
  {
    title: "CDKTF",
    markers: /^cdktf\.json$/,
    layout: (text) => ({
      manages: [posix.join(setting(text, "output") ?? "cdktf.out", "stacks/*")],
      reads: ["."],
      supplies: ["order"],
      generator: "cdktf synth",
    }),
  },
];

/** The markers that lie below the project's folder, by their first name. */
const DEEP_MARKERS = new Map([
  ["config", "config/app.rb"],
  ["rootfs", "rootfs/usr/local/etc/atmos/atmos.yaml"],
]);
const ANY_MARKER = new RegExp(WRAPPERS.map(({ markers }) => markers.source).join("|"));

interface WrapperProject extends WrapperLayout {
  readonly title: string;
  readonly folder: string;
  readonly marker: string;
}

/** A text in a YAML or JSON file. One that cannot be read has the defaults. */
function setting(text: string, ...keys: string[]): string | undefined {
  try {
    const value = keys.reduce((part, key) => (part as Record<string, unknown> | undefined)?.[key], yaml.load(text));
    return (typeof value === "string" && value) || undefined;
  } catch {
    return undefined;
  }
}

/** Terramate's project is the Git repository. Outside one, it reaches up to the last folder with one of its files. */
function terramateTop(files: Files, folder: string): string {
  const { isGit, top } = repositoryOf(files, folder);
  if (isGit) return top;
  const parent = join(folder, "..");
  const holder = (candidate: string, names: readonly string[]): string | undefined =>
    names.some((name) => TERRAMATE_FILE.test(name)) ? candidate : undefined;
  const above = parent === folder ? undefined : lookUpwards(files, "terramate", parent, holder);
  return above === undefined ? folder : terramateTop(files, above);
}

/**
 * The code and variable files that Terramate would generate in a stack, and that it lacks. A block may be imported or have
 * a condition, so its file counts only if Git ignores it, or if the block is in or above the stack and has no condition.
 */
function unwrittenByTerramate(files: Files, stack: string): string[] {
  const repository = repositoryOf(files, stack, () => terramateTop(files, stack));
  const blocks = repository.remember("terramate-blocks", () => {
    const paths = repository.listing().files.filter((path) => TERRAMATE_FILE.test(path));
    return paths.flatMap((path) => {
      const text = files.textOrEmpty(path);
      const below = /\b(?:condition|stack_filter|inherit|context)\b/.test(text) ? undefined : dirname(path);
      return Array.from(text.matchAll(GENERATE_BLOCK), ([, name = ""]) => ({ name, below }));
    });
  });
  const present = new Set(files.namesIn(stack));
  const missing = blocks.filter(({ name }) => !present.has(name));
  const certain = new Set(missing.filter(({ below }) => below && isWithin(stack, below)).map(({ name }) => name));
  const names = [...new Set(missing.map(({ name }) => name))];
  return names.filter((name) => certain.has(name) || repository.ignores(join(stack, name)));
}

function projectIn(files: Files, folder: string, names: readonly string[]): WrapperProject | undefined {
  for (const name of names.map((first) => DEEP_MARKERS.get(first) ?? first).filter(mayBeMarker)) {
    const marker = join(folder, name);
    const source = files.source(marker);
    const { title = "", layout } = WRAPPERS.find(({ markers }) => markers.test(name)) ?? {};
    const found =
      source instanceof FileProblem ? undefined : layout?.(source.text.slice(source.contentStart), folder, files);
    if (found) return { ...found, title, folder, marker };
  }
  return undefined;
}

function projectAround(files: Files, directory: string): WrapperProject | undefined {
  return lookUpwards(files, "wrapper", directory, (folder, names) => projectIn(files, folder, names));
}

export function mayBeMarker(name: string): boolean {
  return ANY_MARKER.test(name);
}

function gap({ title }: WrapperProject, detail: string, range?: Range): Diagnostic {
  return diagnostic("wrapper-not-followed", range, `tftree does not follow ${title}. ${detail}`);
}

/** Whether a wrapper copies a folder's files into its roots, so that the folder is neither a root nor a module. */
export function isSharedByWrapper(files: Files, directory: string): boolean {
  const project = projectAround(files, directory);
  return project?.shared !== undefined && new Globs(project.folder, project.shared).covers(directory);
}

/** A warning if a marker's wrapper generates its roots, and there are none. `holders` have a module in or below them. */
export function ungeneratedRoots(files: Files, folder: string, holders: ReadonlySet<string>): Diagnostic[] {
  const project = projectIn(files, folder, files.namesIn(folder));
  if (!project?.generator || project.manages.some((glob) => holders.has(join(folder, dirname(glob))))) return [];
  const detail = `The roots of ${displayPath(project.marker)} are missing from this answer: "${project.generator}" has not written them, or Git ignores them.`;
  return [gap(project, `${detail} To leave them out, pass --exclude.`)];
}

/** A root as the wrapper that manages it, if one does, leaves it. */
export function wrappedRoot(root: Root): Root {
  const { files, directory } = root;
  const project = projectAround(files, directory);
  if (!project) return root;
  const { folder, marker, manages, reads, supplies } = project;
  const managed = new Globs(folder, manages);
  // Below a Terramate stack lie its modules. Below the other wrappers' folders lie further roots too.
  if (!(manages.includes(".") ? directory === folder : managed.covers(directory))) return root;
  const order = gap(
    project,
    'The order that it gives its roots is missing from this answer. Set "after" in .tftree.hcl.',
  );
  const wrapped: Root = {
    ...root,
    reads: [...root.reads, new Globs(folder, [displayPath(marker, folder), ...reads])],
    afterGaps: [...(root.afterGaps ?? []), ...(supplies.includes("order") && root.after.length === 0 ? [order] : [])],
  };
  if (project.unwritten?.length) {
    const detail = `"${project.generator}" has not written ${someOf(project.unwritten, quote)} in ${displayPath(folder)}.`;
    const gaps = [gap(project, `${detail} What that holds is missing from this answer.`)];
    const gapsIn = (module: string): Diagnostic[] => (module === directory ? gaps : []);
    const overlay: Overlay = { laidOver: () => undefined, locate: (path) => path, gapsIn };
    const hasUnknownInputs = project.unwritten.some((name) => !isConfigurationFile(name));
    return { ...wrapped, assemble: (find) => ({ overlay, hasUnknownInputs, ...root.assemble(find) }) };
  }
  if (!supplies.includes("variables")) return wrapped;
  const overlay = supplies.includes("files") ? withoutTemplates(files, project, managed) : undefined;
  const inputsGap = gap(project, "The values that it gives variables are unknown. Pass them with --var-file.");
  return {
    ...wrapped,
    // The wrapper chooses among its tfvars files, so none is guessed.
    deployments: () =>
      root.declared.some(({ name, variableFiles }) => name || variableFiles.length > 0) ? root.deployments() : ONE_WAY,
    assemble: (find) => {
      const own = root.assemble(find);
      return { ...own, overlay: overlay ?? own.overlay, hasUnknownInputs: true, inputsGap };
    },
  };
}

/** Leaves out the files that are ERB templates. Any managed module may have more than its other files show. */
function withoutTemplates(files: Files, project: WrapperProject, managed: Globs): Overlay {
  const templatesIn = (folder: string): Range[] =>
    files
      .namesIn(folder)
      .filter(isConfigurationFile)
      .flatMap((name) => {
        const source = files.source(childPath(folder, name));
        if (source instanceof FileProblem || !source.text.includes("<%")) return [];
        return { source, start: source.text.indexOf("<%"), end: source.text.indexOf("<%") + 2 };
      });
  const added = gap(
    project,
    "The files that it shares among its stacks, and the modules that it fetches, are missing from this answer.",
  );
  const unread = (range: Range): Diagnostic =>
    gap(project, "This file is a template, and is missing from this answer.", range);
  const removed = (range: Range): [string, undefined] => [basename(range.source.filename), undefined];
  return {
    mayGainFiles: true,
    laidOver: (folder) => (managed.covers(folder) ? new Map(templatesIn(folder).map(removed)) : undefined),
    locate: (path) => path,
    gapsIn: (folder) => (managed.covers(folder) ? [added, ...templatesIn(folder).map(unread)] : []),
  };
}
