import { perModule } from "../../config/per-module.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { type Range, textOf } from "../../diagnostics/source.js";
import { jsonTemplate } from "../../hcl/json-string.js";
import { forgetContents } from "../../hcl/native/nodes.js";
import { asKeyword } from "../../hcl/references.js";
import type { Attribute, Block, Body, CallExpression, Expression } from "../../hcl/syntax.js";
import { childrenOf } from "../../hcl/walk.js";
import { type Context, functionName } from "../guesses/expression.js";
import { globTexts } from "../guesses/functions.js";
import { ANY_TEXT, ANYTHING, allOf, concatenate, type Guess, lazy, textsOf } from "../guesses/guess.js";
import { anyEntry, withIterator } from "../guesses/scope.js";
import { writtenSource } from "../outline.js";

const NAMES = "file(?:exists|set|base64(?:sha256|sha512)?|md5|sha1|sha256|sha512)?|templatefile|templatestring";
const FILE_FUNCTION = new RegExp(`^(?:${NAMES})$`);
/** A comment may stand before the bracket, and JSON may spell any letter as an escape. */
export const MAY_READ = new RegExp(`(?:${NAMES})\\s*[(/#\\\\]|\\\\u00`);
const PATH_NAME = /^(?:chart|context|filename|program|source|(?:\w+_)?(?:path|dir|directory|file|folder))$/;
/** These name a folder that is taken whole, as by an archive or an image build. */
const PACKED_NAME = /^(?:chart|context|source_dir|source_path)$/;
const DEEPEST_PATH = 4;
const PATH_TEXT = /\bpath\.(?:module|root|cwd)|"\.\.\//;
/** Fits the text of each block in native syntax that has such a name or text. */
const MAY_HAVE_PATH = /chart|context|program|\bsource|path|dir|file|folder|"\.\.\//;

/** A place where a configuration names files. */
export interface Read {
  /**
   * - `file`: a function reads the files
   * - `template`: it also renders them, with `variables`
   * - `inline-template`: it renders the texts themselves
   * - `argument`: the path is handed to a provider or a remote module, which may well read it
   * - `packed`: an argument that takes all of a folder
   */
  readonly kind: "file" | "template" | "inline-template" | "argument" | "packed";
  /** They may be only partly known. */
  readonly texts: readonly string[];
  readonly range: Range;
  readonly variables?: () => Guess;
}

/** An argument that may name files, and the blocks around it, outermost first. */
export interface Site {
  readonly attribute: Attribute;
  readonly blocks: readonly Block[];
  readonly mayBePath: boolean;
}

/** The few arguments of a module that need a closer look. */
export const sitesIn = /* @__PURE__ */ perModule((module): readonly Site[] => {
  const sites: Site[] = [];
  const visit = (body: Body, blocks: readonly Block[], mayRead: boolean, takesPaths: boolean): void => {
    for (const attribute of body.attributes) {
      const text = textOf(attribute);
      const isSource = attribute.name === "source" && blocks[0]?.type === "module";
      const mayBePath = takesPaths && !isSource && (PATH_NAME.test(attribute.name) || PATH_TEXT.test(text));
      if (mayBePath || (mayRead && MAY_READ.test(text))) sites.push({ attribute, blocks, mayBePath });
    }
    for (const block of body.blocks) visit(block.body, [...blocks, block], mayRead, takesPaths);
  };
  for (const file of module.files) {
    const mayRead = MAY_READ.test(file.source.text);
    const remoteCalls = file.calls.filter((call) => !writtenSource(call)?.startsWith("."));
    const handedOn = new Set([...file.resources, ...file.providers, ...remoteCalls].map(({ block }) => block));
    for (const block of handedOn) {
      const text = textOf(block);
      if (!file.source.isJson && !MAY_HAVE_PATH.test(text) && !(mayRead && MAY_READ.test(text))) continue;
      visit(block.body, [block], mayRead, true);
      if (block.type !== "module") forgetContents(block);
    }
    if (!mayRead) continue;
    // In JSON this looks at those blocks a second time, with `each` unknown, so they are left out by name.
    const attributes = file.body.attributes.filter(({ name }) => !["resource", "data", "ephemeral"].includes(name));
    visit(
      { ...file.body, attributes, blocks: file.body.blocks.filter((block) => !handedOn.has(block)) },
      [],
      true,
      false,
    );
  }
  return sites;
});

function enterBlock(context: Context, { type, labels, body }: Block, isOutermost: boolean): Context {
  const argument = (wanted: string): Expression | undefined =>
    body.attributes.find(({ name }) => name === wanted)?.expression;
  const collection = type === "dynamic" || isOutermost ? argument("for_each") : undefined;
  if (!collection) return context;
  const iterator = argument("iterator");
  const name = isOutermost ? "each" : ((iterator && asKeyword(iterator)) ?? labels[0] ?? "");
  // An override file may give the block another collection.
  if (context.scope.module.files.some(({ isOverride }) => isOverride)) return context.bind(name, () => ANYTHING);
  return withIterator(context, name, collection);
}

export function readsAt({ attribute, blocks, mayBePath }: Site, outer: Context): Read[] {
  // A block's own `for_each` is worked out before its iterator exists.
  const around = attribute.name === "for_each" ? blocks.slice(0, -1) : blocks;
  const context = around.reduce((inner, block, index) => enterBlock(inner, block, index === 0), outer);
  const { expression } = attribute;
  const reads = readsIn(expression, context);
  if (mayBePath && (reads.length === 0 || PATH_NAME.test(attribute.name))) {
    const kind = PACKED_NAME.test(attribute.name) ? "packed" : "argument";
    reads.push({ kind, texts: textsWithin(context.guess(expression), DEEPEST_PATH), range: expression });
  }
  return reads;
}

/** The texts of a value, and of the lists and objects in it. */
function textsWithin(guess: Guess, depth: number): string[] {
  if (depth === 0 || guess.length === 0) return textsOf(guess);
  return [...new Set([...textsOf(guess), ...textsWithin(allOf(guess, "value"), depth - 1)])];
}

/** Every call counts, also one in a branch that is not taken. */
export function readsIn(expression: Expression, outer: Context): Read[] {
  const reads: Read[] = [];
  const visit = (node: Expression, context: Context): void => {
    if (node.kind === "json-string") {
      const template = jsonTemplate(node, ignoreProblems);
      if (template) visit(template, context);
    } else if (node.kind === "for" || node.kind === "template-for") {
      visit(node.collection, context);
      const inner = context.bindLoop(node, anyEntry(context, node.collection));
      for (const child of childrenOf(node).slice(1)) visit(child, inner);
    } else {
      if (node.kind === "call" && FILE_FUNCTION.test(functionName(node))) reads.push(readOf(node, context));
      for (const child of childrenOf(node)) visit(child, context);
    }
  };
  visit(expression, outer);
  return reads;
}

function readOf(call: CallExpression, context: Context): Read {
  const name = functionName(call);
  const argument = (index: number): Guess => {
    const node = call.arguments[index];
    return node && !(call.expandsLast && node === call.arguments.at(-1)) ? context.guess(node) : ANYTHING;
  };
  const texts = textsOf(argument(0));
  if (name.startsWith("template")) {
    const variables = lazy(() => argument(1));
    return { kind: name === "templatefile" ? "template" : "inline-template", texts, range: call, variables };
  }
  if (name !== "fileset") return { kind: "file", texts, range: call };
  const folders = texts.map((text) => (text === "" ? "./" : text.endsWith(ANY_TEXT) ? text : `${text}/`));
  return { kind: "file", texts: textsOf(concatenate([folders, globTexts(argument(1))])), range: call };
}
