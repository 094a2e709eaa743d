// What a Terragrunt unit reads under other values than those that loading has used: another environment variable, another
// feature, or the outputs of a dependency. What loading has read is among the working folder's `reads`.

import { dirname } from "node:path";
import type { Module } from "../../config/module.js";
import { type Range, textOf } from "../../diagnostics/source.js";
import type { Attribute } from "../../hcl/syntax.js";
import { isKnown } from "../../hcl/values/measure.js";
import { argumentsOf, type ConfigFile, type Section, sectionsIn } from "../../load/terragrunt/config-file.js";
import { Evaluation } from "../../load/terragrunt/evaluation.js";
import { FileScope } from "../../load/terragrunt/file-scope.js";
import { READING_FUNCTIONS } from "../../load/terragrunt/path-functions.js";
import type { Setting } from "../../load/terragrunt/settings.js";
import { isLocalPath } from "../../load/terragrunt/source.js";
import { openStack, type Stack } from "../../load/terragrunt/stack-file.js";
import type { Unit } from "../../load/terragrunt/unit.js";
import { memoize } from "../../util/memoize.js";
import { argumentOf } from "../guesses/calls.js";
import { allOf } from "../guesses/collections.js";
import { type Guess, textsOf, textsWithin } from "../guesses/guess.js";
import type { GuessTree } from "../guesses/scope.js";
import { TerragruntGuesses, type TerragruntScope } from "../guesses/terragrunt.js";
import {
  ANY_NAME,
  ANY_TEXT,
  globTexts,
  holesIn,
  isExact,
  join,
  knownPart,
  knownStart,
  mapKnown,
  mapStart,
  mayLeadAnywhere,
  splitKnown,
  type Text,
} from "../guesses/texts.js";
import { FunctionReads, MAY_READ, mayBeMade, type ReadCall, readCallsIn } from "./function-reads.js";
import { via } from "./inputs.js";
import { pathPattern } from "./path-pattern.js";
import type { RootTree } from "./root-tree.js";
import { TextReads } from "./text-reads.js";

const readCallsOf = /* @__PURE__ */ memoize((config: ConfigFile): ReadCall[] => {
  const readsPath = new RegExp(`\\b(?:${Object.keys(READING_FUNCTIONS).join("|")})\\b`);
  const mayRead = (attribute: Attribute): boolean =>
    [MAY_READ, readsPath].some((pattern) => pattern.test(textOf(attribute)));
  const attributes = argumentsOf(config).map(({ attribute }) => attribute);
  return attributes.filter(mayRead).flatMap(({ expression }) => readCallsIn(expression, undefined, readsPath));
});

/** Guessing opens further files, which must not become part of the stack that was loaded. All its units share the copy. */
const reopened = /* @__PURE__ */ memoize(
  ({ evaluation, directory }: Stack) => openStack(new Evaluation(evaluation.reader, directory)).own,
);

export class UnitReads {
  private readonly guesses: TerragruntGuesses;
  private readonly functions: FunctionReads;
  private readonly inputs: ReadonlyMap<string, Setting>;
  private readonly visited = new Set<TerragruntScope>();
  /** The folders of the repository that the unit's source may be. */
  readonly sources = new Set<string>();

  constructor(
    private readonly tree: RootTree,
    private readonly unit: Unit,
    guesses: GuessTree,
    module: Module,
  ) {
    const { directory } = unit.evaluation;
    this.guesses = new TerragruntGuesses(guesses, module, (path) => this.filesFitting(path));
    this.inputs = unit.configuration.inputs.entries;
    this.functions = new FunctionReads(tree, new TextReads(tree, undefined));
    const stacks = unit.stacks.filter(({ evaluation }) => evaluation.hasOpenValues);
    const files = [
      ...unit
        .assuming({})
        .layers.flatMap(({ top: { file } }) => (file instanceof FileScope && !file.place.includedFrom ? file : [])),
      ...stacks.flatMap((stack) => reopened(stack) ?? []),
    ];
    for (const file of files) this.visit(this.guesses.scopeOf(file), file.evaluation.directory === directory);
  }

  /** All that an input may be. */
  inputOf(name: string): Guess {
    const input = this.inputs.get(name);
    return input && isKnown(input.value) ? this.guesses.guessAt(input.lead) : [];
  }

  /** `isMerged` is false for a file that is only read, whose `terraform` block sets nothing for the unit. */
  private visit(scope: TerragruntScope, isMerged: boolean): void {
    if (this.visited.has(scope)) return;
    this.visited.add(scope);
    const { config, base } = scope.file;
    for (const read of readCallsOf(config)) this.follow(read, scope);
    for (const section of config.includes) {
      for (const path of textsOf(scope.argument(section, "path"))) this.read(scope.locate(path, base), section.header);
      for (const included of scope.filesIncluded(section)) this.visit(included, isMerged);
    }
    for (const section of isMerged ? sectionsIn(config.top, "terraform") : []) this.visitSettings(scope, section);
  }

  private follow(read: ReadCall, scope: TerragruntScope): void {
    const { call, bindings } = read;
    if (!Object.hasOwn(READING_FUNCTIONS, call.name)) {
      this.functions.follow(read, scope.context, undefined);
      return;
    }
    const paths = argumentOf(call, 0, scope.context.inside(bindings));
    const texts = call.name === "mark_glob_as_read" ? textsOf(paths).flatMap(globTexts) : textsOf(paths);
    for (const path of texts)
      if (!mayLeadAnywhere(path) || mayBeMade(read, scope.context))
        this.read(scope.locate(path, scope.file.base), call);
    if (call.name === "read_terragrunt_config") for (const file of scope.filesRead(paths)) this.visit(file, false);
  }

  private visitSettings(scope: TerragruntScope, terraform: Section): void {
    const range = terraform.header;
    // A source that a later file replaces names nothing.
    const { source } = this.unit;
    const isReplaced = source && source.range.source !== range.source && source.file === this.unit.configuration.own;
    for (const text of isReplaced ? [] : textsOf(scope.argument(terraform, "source")))
      this.addSource(text, scope, range);
    for (const section of sectionsIn(terraform, "extra_arguments")) {
      const textsAt = (name: string): Text[] => textsOf(allOf(scope.argument(section, name), "value"));
      const named = textsAt("arguments")
        .filter((word) => /^--?var-file=|^(?!-).*\.tfvars/s.test(knownPart(word)))
        .map((word) => mapStart(word, (start) => start.replace(/^--?var-file=/, "")));
      const paths = [...textsAt("required_var_files"), ...textsAt("optional_var_files"), ...named];
      for (const path of paths)
        for (const start of this.tree.starts) this.read(scope.locate(path, start), section.header);
    }
    for (const hook of ["before_hook", "after_hook"].flatMap((type) => sectionsIn(terraform, type))) {
      const chain = via(undefined, this.tree.root.directory, "reads", hook.header);
      const words = textsWithin(scope.argument(hook, "execute")).filter((word) => !holesIn(word).includes(ANY_TEXT));
      new TextReads(this.tree, undefined).read(words, chain, { range: hook.header });
    }
  }

  private addSource(text: Text, scope: TerragruntScope, range: Range): void {
    const start = knownStart(text);
    if (text === "" || !isLocalPath(start) || start.startsWith("github.com/")) return;
    const [path = ""] = splitKnown(
      mapStart(text, () => start.replace(/^file:(\/\/|:)/, "")),
      "?",
    );
    const folder = scope.locate(
      mapKnown(path, (piece) => piece.replaceAll("//", "/")),
      scope.file.base,
    );
    if (folder === text && !pathPattern(folder, "/")) this.read(folder, range);
    else if (isExact(folder)) this.sources.add(folder);
    else {
      const files = join([folder, "/", ANY_NAME, ".tf"]);
      this.read(files, range);
      for (const file of this.filesFitting(files)) this.sources.add(dirname(file));
    }
  }

  private read(path: Text, range: Range): void {
    this.functions.read(path, via(undefined, this.tree.root.directory, "reads", range), range, false);
  }

  private filesFitting(path: Text): readonly string[] {
    const pattern = pathPattern(path, this.tree.root.directory);
    return pattern && !this.tree.isElsewhere(path, pattern) ? this.tree.shared.repository.filesFitting(pattern) : [];
  }
}
