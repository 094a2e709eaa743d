import { resolve } from "node:path";
import type { Site } from "../../config/walk/sites.js";
import type { Range } from "../../diagnostics/source.js";
import { isWithin, upwards } from "../../util/paths.js";
import { textsOf, textsWithin } from "../guesses/guess.js";
import { trimmed } from "../guesses/text-functions.js";
import {
  ANY_INPUT,
  ANY_TEXT,
  globTexts,
  holesIn,
  isExact,
  join,
  knownEnd,
  knownPart,
  knownStart,
  leadsUp,
  mapKnown,
  mapStart,
  mayLeadAnywhere,
  piecesOf,
  replaceKnown,
  splitKnown,
  type Text,
} from "../guesses/texts.js";
import { type InputChain, via } from "./inputs.js";
import type { CalledFolder } from "./module-graph.js";
import { afterLastUp, type PathPattern, pathPattern } from "./path-pattern.js";
import type { PathSigns } from "./path-signs.js";
import type { RootTree } from "./root-tree.js";
import { sitesOf } from "./sites.js";

/** How many other folders are tried as the place where a command runs. */
const MAX_WORKING_FOLDERS = 20;

interface TextOrigin {
  readonly range: Range | undefined;
  /** Whether the texts may hold the content of a file. */
  readonly isFromFile?: () => boolean;
  /** The texts of the arguments beside them, of which one may be the folder where a command runs. */
  readonly besides?: () => Text[];
}

/** Adds what a root's own commands name, such as Terragrunt's hooks. They are read as a provisioner's command is. */
export function addCommandReads(tree: RootTree): void {
  const { root, folder } = tree;
  for (const { words, directory, range } of folder.commands ?? []) {
    const starts = typeof directory === "string" ? [directory] : [...new Set([...tree.starts, root.directory])];
    const named = typeof directory === "object" ? textsOf([directory]) : [];
    const reads = new TextReads(tree, undefined, starts);
    const chain = via(undefined, root.directory, "reads", range);
    reads.read(textsWithin([words]), chain, { range, besides: () => named });
    reads.read(named, chain, { range });
  }
}

/**
 * The one reader of command lines, and of other texts that leave the engine, such as a provider's arguments. Any file,
 * folder or glob that such a text names counts as read.
 */
export class TextReads {
  /** With `signs`, a text that has none of them is passed over. `starts` are where relative paths start. */
  constructor(
    private readonly tree: RootTree,
    private readonly signs: PathSigns | undefined,
    private readonly starts = tree.starts,
  ) {}

  /** For an argument of a provider, a provisioner or a remote module. */
  readArgument(node: CalledFolder, site: Site, isFromFile: () => boolean): void {
    const range = site.attribute.expression;
    const isBeside = (other: Site): boolean =>
      other !== site && other.blocks.at(-1) === site.blocks.at(-1) && other.attribute.name !== "for_each";
    const besides = (): Text[] =>
      sitesOf(site.part).flatMap((other) => (isBeside(other) ? textsOf(node.valueAt(other)) : []));
    const chain = via(node.chain, node.module.directory, "reads", range);
    this.read(textsWithin(node.valueAt(site)), chain, { range, isFromFile, besides });
  }

  read(texts: readonly Text[], chain: InputChain, origin: TextOrigin): void {
    const { signs } = this;
    const matters = (text: Text): boolean =>
      !signs || holesIn(text).includes(ANY_TEXT) || piecesOf(text).some((piece) => signs.isIn(piece));
    const leadingUp = new Set<Text>();
    const words: Text[] = [];
    for (const text of texts.filter(matters)) {
      // A script in a file mostly runs on another machine, where its `cd ..` has nothing to do with the repository.
      const isScript = knownPart(text).trim().includes("\n") && origin.isFromFile?.() === true;
      for (const path of pathsIn(text)) {
        if (matters(path))
          this.readPath(
            path,
            chain,
            origin.range,
            isScript ? "script" : texts.length === 1 && path === text ? "whole" : "part",
          );
        if (isScript) continue;
        words.push(path);
        if (leadsUp(path) && matters(path)) leadingUp.add(path);
      }
    }
    if (leadingUp.size > 0) this.readFromElsewhere([...leadingUp], [...words, ...(origin.besides?.() ?? [])], chain);
  }

  /** `place` says whether the path is all that an argument can be, a part of that, or a word of a script in a file. */
  private readPath(path: Text, chain: InputChain, range: Range | undefined, place: "whole" | "part" | "script"): void {
    const { tree } = this;
    for (const pattern of this.starts.map((start) => pathPattern(path, start))) {
      if (pattern) {
        if (tree.isElsewhere(path, pattern)) continue;
        if (place === "whole" || !this.holdsRoot(pattern)) tree.inputs.everythingAt(pattern, chain);
        else if (place === "part" && pattern.base) tree.inputs.workingFolder(pattern.base, chain);
      } else if (holesIn(path).includes(ANY_TEXT)) {
        const detail = "A path may go into this value, and tftree cannot work out where it leads.";
        tree.inputs.giveUp("unknown-path", range, detail);
      }
    }
  }

  /** A relative path need not start at the root: a command may run in a folder that is named beside it. */
  private readFromElsewhere(paths: readonly Text[], besides: readonly Text[], chain: InputChain): void {
    const { inputs, root, shared } = this.tree;
    const { repository } = shared;
    const folders = this.existing("directory", besides, this.starts);
    for (const folder of folders.length > MAX_WORKING_FOLDERS ? [] : folders) {
      for (const pattern of paths.map((path) => pathPattern(path, folder))) {
        if (pattern && !this.holdsRoot(pattern)) inputs.everythingAt(pattern, chain);
      }
    }
    // Or a remote module puts a folder of its own before it. It then leads to a file beside a folder above the root.
    const above = [...upwards(root.directory)].filter((folder) => repository.has(folder));
    const astray = paths.filter((path) => this.existing("file", [path], this.starts).length === 0);
    const ends = astray.map((path) => join([".", afterLastUp(path)]));
    for (const file of this.existing("file", ends, above)) inputs.path(file, chain);
  }

  private existing(kind: "file" | "directory", texts: readonly Text[], starts: readonly string[]): string[] {
    const { repository } = this.tree.shared;
    const lines = texts.filter(isExact).filter((text) => !text.includes("\n"));
    const paths = new Set(starts.flatMap((start) => lines.map((text) => resolve(start, text))));
    return [...paths].filter((path) => repository.has(path) && repository.kind(path) === kind);
  }

  /** Whether a pattern takes all of the root's folder, or of one above it. */
  private holdsRoot({ base, rest = "" }: PathPattern): boolean {
    return base !== undefined && isWithin(this.tree.root.directory, base) && !/\w/.test(knownPart(rest));
  }
}

const MAX_PATH_LENGTH = 4096;
const WORKING_FOLDER = /\$\(pwd\)|`pwd`|\$\{PWD\}|\$PWD\b/g;
const SHELL_VALUE = /(\$\([^()]*\)|\$\{[^{}]*\}|\$\w+)/;
const SEPARATORS = /[\s"'`=,;|&()<>:@[\]]+/;

/** The parts of a text that may be paths or globs: all of it, and each word if it is a command line or a document. */
function pathsIn(text: Text): Text[] {
  const plain = mapKnown(text, (piece) => piece.replace(WORKING_FOLDER, ".").replace(/\bfileb?:\/\//g, " "));
  const withSlashes = mapKnown(plain, (piece) => piece.replace(/\\+/g, "/"));
  const lines = new Set([plain, replaceKnown(plain, SHELL_VALUE, () => ANY_INPUT), withSlashes]);
  const words = [...lines].flatMap((line) => [
    ...splitKnown(line, SEPARATORS),
    ...splitKnown(line, /\s+/),
    ...['"', "'"].flatMap((quote) => splitKnown(line, quote).slice(1, -1)),
  ]);
  // A plain word of a sentence is no path, though a folder may have its name.
  const pathLike = [...new Set(words)].filter((word) => /[./]/.test(knownPart(word)));
  const withoutOptions = pathLike.map((word) => mapStart(word, (start) => start.replace(/^-\w(?=\.\.?\/)/, "")));
  const isOneLine = (known: string): boolean => known.length < MAX_PATH_LENGTH && !known.includes("\n");
  const paths = [trimmed(text), ...withoutOptions].filter((word) => word !== "" && isOneLine(knownPart(word)));
  return [...new Set(paths.flatMap((word) => [word, ...globTexts(word)]))].filter(saysEnough);
}

/** Nearly any text could be some path. One that is known only in part counts if that part looks like one. */
function saysEnough(word: Text): boolean {
  if (isExact(word) || holesIn(word).includes(ANY_TEXT) || leadsUp(word)) return true;
  if (mayLeadAnywhere(word)) return /\/[^/]+\.\w+$/.test(knownEnd(word));
  return knownStart(word).includes("/") || /\.\w+$/.test(knownEnd(word));
}
