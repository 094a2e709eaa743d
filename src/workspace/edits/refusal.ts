import { basename, dirname, join, sep } from "node:path";
import { formatRange, type Piece, type Source, writtenRange } from "../../diagnostics/source.js";
import { type Edit, narrowed } from "../../hcl/edits/edit.js";
import { FileProblem, type Files } from "../../load/files/files.js";
import { LOCK_FILE_NAME } from "../../load/files/folder-kinds.js";
import type { Loader } from "../../load/loader.js";
import { isIgnoredForUser, lookUpwards } from "../../load/repository/index.js";
import { PathRules } from "../../load/repository/path-rules.js";
import { displayPath, upwards } from "../../util/paths.js";

/** Why an edit is not made. */
export interface EditRefusal {
  /**
   * - `outside`: its file is not inside the folders that may be changed
   * - `generated`, `ignored`, `read-only`, `downloaded`, `not-utf-8`: its file is of that kind
   * - `computed`: it lies in text that is worked out, and not written anywhere as it stands
   * - `overlap`: another edit changes the same text
   * - `worse`: some root would be the worse for it
   */
  readonly reason:
    | "outside"
    | "generated"
    | "ignored"
    | "read-only"
    | "downloaded"
    | "not-utf-8"
    | "computed"
    | "overlap"
    | "worse";
  /** The file that the edit is for. */
  readonly path: string;
  /** One or two whole sentences. */
  readonly message: string;
}

const OPENING_COMMENTS = /^(?:\s|(?:#|\/\/).*|\/\*[\s\S]*?\*\/)*/;
/** JSON has no comments, so a generator leaves its mark in a first property named "//". */
const JSON_COMMENT = /^\s*\{\s*"\/\/"\s*:\s*(?:"(?:[^"\\]|\\.)*"|\{\s*"metadata")/;
const MARK =
  /\b(?:do not|don't|must not be) (?:manually )?(?:edit|modify|modified)|auto(?:matically|)[- ]?generated|generated (?:automatically|by|from|with|file|code)|(?:is|was) generated|@generated|"metadata"/i;
const GENERATED_NAME = /\.gen(?:erated)?\.(?:tf|tofu)(?:\.json)?$/;
const MAX_HEADER_LENGTH = 4096;

/** What the nearest `.gitattributes` that speaks of the file says of `linguist-generated`. */
function hasGeneratedAttribute(files: Files, path: string): boolean {
  const verdict = lookUpwards(files, `generated:${path}`, dirname(path), (folder, names) => {
    const source = names.includes(".gitattributes") ? files.source(join(folder, ".gitattributes")) : undefined;
    if (!source || source instanceof FileProblem) return undefined;
    const settings = source.text
      .slice(source.contentStart)
      .matchAll(/^([^\s#]\S*)[ \t].*?([-!]?)linguist-generated(=false)?/gm);
    const patterns = Array.from(settings, ([, pattern, unset, isFalse]) =>
      unset || isFalse ? `!${pattern}` : pattern,
    );
    return new PathRules(folder, patterns.join("\n")).verdict(path, false);
  });
  return verdict === true;
}

/** Whether a file's opening comment, its name or `.gitattributes` says that a program writes it. */
function isGenerated(files: Files, path: string, source: Source): boolean {
  const start = source.text.slice(source.contentStart, MAX_HEADER_LENGTH);
  const header = (source.isJson ? JSON_COMMENT : OPENING_COMMENTS).exec(start)?.[0] ?? "";
  return MARK.test(header) || GENERATED_NAME.test(basename(path)) || hasGeneratedAttribute(files, path);
}

/** Why a file, given by its real path, is left alone. `folders` are the real paths of those that may be changed. */
export function whyNotEditable(
  loader: Loader,
  folders: ReadonlySet<string>,
  path: string,
  source: Source,
): EditRefusal | undefined {
  const { files, options } = loader;
  const because = (reason: EditRefusal["reason"], words: string): EditRefusal => ({
    reason,
    path,
    message: `${displayPath(path)} ${words}.`,
  });
  if (options.remoteModules?.holds(path) || path.split(sep).includes(".terraform")) {
    return because("downloaded", "is part of a downloaded module");
  }
  if (![...upwards(path)].some((folder) => folders.has(folder)))
    return because("outside", "is outside the folders given");
  if (files.fileSystem.fileStatus?.(path).readOnly) return because("read-only", "is read-only");
  if (!source.wellEncoded) return because("not-utf-8", "is not UTF-8, so it would not be written back as it is");
  // A lock file is meant to be written by programs, and the engine obeys it even if Git ignores it.
  if (basename(source.filename) === LOCK_FILE_NAME) return undefined;
  if (isGenerated(files, path, source)) return because("generated", "is generated, so change what it is made from");
  return isIgnoredForUser(files, path)
    ? because("ignored", "is ignored by Git, so nobody else would get the change")
    : undefined;
}

/** An edit of generated text, such as that of Terragrunt's `generate`, moved to where a person wrote that text. */
export function writtenEdit(given: Edit): Edit | EditRefusal {
  const { pieces } = given.source;
  if (!pieces) return given;
  const edit = given.start === given.end ? given : narrowed(given);
  const holds = ({ kind, start, end }: Piece): boolean => kind === "literal" && start <= edit.start && edit.end <= end;
  // An insertion between two pieces goes with the text that follows it.
  const piece = pieces.findLast(holds);
  if (!piece) {
    const place = writtenRange(edit);
    const message = `The text is computed at ${formatRange(place)}, so it has to be changed by hand.`;
    return { reason: "computed", path: place.source.filename, message };
  }
  const { source, start } = piece.origin;
  const shift = start - piece.start;
  return writtenEdit({
    source,
    start: edit.start + shift,
    end: edit.end + shift,
    text: piece.escape?.(edit.text) ?? edit.text,
  });
}
