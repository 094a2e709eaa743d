import { isAbsolute, posix } from "node:path";
import { displayPath } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import { fail, giveUp } from "../evaluation/call.js";
import type { Budget } from "../values/budget.js";
import { setValue } from "../values/equality.js";
import { BOOL, collectionType, STRING } from "../values/type.js";
import { stringValue, type Value } from "../values/value.js";
import { type Definitions, onText, onTextWithBudget } from "./define.js";
import { utf8Text } from "./encoding.js";
import { compile } from "./regex.js";

/** Why a file may not be looked at. The function's result is then unknown. */
export interface Refusal {
  readonly refused: string;
}

/** How the file functions reach files. Each path is as the configuration gave it, so it may be relative. */
export interface FileAccess {
  /** The content of a regular file, or nothing if there is none. */
  read(path: string): Uint8Array | undefined | Refusal;
  /** What is at a path, following links: a regular file, something else, or nothing. */
  kind(path: string): "file" | "other" | undefined | Refusal;
  /** The regular files at most `depth` levels below a folder, relative to it and with `/`. None if it is missing. */
  list(folder: string, depth: number): readonly string[] | Refusal;
  /** The absolute path, with `/`. */
  absolute(path: string): string | Refusal;
  /** @internal Whether Git ignores an absolute path, so that the pipeline may build or fetch the file. */
  readonly isIgnored?: ((path: string) => boolean) | undefined;
}

/** Asks `files`, and ends the call if there is no answer. */
function ask<T>(
  files: FileAccess | undefined,
  path: string,
  question: (files: FileAccess) => T | Refusal,
  budget: Budget,
): T {
  budget.spend(200);
  if (!files) giveUp("files are not read here");
  refuseHome(path);
  const answer = question(files);
  return typeof answer === "object" && answer && "refused" in answer ? giveUp(answer.refused) : answer;
}

function refuseHome(path: string): string {
  return path.startsWith("~") ? giveUp("the home folder depends on who runs the engine") : path;
}

/** @internal */
export function readBytes(files: FileAccess | undefined, path: string, budget: Budget): Buffer {
  const bytes =
    ask(files, path, (access) => access.read(path), budget) ??
    fail(`there is no file ${quote(isAbsolute(path) ? displayPath(path) : path)}`, 0);
  budget.spendOnText(bytes.length / 4);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function withoutTrailingSlashes(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === "/") end--;
  return path.slice(0, end);
}

const GLOB_TOKEN = /(?<=^|\/)\*\*(?:\/|$)|\[[^\]]+\]|./gsu;

/** The engines' glob as a regular expression. Unlike a shell's, its `*` matches a leading dot. */
function globPattern(glob: string): string {
  let open = 0;
  const literal = (text: string): string =>
    text.replace(/[!-/:-@[-`{-~]/, (sign) => `\\x${sign.charCodeAt(0).toString(16)}`);
  const pattern = glob.replace(GLOB_TOKEN, (token) => {
    if (token.startsWith("**")) return token === "**" ? ".*" : "(?:.*/)?";
    if (token === "*" || token === "?") return token === "*" ? "[^/]*" : "[^/]";
    if (token === "[") giveUp("the pattern is not complete");
    if (token.startsWith("[")) {
      const members = token
        .slice(1, -1)
        .replace(/[^-]/gsu, (part, at) => (at === 0 && part === "^" ? "^/" : literal(part)));
      return `[${members}]`;
    }
    if (token === "{") open++;
    const grouping = open > 0 ? ["(?:", "|", ")"]["{,}".indexOf(token)] : undefined;
    if (grouping === ")") open--;
    return grouping ?? literal(token);
  });
  return open > 0 ? giveUp("the pattern is not complete") : pattern;
}

/** JavaScript's own engine is much faster to start, but it can take exponential time on many wildcards. */
function globMatcher(glob: string, budget: Budget): (name: string) => boolean {
  const pattern = globPattern(glob);
  const isSimple = !/[[{]/.test(glob) && glob.split(/\*+/).length <= 3;
  const native = isSimple ? new RegExp(`^(?:${pattern})$`, "su") : undefined;
  return (name) => {
    budget.spend(20 + (name.length * glob.length) / 8);
    return native ? native.test(name) : compile(`(?s)${pattern}`, budget).matches(name);
  };
}

function fileSet(files: FileAccess | undefined, base: string, glob: string, budget: Budget): Value {
  if (/[*?[{\\]/.test(base)) giveUp("the folder's name has a wildcard");
  if (/\\|\[!|\{[^{}]*\//.test(glob)) giveUp("the engines differ on \\, [! and a / inside braces");
  budget.spend(glob.length * 20);
  const segments = posix.normalize(`./${glob}`).split("/");
  const wild = segments.findIndex((segment) => /[*?[{]/.test(segment));
  const fixed = segments.splice(0, wild < 0 ? segments.length - 1 : wild).join("/");
  const folder = posix.join(base, fixed);
  const matches = globMatcher(segments.join("/"), budget);
  const depth = glob.includes("**") ? Infinity : segments.length;
  const names = ask(files, folder, (access) => access.list(folder, depth), budget);
  const matched = names.filter(matches);
  const prefix = fixed && posix.relative(base, folder);
  return setValue(
    STRING,
    matched.map((name) => stringValue(posix.join(prefix, name))),
  );
}

export function fileFunctions(files: FileAccess | undefined): Definitions {
  return {
    abspath: onTextWithBudget((budget, path) => ask(files, "", (access) => access.absolute(path), budget)),
    basename: onText((path) => posix.basename(path) || (path ? "/" : ".")),
    dirname: onText((path) => withoutTrailingSlashes(posix.normalize(path.slice(0, path.lastIndexOf("/") + 1)))),
    file: onTextWithBudget((budget, path) => utf8Text(readBytes(files, path, budget))),
    filebase64: onTextWithBudget((budget, path) => readBytes(files, path, budget).toString("base64")),
    fileexists: onTextWithBudget((budget, path) => {
      const kind = ask(files, path, (access) => access.kind(path), budget);
      return kind === "other" ? fail(`${quote(path)} is not a regular file`, 0) : kind === "file";
    }, BOOL),
    fileset: onTextWithBudget(
      (budget, base, glob) => fileSet(files, base, glob, budget),
      collectionType("set", STRING),
    ),
    pathexpand: onText(refuseHome),
  };
}
