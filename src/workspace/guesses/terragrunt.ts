import { dirname, resolve } from "node:path";
import type { Module } from "../../config/module.js";
import { applyFunction } from "../../hcl/evaluation/apply.js";
import type { CallExpression, Expression } from "../../hcl/syntax.js";
import type { Lead } from "../../hcl/trace/lead.js";
import { isKnown } from "../../hcl/values/measure.js";
import { type Section, sectionsIn } from "../../load/terragrunt/config-file.js";
import { Evaluation } from "../../load/terragrunt/evaluation.js";
import { FileScope } from "../../load/terragrunt/file-scope.js";
import { isOwnFunction } from "../../load/terragrunt/functions.js";
import { openIncluded, readConfiguration, unitFileIn } from "../../load/terragrunt/read-configuration.js";
import { memoize } from "../../util/memoize.js";
import { isWithin, upwards, withSlashes } from "../../util/paths.js";
import { argumentOf } from "./calls.js";
import { group, namedEntry, select } from "./collections.js";
import { GuessContext } from "./context.js";
import { derivedFrom, exactValues, fromTexts, type Guess, OUTSIDE, onlyText, textsOf, union } from "./guess.js";
import type { GuessTree } from "./scope.js";
import { GuessScope } from "./scope.js";
import { ANY_BELOW, holeFor, isExact, join, knownStart, mapStart, mayLeadAnywhere, type Text } from "./texts.js";

/** The scopes of one unit's files. */
export class TerragruntGuesses {
  readonly scopeOf = memoize((file: FileScope): TerragruntScope => new TerragruntScope(this, file));

  constructor(
    readonly tree: GuessTree,
    readonly module: Module,
    /** The files that a path with unknown parts may name. */
    readonly filesFitting: (path: Text) => readonly string[],
  ) {}

  /** The file that `read_terragrunt_config` reads at a path, if there is one. */
  readonly read = memoize((path: string, { evaluation }: FileScope): TerragruntScope | undefined => {
    const own = new Evaluation(evaluation.reader, evaluation.directory);
    const file = own.kind(path) === "other" ? unitFileIn(own, path) : own.kind(path) === "file" && path;
    const opened = file && !own.withheld(file, "hcl") ? readConfiguration(own, file).own : undefined;
    return opened && this.scopeOf(opened);
  });

  /** All that a setting may be. */
  guessAt({ expression, scope, path = [] }: Lead): Guess {
    const whole = scope instanceof FileScope ? this.scopeOf(scope).evaluate(expression) : OUTSIDE;
    return path.reduce((guess, { key }) => select(guess, [String(key)]), whole);
  }
}

/** A default is one of many values of its kind: "dev" stands for any name, and "../conf/a.yaml" for any YAML file below "..". */
function orAnother(fallback: Guess): Guess {
  const others = fallback.flatMap((option) => {
    if (option.kind !== "string") return derivedFrom([option]);
    const [, ups = "", rest = "", extension = ""] = /^((?:\.\.(?:\/|$))*)(.*?)(\.[a-z]\w*)?$/s.exec(option.value) ?? [];
    return fromTexts([join(ups ? [ups.replace(/\/?$/, "/"), ANY_BELOW, extension] : [holeFor(rest), extension])]);
  });
  return union([fallback, others]);
}

/** Guesses in a Terragrunt file, where a pipeline may set any feature and any environment variable. */
export class TerragruntScope extends GuessScope {
  readonly context: GuessContext = new GuessContext(this, undefined, (name) => () => this.valueNamed(name));

  constructor(
    private readonly unit: TerragruntGuesses,
    readonly file: FileScope,
  ) {
    super(unit.tree, unit.module, { argument: () => undefined });
  }

  override evaluate(expression: Expression): Guess {
    return this.context.guess(expression);
  }

  /** The stored path of a file, for one that starts at `base`, or at the file itself. */
  override locate(path: Text, base = this.file.folder): Text {
    if (mayLeadAnywhere(path) || knownStart(path).startsWith("~")) return path;
    const known = isExact(path) ? path : knownStart(path).replace(/[^/]*$/, "");
    const stored = withSlashes(this.file.evaluation.locate(resolve(base, known)));
    return known === path ? stored : mapStart(path, (start) => `${stored}/${start.slice(known.length)}`);
  }

  override ownCall(call: CallExpression, context: GuessContext): Guess | undefined {
    const { file } = this;
    const { name } = call;
    if (!isOwnFunction(name) && name !== "abspath") return undefined;
    const args = call.arguments.map((_, index) => argumentOf(call, index, context));
    const [first = [], fallback] = args;
    if (name === "get_env" && !this.isPassed(first)) return fallback ? orAnother(fallback) : OUTSIDE;
    if (name === "abspath") return fromTexts(textsOf(first).map((path) => this.locate(path)));
    if (name === "mark_as_read") return first;
    if (name === "deep_merge") return union(args);
    if (name === "read_terragrunt_config")
      return union([...this.filesRead(first).map((read) => read.asValue()), fallback ?? []]);
    if (name === "find_in_parent_folders" && args.length > 0 && onlyText(first) === undefined) {
      const above = [...upwards(dirname(file.base))].filter((folder) =>
        isWithin(folder, file.evaluation.repository.top),
      );
      const paths = above.flatMap((folder) => textsOf(first).map((text) => join([withSlashes(folder), text], "/")));
      return union([fromTexts(paths), fallback ?? []]);
    }
    const values = args.map((guess) => (guess.length === 1 ? exactValues(guess)?.[0] : undefined));
    if (!values.every((value) => value !== undefined)) return OUTSIDE;
    const result = file.evaluation.trying(() => applyFunction(file.functions.get(name), values, this.tree.budget));
    return result ? (isKnown(result) ? [result] : OUTSIDE) : [];
  }

  /** The files that an `include` block may name. */
  readonly filesIncluded = memoize((section: Section): TerragruntScope[] => {
    const paths = this.pathsFor(this.argument(section, "path"));
    const opened = paths.map((path) => openIncluded(this.file, path, section.header));
    return opened.flatMap((file) => (file instanceof FileScope ? this.unit.scopeOf(file) : []));
  });

  /** The files that `read_terragrunt_config` may read. */
  filesRead(paths: Guess): TerragruntScope[] {
    return this.pathsFor(paths).flatMap((path) => this.unit.read(path, this.file) ?? []);
  }

  argument({ members }: Section, name: string): Guess {
    const attribute = members.get(name)?.attribute;
    return attribute ? this.evaluate(attribute.expression) : [];
  }

  private pathsFor(paths: Guess): string[] {
    const { file, unit } = this;
    return textsOf(paths).flatMap((path) =>
      isExact(path)
        ? file.resolve(path)
        : unit.filesFitting(this.locate(path, file.base)).filter((found) => /\.hcl(\.json)?$/.test(found)),
    );
  }

  /** Whether the user has given a variable its value with `--env`. */
  private isPassed(name: Guess): boolean {
    const { env, options } = this.file.evaluation.reader.loader;
    const text = onlyText(name) ?? "";
    return options.allowedEnv?.includes(text) === true && env[text] !== undefined;
  }

  private valueNamed(name: string): Guess {
    const { config, evaluation, folder, place } = this.file;
    if (place.outer && name !== "dependency") return this.unit.scopeOf(place.outer).valueNamed(name);
    if (name === "local") return this.locals;
    if (name === "include") {
      const included = (section: Section): Guess => union(this.filesIncluded(section).map((scope) => scope.asValue()));
      const [bare] = config.includes.filter(({ label }) => label === "");
      return bare
        ? included(bare)
        : group("object", () => config.includes.map((section) => namedEntry(section.label, () => included(section))));
    }
    const block = name === "values" ? evaluation.componentAt(folder)?.block.get("values") : undefined;
    if (block) return this.unit.guessAt(block.lead);
    const exact = name === "dependency" ? undefined : this.file.variable(name, config.top.header);
    return name === "feature" && exact && "entries" in exact
      ? this.features([...exact.entries.keys()], [exact])
      : exact
        ? [exact]
        : OUTSIDE;
  }

  private features(names: readonly string[], defaults: Guess): Guess {
    const feature = (name: string): Guess =>
      group("object", () => [namedEntry("value", () => orAnother(select(select(defaults, [name]), ["value"])))]);
    return group("object", () => names.map((name) => namedEntry(name, () => feature(name))));
  }

  private readonly locals: Guess = group("object", () =>
    Array.from(this.file.config.locals, ([name, { expression }]) =>
      namedEntry(name, () => this.once(`local.${name}`, expression, () => this.evaluate(expression))),
    ),
  );

  /** The file as `read_terragrunt_config` and `expose` give it. */
  private asValue(): Guess {
    const { top, includes } = this.file.config;
    const inputs = (): Guess =>
      this.once("inputs", undefined, () =>
        union(
          [this, ...includes.flatMap(this.filesIncluded)].map((scope) =>
            scope.argument(scope.file.config.top, "inputs"),
          ),
        ),
      );
    const entries = [namedEntry("locals", () => this.locals), namedEntry("inputs", inputs)];
    const terraform = sectionsIn(top, "terraform").map((section) =>
      namedEntry("terraform", () =>
        group("object", () => [namedEntry("source", () => this.argument(section, "source"))]),
      ),
    );
    return [{ kind: "group", shape: "object", entries: () => [...entries, ...terraform], others: OUTSIDE }];
  }
}
