import type { RegistrySource, RemoteSource } from "../../addresses/module-source.js";
import { joinSubdirectory } from "../../addresses/source-text.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Config } from "../../config/config.js";
import { type Range, type Source, textOf, writtenRange } from "../../diagnostics/source.js";
import { ENGINE_NAMES, ENGINES } from "../../engines/engines.js";
import { type Edit, lineStart, nextLine, replaceText } from "../../hcl/edits/edit.js";
import { stringLiteral } from "../../hcl/edits/new-text.js";
import { setAttribute } from "../../hcl/edits/write.js";
import type { Expression } from "../../hcl/syntax.js";
import type { Files } from "../../load/files/files.js";
import type { LoadedRoot } from "../../load/root.js";
import { outermostRemote } from "../../requirements/explain.js";
import { isWithin } from "../../util/paths.js";
import type { Constraints } from "../../versions/constraints.js";
import type { TagLine, VersionTag } from "./releases.js";

/** A `module` block with a remote source, or the remote source of a Terragrunt unit. */
export interface RemoteCall {
  /** `module.net`, or `source` for a unit's own. */
  readonly address: string;
  /** The same for all roots and modules that reach this text. */
  readonly place: string;
  /** The module that it leads to. */
  readonly node: Config;
  readonly block: ModuleCall | undefined;
  readonly source: RegistrySource | RemoteSource;
  /** The module's folder in the package, if `source` leaves it out. */
  readonly subdirectory: string;
  /** Only a registry module has these. */
  readonly version: string | undefined;
  readonly constraints: Constraints | undefined;
  readonly sourceRange: Range;
}

/** The same for one place of one file, by whatever link it is reached. */
export function placeOf(range: Range, files: Files): string {
  const { source, start } = writtenRange(range);
  return `${files.physicalPath(source.filename)}:${start}`;
}

/** Whether a file came in a package. */
export function isDownloaded({ dataDirectory, loader }: LoadedRoot, { filename, pieces }: Source): boolean {
  return !pieces && (isWithin(filename, dataDirectory) || Boolean(loader.options.remoteModules?.holds(filename)));
}

/** A short name for a module, whatever its release. `source` is normalised, and has its secrets masked. */
export function moduleName(source: string): string {
  const host =
    ENGINE_NAMES.map((name) => `${ENGINES[name].defaultHost}/`).find((prefix) => source.startsWith(prefix)) ?? "";
  return source.slice(host.length).replace(/^git::(?:https:\/\/)?|\.git(?=$|\?|\/\/)|\?.*/g, "");
}

/** The remote calls of one tree. */
export class RemoteCalls {
  private readonly byAddress = new Map<string, RemoteCall>();

  constructor(private readonly root: LoadedRoot) {
    const own = root.workingFolder.source;
    if (own) {
      const { address, source, versionConstraints: constraints, sourceRange } = own.request;
      const { subdirectory, version } = own;
      this.add({
        address,
        node: root.config,
        block: undefined,
        source,
        subdirectory,
        version,
        constraints,
        sourceRange,
      });
    }
    for (const node of root.config.withTests()) {
      const { address, call: block, source, version, versionConstraints: constraints } = node;
      if (!block?.source || !source || source.kind === "local") continue;
      this.add({
        address,
        node,
        block,
        source,
        subdirectory: "",
        version,
        constraints,
        sourceRange: block.source.expression,
      });
    }
  }

  /** In tree order, with those inside remote modules. */
  get all(): RemoteCall[] {
    return [...this.byAddress.values()];
  }

  at(address: string): RemoteCall | undefined {
    return this.byAddress.get(address);
  }

  /** The user's own call through which a file of a module came, if it came through one. */
  through(node: Config, file: Source): RemoteCall | undefined {
    const outermost = outermostRemote(node);
    const own = this.root.workingFolder.source && this.at(this.root.workingFolder.source.request.address);
    if (own && isDownloaded(this.root, outermost?.call?.source?.source ?? file)) return own;
    return outermost && this.at(outermost.address);
  }

  private add(call: Omit<RemoteCall, "place">): void {
    const place = `${placeOf(call.sourceRange, this.root.files)} ${call.source.normalized} ${call.constraints?.text}`;
    this.byAddress.set(call.address, { ...call, place });
  }
}

/** How a call comes to ask for another release. */
export interface CallChange {
  /** The first selects the release. Any other mends a comment. */
  readonly edits: readonly [Edit, ...Edit[]];
  /** The new value, without what the edit may put around it. */
  readonly text: string;
  /** If true, the edit puts a constant in place of an expression. It serves to try the release, and is not to be written. */
  readonly isComputed: boolean;
}

const VERSION_IN_COMMENT = /(?<![\w.])v?(\d+(?:\.\d+)+(?:-[a-z][\w.]*)?)(?![\w-]|\.\d)/gi;
const COMMENT_LINE = /^\s*(?:#|\/\/)/;

function isConstant(expression: Expression): boolean {
  return expression.kind === "json-string"
    ? !expression.value.includes("${")
    : expression.kind === "string" || expression.kind === "number";
}

/** The value of a parameter of a source, if it is written out. */
function parameterRange(range: Range, name: string): Range | undefined {
  const match = new RegExp(`(?<=[?&]${name}=)[^&"$\\\\]+(?=[&"])`).exec(textOf(range));
  const start = range.start + (match?.index ?? 0);
  return match ? { source: range.source, start, end: start + match[0].length } : undefined;
}

function changeParameter({ sourceRange }: RemoteCall, name: string, value: string, wholeSource: string): CallChange {
  const range = parameterRange(sourceRange, name);
  const edit = range ? replaceText(range, value) : replaceText(sourceRange, stringLiteral(wholeSource));
  return { edits: [edit], text: edit.text, isComputed: !range };
}

/** Gives the call of a registry module another version constraint. */
export function changeVersion(call: RemoteCall, constraint: string): CallChange {
  const { block, source, subdirectory } = call;
  if (!block) {
    const value = encodeURIComponent(constraint);
    return changeParameter(
      call,
      "version",
      value,
      `tfr://${joinSubdirectory(source.normalized, subdirectory)}?version=${value}`,
    );
  }
  const written = block.version?.expression;
  const text = stringLiteral(constraint);
  const edit = written ? replaceText(written, text) : setAttribute(block.block, "version", text, { after: "source" });
  return { edits: [edit], text, isComputed: written !== undefined && !isConstant(written) };
}

/** Gives a Git source another release. A commit stays a commit, of the same length. */
export function changeRef(call: RemoteCall, oldRef: string, line: TagLine, tag: VersionTag): CallChange {
  const prefix = oldRef.slice(0, -line.current.name.length);
  const ref = line.isCommit ? tag.commit.slice(0, oldRef.length) : prefix + tag.name;
  const value = encodeURIComponent(ref).replaceAll("%2F", "/").replaceAll("%40", "@");
  const whole = joinSubdirectory(call.source.normalized, call.subdirectory).replace(/(?<=[?&]ref=)[^&]*/, () => value);
  const change = changeParameter(call, "ref", value, whole);
  return { ...change, edits: [change.edits[0], ...commentEdits(call.sourceRange, line, tag)] };
}

/** The comment at the end of a source's line, and then the comment lines next to it. */
export function commentsBeside({ source, start, end }: Range): Range[] {
  const below = source.isJson ? undefined : nextLine(source, end);
  if (below === undefined) return [];
  const top = lineStart(source, start);
  const neighbours = [
    { source, start: lineStart(source, Math.max(top - 1, 0)), end: top },
    { source, start: below, end: nextLine(source, below) ?? below },
  ];
  return [{ source, start: end, end: below }, ...neighbours.filter((range) => COMMENT_LINE.test(textOf(range)))];
}

/** Comments that name the old release get the new one. So does one that gives a commit another version, and is out of date. */
function commentEdits(sourceRange: Range, { current, isCommit }: TagLine, tag: VersionTag): Edit[] {
  const numbersOf = ({ name, family }: VersionTag): string => name.slice(family.length).replace(/^v/i, "");
  return commentsBeside(sourceRange).flatMap((comment, index) => {
    const text = textOf(comment);
    const mentions = [...text.matchAll(VERSION_IN_COMMENT)];
    const isLabel = isCommit && index === 0 && mentions.length === 1 && text.trim().split(/\s+/).length <= 3;
    return mentions
      .filter(([, numbers]) => isLabel || numbers === numbersOf(current))
      .map(({ 0: mention, 1: numbers = "", index: offset }) => {
        const end = comment.start + offset + mention.length;
        return replaceText({ source: comment.source, start: end - numbers.length, end }, numbersOf(tag));
      });
  });
}
