import { Source } from "../../diagnostics/source.js";
import { byKey, memoize, RECENT_TEXTS } from "../../util/memoize.js";
import { quote } from "../../util/wording.js";
import { fail, giveUp } from "../evaluation/call.js";
import { type HeldDiagnostic, isError, MAY_FAIL } from "../evaluation/context.js";
import { evaluateNode } from "../evaluation/node.js";
import type { CallSite, FunctionTable, Scope } from "../evaluation/scope.js";
import { isIdentifier } from "../native/characters.js";
import { parseTemplate } from "../parse.js";
import { referencesIn } from "../references.js";
import type { Expression } from "../syntax.js";
import type { Budget } from "../values/budget.js";
import { ANY, STRING } from "../values/type.js";
import { type StringValue, UNKNOWN, type Value } from "../values/value.js";
import { type Definitions, define } from "./define.js";
import { utf8Text } from "./encoding.js";
import { converted } from "./lists.js";
import { mapping } from "./maps.js";
import { traitsOf } from "./traits.js";

const MAX_CAUSE_LENGTH = 300;

/** A template that is ready to render, or what is wrong with it. */
interface Template {
  readonly source: Source;
  readonly expression: Expression | undefined;
  readonly names: readonly string[];
  readonly problems: readonly HeldDiagnostic[];
}

const templates = /* @__PURE__ */ memoize(byKey<Template>, RECENT_TEXTS);

function readTemplate(text: string, budget: Budget): Template {
  budget.spend(text.length / 8);
  const source = new Source("template", text);
  const problems: HeldDiagnostic[] = [];
  const expression = parseTemplate(source, (code, range, detail) => void problems.push([code, range, detail]));
  const names = expression ? [...new Set(referencesIn(expression).map(({ root }) => root))] : [];
  return { source, expression, names, problems };
}

function render(label: string, text: string, variables: Value, functions: FunctionTable, budget: Budget): Value {
  budget.spend(20);
  const { entries } = mapping(variables);
  for (const name of entries.keys()) {
    if (!isIdentifier(name)) fail(`${quote(name)} cannot name a variable`, 1);
  }
  const template = templates(text, () => readTemplate(text, budget));
  const { source, expression, names } = template;
  // Syntax errors are worded anew, since what they may quote depends on who asks.
  const problems = template.problems.length > 0 ? [...readTemplate(text, budget).problems] : [];
  const missing = names.find((name) => !entries.has(name));
  if (missing) fail(`the template uses ${quote(missing)}, which is not among its variables`, 1);
  const scope: Scope = { variable: (name) => entries.get(name), functions };
  const value = expression ? evaluateNode(expression, { scope, problems, budget, bindings: undefined }) : UNKNOWN;
  const first = problems.find(isError) ?? problems.find((found) => found !== MAY_FAIL);
  if (!first) return value;
  const line = source.position(first[1]?.start ?? 0).line;
  const cause = `line ${line} of ${label}: ${first[2].slice(0, MAX_CAUSE_LENGTH).replace(/\.$/, "")}`;
  return (isError(first) ? fail : giveUp)(cause);
}

function isReference(node: Expression | undefined): boolean {
  return node && "target" in node ? isReference(node.target) : node?.kind === "variable";
}

/**
 * Where templates are `strict`, they cannot render others or give null, and `templatestring` takes only a reference,
 * reads no files and gives a string.
 */
export function templateFunctions(
  read: (path: string, budget: Budget) => Buffer,
  all: FunctionTable,
  strict: boolean,
): Definitions {
  const refused = define([], ANY, () => fail("this template cannot call it"), { rest: ANY, unknowns: "anywhere" });
  const renderText = (mayRead: boolean, label: string, text: string, variables: Value, budget: Budget): Value => {
    const get: FunctionTable["get"] = (name) => {
      const { renders, reads } = traitsOf({ name });
      return strict && (renders || (reads && !mayRead)) ? refused : all.get(name);
    };
    const value = render(label, text, variables, { get, keys: () => all.keys() }, budget);
    return strict && value.kind === "null" ? fail("the template gives null") : value;
  };
  const fromFile = ([path, variables]: [StringValue, Value], { budget }: CallSite): Value =>
    renderText(true, quote(path.value), utf8Text(read(path.value, budget)), variables, budget);
  const checkTemplate = ([given, variables]: readonly Value[], { node }: CallSite): undefined => {
    if (!strict || variables?.kind === "unknown") return;
    if ((given?.kind !== "string" && given?.kind !== "unknown") || (node && !isReference(node.arguments[0])))
      fail("the template must be a reference to a string, such as local.template", 0);
  };
  const fromString = ([given, variables]: [Value, Value], site: CallSite): Value => {
    const { budget } = site;
    checkTemplate([given, variables], site);
    const text = converted(given, STRING, budget) as StringValue;
    const value = renderText(false, "the template", text.value, variables, budget);
    return strict ? converted(value, STRING, budget) : value;
  };
  return {
    templatefile: define([STRING, ANY], ANY, fromFile, { unknowns: "inside", takesLoose: true }),
    templatestring: define([ANY, ANY], strict ? STRING : ANY, fromString, {
      unknowns: "inside",
      takesLoose: true,
      onUnknown: checkTemplate,
      ...(!strict && { marks: "outer" }),
    }),
  };
}
