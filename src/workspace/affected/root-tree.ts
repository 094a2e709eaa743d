import { isAbsolute, resolve } from "node:path";
import type { Variable } from "../../config/blocks/variable.js";
import type { Module } from "../../config/module.js";
import type { TestFile } from "../../config/test-files/test-file.js";
import { type Diagnostic, ignoreProblems } from "../../diagnostics/diagnostic.js";
import { readAttributes, readBody } from "../../hcl/schema.js";
import type { Attribute, Body } from "../../hcl/syntax.js";
import { type Deployment, possibleWorkspaces } from "../../load/deployments/index.js";
import { namedVariableFiles } from "../../load/deployments/variable-inputs.js";
import type { Loader } from "../../load/loader.js";
import { readModule, readTests } from "../../load/modules/folder-reader.js";
import { assemble } from "../../load/modules/remote-modules.js";
import { fileAccessOf } from "../../load/repository/index.js";
import type { Root } from "../../load/root.js";
import { getsSameFromStacks, unitOf } from "../../load/terragrunt/index.js";
import type { WorkingFolder } from "../../load/working-folder.js";
import { fromTexts, type Guess, OUTSIDE, PLAIN, union, wildcard } from "../guesses/guess.js";
import { GuessScope, GuessTree, MergedScope } from "../guesses/scope.js";
import { ANY_BELOW, ANY_NAME, globTexts, join, knownStart, type Text } from "../guesses/texts.js";
import { Inputs, via } from "./inputs.js";
import { type CalledFolder, ModuleGraph } from "./module-graph.js";
import { type PathPattern, pathPattern } from "./path-pattern.js";
import { RootVariables } from "./root-variables.js";
import { ownFolder, type SharedFacts } from "./shared-facts.js";
import { UnitReads } from "./terragrunt-reads.js";

/** The modules of one root, found without installing or reading any remote one, and the values in them. */
export class RootTree {
  readonly inputs: Inputs;
  readonly folder: WorkingFolder;
  readonly graph: ModuleGraph = new ModuleGraph(this, () => this.guesses);
  /** The root module. There are two if the engines read different files, and nothing says which engine is used. */
  readonly tops: readonly CalledFolder[];
  readonly tests: readonly TestFile[];
  /** The folders that are called, and that are missing or empty. */
  readonly absentModules: string[] = [];
  private readonly module: Module;
  private readonly unitReads: UnitReads | undefined;
  private rootVariables: RootVariables | undefined;
  private guessTree: GuessTree | undefined;

  constructor(
    readonly root: Root,
    readonly shared: SharedFacts,
    withTests = root.loader.options.tests !== false,
    /** Without one, a value is any that some deployment gives. */
    readonly deployment?: Deployment,
  ) {
    this.inputs = new Inputs(shared.repository);
    this.folder = assemble(root);
    this.module = root.loader.loadModule(root.directory);
    const unreadable: Diagnostic[] = [];
    this.tests = withTests ? readTests(root, this.folder, unreadable) : [];
    for (const { range, detail } of unreadable) this.inputs.giveUp("unknown-calls", range, detail);

    const isOwn = this.module.directory === root.directory;
    const chain = isOwn ? undefined : via(undefined, root.directory, "calls");
    this.tops = this.graph.readingsOf(this.module).map((module) => this.graph.add(module, chain));
    for (const top of this.tops) top.ownScopes.push(() => this.plainScope(top.module));
    const unit = root.kind === "unit" ? unitOf(root) : undefined;
    this.unitReads = unit?.hasOpenValues ? new UnitReads(this, unit, this.guesses, this.module) : undefined;
    for (const source of this.unitReads?.sources ?? []) this.addOtherSource(source);
    for (const test of this.tests) this.addTest(test);
    this.graph.run();
  }

  get variables(): RootVariables {
    this.rootVariables ??= new RootVariables(this.root, this.folder, this.module, this.deployment);
    return this.rootVariables;
  }

  /** Where relative paths start. Terragrunt copies a unit's own files into the folder of its source. */
  get starts(): string[] {
    return [...new Set([this.module.directory, ownFolder(this.root)])];
  }

  /** Whether a path is absolute and starts outside the repository, as one for another machine does. */
  isElsewhere(path: Text, { base }: PathPattern): boolean {
    return isAbsolute(knownStart(path)) && base !== undefined && !this.shared.repository.has(base);
  }

  /** Where the expressions of a test file are worked out. */
  testScope(test: TestFile): TestScope {
    return new TestScope(test, this.plainScope(this.module));
  }

  private get guesses(): GuessTree {
    const { root, shared } = this;
    const workspaces = possibleWorkspaces(root, this.deployment);
    this.guessTree ??= new GuessTree(this.module, {
      files: fileAccessOf(root, this.folder),
      workspace: workspaces ? fromTexts(workspaces) : PLAIN,
      // What a library module's callers pass is theirs to answer for.
      missing: shared.isLibrary(root.directory) ? wildcard(ANY_BELOW) : OUTSIDE,
      calleesOf: (call) => this.graph.calleesOf(call),
      contentsOf: (path) => this.contentsOf(path),
      parseTemplate: (text) => shared.repository.parseTemplate(text),
    });
    return this.guessTree;
  }

  private contentsOf(path: Text): Guess {
    if (knownStart(path).startsWith("~")) return OUTSIDE;
    return this.starts.flatMap((start) => {
      const pattern = pathPattern(path, start);
      if (!pattern || this.isElsewhere(path, pattern)) return OUTSIDE;
      const texts = this.shared.repository.textsFitting(pattern);
      return pattern.base === undefined ? [...texts, ...OUTSIDE] : texts;
    });
  }

  private plainScope(module: Module): GuessScope {
    const argument = (variable: Variable): Guess | undefined => {
      const given = this.variables.valueOf(variable);
      return given && this.unitReads ? union([given, this.unitReads.inputOf(variable.name)]) : given;
    };
    return new GuessScope(this.guesses, module, { argument });
  }

  /** A module that a unit takes under another environment variable or feature. */
  private addOtherSource(folder: string): void {
    const { files, engine, directory } = this.root;
    const { end, chain } = this.inputs.path(folder, via(undefined, directory, "calls"));
    const module = end === this.module.directory ? undefined : readModule(files, end, engine);
    if (module && "calls" in module) this.graph.add(module, chain).ownScopes.push(() => this.plainScope(module));
  }

  private addTest(test: TestFile): void {
    const scope = (): TestScope => this.testScope(test);
    for (const top of this.tops) top.ownScopes.push(() => scope().tested(top.module));
    for (const call of test.runs.flatMap((run) => run.call ?? [])) {
      const outer = via(undefined, this.root.directory, "tests-with", call.range);
      for (const { module, chain } of this.graph.targetsOf(call, this.module, scope, outer)) {
        this.graph.add(module, chain).ownScopes.push(() => scope().tested(module));
      }
    }
  }
}

function variablesIn(body: Body): Attribute[] {
  const { blocks } = readBody(body, { blocks: { variables: [] }, open: true });
  return blocks.flatMap((block) => readAttributes(block.body, ignoreProblems));
}

/** Every value that a test file gives a variable, for the whole file or for one run. */
export function testArguments({ body, runs }: TestFile): Attribute[] {
  return [body, ...runs.map(({ block }) => block.body)].flatMap(variablesIn);
}

/** In a test file, `var` has the file's own variables, whether or not the root module declares them. */
class TestScope extends MergedScope {
  constructor(
    private readonly test: TestFile,
    private readonly plain: GuessScope,
  ) {
    super(plain.tree, plain.module, () => [plain]);
  }

  override variable(name: string): Guess {
    const given = variablesIn(this.test.body).find((attribute) => attribute.name === name);
    return given ? this.plain.evaluate(given.expression) : super.variable(name);
  }

  /** The scope of a module that the file's runs test. A run that does not set a variable leaves it its default. */
  tested(module: Module): GuessScope {
    const all = testArguments(this.test);
    const argument = ({ name, default: fallback }: Variable): Guess => {
      const given = all.filter((attribute) => attribute.name === name);
      const usual = this.module.variables.has(name) && given.length === 0 && module !== this.module;
      const values = given.map(({ expression }) => this.evaluate(expression));
      return union([...values, fallback ? [fallback] : [], usual ? this.plain.variable(name) : []]);
    };
    return new GuessScope(this.tree, module, { argument });
  }
}

/** These say that a part of a unit's own text was passed over. */
const UNREAD_TEXT = ["terragrunt-unsupported", "syntax-error", "invalid-json", "unreadable-file", "encrypted-file"];

/** Adds the inputs that a Root itself names: its folder, its variable files, its tests, and what a unit is made from. */
export function addDeclaredInputs({ root, folder, inputs, tests }: RootTree, before?: Loader): void {
  const { directory, loader } = root;
  const own = via(undefined, directory, "contains");
  inputs.path(directory, own);
  inputs.module(ownFolder(root), ownFolder(root) === directory ? undefined : via(undefined, directory, "reads"));
  for (const file of namedVariableFiles(root, folder)) {
    inputs.path(file, via(undefined, directory, "takes-variables-from"), true);
  }
  // A change to a stack reaches only the units that it gives something else.
  const isSame = root.kind === "unit" && before !== undefined && getsSameFromStacks(root, before.root(directory));
  const spared = new Set(isSame ? folder.stackReads : []);
  for (const path of folder.reads ?? [])
    if (!spared.has(path)) inputs.files({ base: path }, via(undefined, directory, "reads"));
  const problems = [...root.diagnostics, ...(folder.diagnostics ?? [])];
  const unread = root.kind === "unit" ? problems.find(({ code }) => UNREAD_TEXT.includes(code)) : undefined;
  if (unread)
    inputs.giveUp("unknown-path", unread.range, `tftree cannot tell which files a unit uses. ${unread.detail}`);

  if (loader.options.tests === false) return;
  for (const { source, body } of tests) {
    inputs.path(source.filename, own);
    if (body.truncated)
      inputs.giveUp("unknown-calls", { source, start: 0, end: 0 }, "This test file has a syntax error.");
  }
  // The folder may be a module of its own, or lie outside the root, and a test file in it may be gone.
  const base = resolve(folder.directory, loader.options.testDirectory ?? "tests");
  const hasFolder =
    loader.options.testDirectory || root.files.listOrEmpty(folder.directory).some(({ name }) => name === "tests");
  for (const ending of hasFolder ? ["test.hcl", "test.json"] : [])
    inputs.files({ base, rest: join([ANY_NAME, ending]) }, own);
}

/** Adds what `reads` names in the project file, which may differ by deployment. */
export function addProjectReads({ root, inputs, deployment }: RootTree): void {
  const { directory, declared } = root;
  const { reads } = (deployment && declared.find(({ name }) => name === deployment.name)) ?? root;
  for (const globs of reads) {
    for (const pattern of globs.patterns.flatMap(globTexts).map((text) => pathPattern(text, globs.directory))) {
      if (pattern) inputs.everythingAt(pattern, via(undefined, directory, "reads"));
    }
  }
}
