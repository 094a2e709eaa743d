import type { Variable } from "../../config/blocks/variable.js";
import type { Module } from "../../config/module.js";
import type { TestFile } from "../../config/test-files/test-file.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { readAttributes, readBody } from "../../hcl/schema.js";
import type { Attribute, Body } from "../../hcl/syntax.js";
import { type Guess, union } from "../guesses/guess.js";
import { GuessScope, MergedScope } from "../guesses/scope.js";

function variablesIn(body: Body): Attribute[] {
  const { blocks } = readBody(body, { blocks: { variables: [] }, open: true });
  return blocks.flatMap((block) => readAttributes(block.body, ignoreProblems));
}

/** Every value that a test file gives a variable, for the whole file or for one run. */
export function testArguments({ body, runs }: TestFile): Attribute[] {
  return [body, ...runs.map(({ block }) => block.body)].flatMap(variablesIn);
}

/** In a test file, `var` has the file's own variables, whether or not the root module declares them. */
export class TestScope extends MergedScope {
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
