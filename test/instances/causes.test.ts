import { expect, test } from "vitest";
import { check, textOf } from "../../src/index.js";
import { calls, inMemory, uses } from "../checks/support.js";

const SMALL = 'variable "v" {\nvalidation {\ncondition = var.v < 5\nerror_message = "Too large."\n}\n}';

test.each([
  ["invalid-function-call", uses("a", "x = cidrsubnet(var.v, 8, 1)"), '"10.0.0.0/30"', ['var.v: "10.0.0.0/30"']],
  ["invalid-index", `locals { l = [1] }\n${uses("a", "x = local.l[var.v]")}`, "3", ["local.l: [1]", "var.v: 3"]],
  ["invalid-operand", uses("a", "x = [for n in var.v : n + 1]"), '["a"]', ['var.v: ["a"]']],
  ["invalid-repetition", uses("a", "count = var.v"), "-1", ["var.v: -1"]],
  [
    "failed-precondition",
    uses("a", '\nlifecycle {\nprecondition {\ncondition = var.v.n > 1\nerror_message = "No."\n}\n}\n'),
    "{ n = 0 }",
    ["var.v.n: 0"],
  ],
  ["invalid-variable-value", calls("typed", "../typed", "v = var.v"), '"large"', ['var.v: "large"']],
  [
    "invalid-variable-value",
    calls("small", "../small", "v = var.v"),
    "9",
    ["This is the rule: validation", "var.v: 9"],
  ],
])("%s in %j given %s says where the value is written", (code, text, value, expected) => {
  const files = {
    "main.tf": `locals { given = ${value} }\n${calls("m", "./m", "v = local.given")}`,
    "m/main.tf": `variable "v" {}\n${text}`,
    "typed/main.tf": 'variable "v" { type = number }',
    "small/main.tf": SMALL,
  };
  const [{ related }] = check(".", inMemory(files, { only: [code] })).diagnostics;
  expect(related.map(({ message, range }) => `${message.replace(" comes from here", "")}: ${textOf(range)}`)).toEqual(
    expected,
  );
});

test("an error in a constant has no further place", () => {
  expect(check(".", inMemory({ "main.tf": "locals { a = [1][2] }" })).diagnostics).toMatchObject([{ related: [] }]);
});
