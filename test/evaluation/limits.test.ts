import { expect, test } from "vitest";
import { ignoreProblems, reportTo } from "../../src/diagnostics/diagnostic.js";
import { evaluate } from "../../src/hcl/evaluation/evaluate.js";
import { readTypeConstraint } from "../../src/hcl/evaluation/type-constraint.js";
import { createBudget } from "../../src/hcl/values/budget.js";
import { convert } from "../../src/hcl/values/convert.js";
import { toPlain } from "../../src/hcl/values/plain.js";
import { parse, run } from "./console.js";

const R = "range(1000)";
const LONG = 'format("%1000000s", "")';
const doubled = (body) => `${"[for x in ".repeat(50)}[1]${" : [x, x]]".repeat(49)} : ${body}]`;

test.each([
  `[for r in [${R}] : [for a in r : [for b in r : [for c in r : 1]]]]`,
  `[for r in [${R}] : [for a in r : [for b in r : [for c in r : { a = c }]]]]`,
  `[for r in [${R}] : [for a in r : [for b in r : a / 7 + b / 3]]]`,
  `[for r in [${R}] : [for a in r : [for b in r : can({}.missing)]]]`,
  `[for r in [${R}] : "%{for a in r}%{for b in r}%{for c in r}x%{endfor}%{endfor}%{endfor}"]`,
  `setproduct(${R}, ${R}, ${R})`,
  `setproduct(toset(${R}), ${R})`,
  'format("%9999999999s", "")',
  'format("%.99999999f", 1)',
  'indent(9999999999, "a")',
  `replace(${LONG}, " ", ${LONG})`,
  `replace(${LONG}, "/ /", ${LONG})`,
  'regexall(" *x| ", format("%200000s", ""))',
  `join(${LONG}, ${R})`,
  `[for s in ["\${${LONG}}😀"] : [for n in ${R} : length(s)]]`,
  doubled("x"),
  doubled("jsonencode(x)"),
  doubled("x == x"),
  doubled("true ? x : x"),
  "1e999999999",
  'tonumber("1e-999999999")',
  `${"[for x in ".repeat(50)}[10]${" : x * x]".repeat(50)}`,
  '[for t in ["$${templatestring(t, { t = t })}"] : templatestring(t, { t = t })]',
])("past the limit, and try does not hide it: %s", (text) => {
  const { value, diagnostics } = run(`try(${text}, 0)`, "opentofu");
  expect(diagnostics.map(({ code }) => code)).toEqual(["evaluation-limit"]);
  expect(value.kind).toBe("unknown");
});

test("evaluations share a budget, also from inside a scope", () => {
  const budget = createBudget(3000);
  const attribute = () => run("range(1000)").value;
  expect(run("length(local.a)", "terraform", { budget, attribute }).diagnostics).toEqual([]);
  const scope = { budget, variable: () => undefined };
  const diagnostics = [];
  evaluate(parse(`[for a in [${"1,".repeat(2000)}] : a]`), scope, reportTo(diagnostics));
  expect(diagnostics.map(({ code }) => code)).toEqual(["evaluation-limit"]);
});

test("a constant costs nothing, whatever its size", () => {
  const scope = { budget: createBudget(0), variable: () => undefined };
  const value = evaluate(parse(`{ a = ["${"x".repeat(60e6)}", ${"1.5,".repeat(1000)}] }`), scope, ignoreProblems);
  expect(value.entries.get("a").items).toHaveLength(1001);
});

test("the longest chains that parse evaluate", () => {
  expect(toPlain(run(`0${" + 1".repeat(1900)}`).value)).toBe(1900);
  expect(toPlain(run(`true${" && true".repeat(1900)}`).value)).toBe(true);
  expect(run(`local.unknown${".a".repeat(1900)}`).diagnostics).toEqual([]);
});

test("defaults that multiply are refused", () => {
  const type = readTypeConstraint(parse(`list(object({ a = optional(any, [${"1,".repeat(5000)}]) }))`), ignoreProblems);
  expect(convert(run(`[${"{},".repeat(5000)}]`).value, type).problem).toContain("past a limit");
});
