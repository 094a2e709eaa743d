import type { Module } from "../../config/module.js";
import { partsOf } from "../../config/walk/parts.js";
import type { Site } from "../../config/walk/sites.js";
import { namesPattern, traitsOf } from "../../hcl/functions/traits.js";
import { parseBody } from "../../hcl/parse-body.js";
import type { Attribute, Body } from "../../hcl/syntax.js";
import { FileProblem } from "../../load/files/files.js";
import { isStackFile } from "../../load/files/folder-kinds.js";
import { memoize } from "../../util/memoize.js";
import { childPath } from "../../util/paths.js";
import { GuessContext } from "../guesses/context.js";
import { lazily, textsOf, textsWithin } from "../guesses/guess.js";
import type { GuessScope } from "../guesses/scope.js";
import { knownPart } from "../guesses/texts.js";
import { FunctionReads, MAY_READ, type ReadCall, readCallsIn } from "./function-reads.js";
import { via } from "./inputs.js";
import type { CalledFolder } from "./module-graph.js";
import { type NodeSite, PathFlow } from "./path-flow.js";
import type { PathPattern } from "./path-pattern.js";
import type { PathSigns } from "./path-signs.js";
import type { RootTree } from "./root-tree.js";
import { addProjectReads, testArguments } from "./root-tree.js";
import { sitesMatching, sitesOf } from "./sites.js";
import { addCommandReads, TextReads } from "./text-reads.js";

const readingSites = /* @__PURE__ */ memoize((module: Module): { site: Site; read: ReadCall }[] =>
  sitesMatching(module, MAY_READ).flatMap((site) =>
    readCallsIn(site.attribute.expression, site.bindings).map((read) => ({ site, read })),
  ),
);

const CUTS = new RegExp(`${namesPattern(({ gives }) => gives === "piece")}\\s*[(#/]`);

const cuttingSites = /* @__PURE__ */ memoize((module: Module) => new Set(sitesMatching(module, CUTS)));

/** A call that reads files, by the argument that holds it. */
interface FollowedCall extends NodeSite {
  /** Those whose text goes into the argument. */
  readonly files: readonly PathPattern[];
}

/** Adds the files that a root's expressions and `reads` name to its inputs. With `signs`, a text that has none is passed over. */
export function addValueReads(tree: RootTree, signs: PathSigns | undefined): void {
  addProjectReads(tree);
  const texts = new TextReads(tree, signs);
  const functions = new FunctionReads(tree, texts);
  const calls = followCalls(tree, functions);
  const fault = (!tree.shared.onlyCode || calls.length > 0) && tree.variables.fault();
  if (fault) {
    const detail =
      "This tfvars file cannot be read in full, and may set a variable to any path. Mend it, or rename it.";
    tree.inputs.giveUp("unknown-variables", fault.range, detail);
  }

  if (!tree.shared.onlyCode) addHandedPaths(tree, texts, calls, signs);
  const readBody = (body: Body, scope: GuessScope): void => {
    const context = new GuessContext(scope);
    for (const { name, expression } of argumentsIn(body)) {
      for (const call of readCallsIn(expression)) functions.follow(call, context, undefined);
      if (name === "condition" || name === "error_message") continue;
      const chain = via(undefined, tree.root.directory, "reads", expression);
      texts.read(textsWithin(context.guess(expression)), chain, { range: expression });
    }
  };
  for (const test of tree.tests) readBody(test.body, tree.testScope(test));
  for (const { scope } of tree.root.kind === "stack" ? tree.tops : []) {
    for (const body of stackBodies(tree)) readBody(body, scope);
  }
  // All that such a unit passes goes to a remote module.
  if (tree.folder.source) {
    texts.read(tree.variables.allTexts(), via(undefined, tree.root.directory, "reads"), { range: undefined });
  }
}

/** The paths that go to a program, a provider or a remote module. tftree itself never opens those. */
function addHandedPaths(
  tree: RootTree,
  texts: TextReads,
  calls: readonly FollowedCall[],
  signs: PathSigns | undefined,
): void {
  addCommandReads(tree);
  const flow = signs ? flowOfSigns(tree, signs, calls) : new PathFlow(tree.graph);
  for (const { node, site } of signs ? sitesThatCut(tree, calls) : allSites(tree)) flow.addSite(node, site);
  const sitesFromFiles = lazily(
    () =>
      new Set(
        flowOfFiles(tree, calls)
          .run()
          .map(({ site }) => site),
      ),
    new Set(),
  );
  for (const { node, site } of flow.run()) texts.readArgument(node, site, () => sitesFromFiles().has(site));
}

function allSites({ graph }: RootTree): NodeSite[] {
  return [...graph.modules.values()].flatMap((node) =>
    partsOf(node.module)
      .flatMap(sitesOf)
      .map((site) => ({ node, site })),
  );
}

/** Starts where the text of a file comes in. With `signs`, only if that text has one. */
function flowOfFiles(tree: RootTree, calls: readonly FollowedCall[], signs?: PathSigns): PathFlow {
  const flow = new PathFlow(tree.graph);
  for (const { node, site, files } of calls) {
    if (files.some((pattern) => !signs || signs.textsAmong(pattern).length > 0)) flow.addSite(node, site);
  }
  for (const node of tree.graph.modules.values()) {
    for (const resource of node.module.resources.values()) {
      const texts = textsOf(node.scope.localFileText(resource) ?? []);
      if (texts.some((text) => !signs || signs.isWrittenIn(knownPart(text))))
        flow.addAttribute(node, resource.address, "content");
    }
  }
  return flow;
}

/** Starts at each text with a sign: in a file that is read, in the configuration, or in the value of a variable. */
function flowOfSigns(tree: RootTree, signs: PathSigns, calls: readonly FollowedCall[]): PathFlow {
  const flow = flowOfFiles(tree, calls, signs);
  for (const node of tree.graph.modules.values()) {
    for (const site of signs.sitesIn(node.module)) flow.addSite(node, site);
    for (const name of variablesWith(signs, tree, node)) flow.addVariable(node, name);
  }
  return flow;
}

/**
 * The prefilter drops "../tools" when only src/ has changed. But "${dirname("../tools")}/src" is "../src", so every
 * argument in which such a path may be cut is evaluated.
 */
function sitesThatCut(tree: RootTree, calls: readonly FollowedCall[]): NodeSite[] {
  if (![...tree.graph.modules.keys()].some((module) => cuttingSites(module).size > 0)) return [];
  const flow = flowOfSigns(tree, tree.shared.anyWayOut, calls);
  flow.run();
  return flow.reached.filter(({ node, site }) => cuttingSites(node.module).has(site));
}

/** Follows each call that reads files. */
function followCalls(tree: RootTree, functions: FunctionReads): FollowedCall[] {
  const nodes = [...tree.graph.modules.values()];
  const reads = nodes.flatMap((node) => readingSites(node.module).map((read) => ({ node, ...read })));
  const follow = ({ node, site, read }: (typeof reads)[number]) => {
    return { node, site, files: functions.follow(read, node.contextAt(site), node.chain) };
  };
  const rendersText = ({ read }: (typeof reads)[number]): boolean =>
    !traitsOf(read.call).reads && !!traitsOf(read.call).renders;
  const followed = reads.filter((read) => !rendersText(read)).map(follow);

  // `templatestring` is mostly given data, which is slow to work out. It reads nothing unless some text has a call in it.
  const rendering = reads.filter(rendersText);
  const { callsInText } = tree.shared;
  const mayRead = (): boolean =>
    followed.some(({ files }) => files.some((pattern) => callsInText.textsAmong(pattern).length > 0)) ||
    nodes.some((node) => callsInText.sitesIn(node.module).length + variablesWith(callsInText, tree, node).length > 0);
  return rendering.length > 0 && mayRead() ? [...followed, ...rendering.map(follow)] : followed;
}

/** The variables of a root module, or of a test's, that may be given a text with one of these signs. */
function variablesWith(signs: PathSigns, tree: RootTree, { module, ownScopes }: CalledFolder): string[] {
  if (ownScopes.length === 0) return [];
  const tested = new Set(tree.tests.flatMap(testArguments).map(({ name }) => name));
  return [...module.variables.keys()].filter((name) => tested.has(name) || tree.variables.mayHold(name, signs));
}

/** All arguments but the source of a module, which is followed as a call. */
function argumentsIn({ attributes, blocks }: Body, type = ""): Attribute[] {
  const own = attributes.filter(({ name }) => name !== "source" || (type !== "module" && type !== "component"));
  return [...own, ...blocks.flatMap((block) => argumentsIn(block.body, block.type))];
}

function stackBodies({ root: { files, directory } }: RootTree): Body[] {
  const sources = files
    .namesIn(directory)
    .filter(isStackFile)
    .map((name) => files.source(childPath(directory, name)));
  return sources.flatMap((source) => (source instanceof FileProblem ? [] : parseBody(source)));
}
