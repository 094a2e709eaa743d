import { parse } from "@cdktf/hcl2json";
import { expect, test } from "vitest";
import { parseBody, parseExpression, reportTo, Source, textOf, walkExpression } from "../../src/index.js";
import { FUZZ_SEED, fuzzRuns, mutate, Random, randomBody } from "../support/random-hcl.js";

/** Our tree in the shape that hcl2json gives: constants as data, and anything else as `${source}`. */
function shapeOf(node) {
  switch (node.kind) {
    case "literal":
      return node.value;
    case "number":
      return Number(node.text);
    case "string":
      return node.value;
    case "tuple":
      return node.items.map(shapeOf);
    case "object":
      // hcl2json has its own spelling for computed keys.
      if (node.items.some(({ key }) => key.kind !== "key" && key.kind !== "string")) return ANY;
      return Object.fromEntries(node.items.map(({ key, value }) => [key.name ?? key.value, shapeOf(value)]));
    case "template":
      if (node.parts.some((part) => !["string", "variable", "call"].includes(part.kind)) || node.passthrough)
        return ANY;
      return node.parts.map(shapeOf).join("");
    case "variable":
    case "call":
    case "for":
    case "parentheses":
      return `\${${textOf(node)}}`;
    default:
      return ANY;
  }
}

const ANY = { asymmetricMatch: () => true, $$typeof: Symbol.for("jest.asymmetricMatcher"), toString: () => "any" };

/** hcl2json keeps arguments and blocks under the same keys, so one can overwrite another. */
function hasCollidingKeys({ attributes, blocks }) {
  return blocks.some(
    ({ type, labels }) =>
      attributes.some(({ name }) => name === type) ||
      blocks.some((other) => other.type === type && other.labels.length !== labels.length),
  );
}

function shapeOfBody({ attributes, blocks }) {
  if (hasCollidingKeys({ attributes, blocks })) return ANY;
  const shape = Object.fromEntries(attributes.map(({ name, expression }) => [name, shapeOf(expression)]));
  for (const { type, labels, body } of blocks) {
    const path = [type, ...labels];
    const holder = path.slice(0, -1).reduce((outer, key) => (outer[key] ??= {}), shape);
    holder[path.at(-1)] = [...(holder[path.at(-1)] ?? []), shapeOfBody(body)];
  }
  return shape;
}

/** hcl2json doubles the sign of a "${" or "%{" that is only text, in some places. */
function unescaped(data) {
  if (typeof data === "string") return data.replace(/\$+\{/g, "${").replace(/%+\{/g, "%{").normalize();
  if (Array.isArray(data)) return data.map(unescaped);
  if (typeof data !== "object" || data === null || data === ANY) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [unescaped(key), unescaped(value)]));
}

async function compare(text) {
  const diagnostics = [];
  const source = new Source("a.tf", text);
  const body = parseBody(source, reportTo(diagnostics));
  const reference = await parse("a.tf", text).then(
    (json) => ({ json }),
    (error) => ({ error: String(error) }),
  );
  const refused = reference.error?.includes("parse config") ?? false;
  expect(diagnostics.length > 0, `${JSON.stringify(text)}\n${reference.error}\n${diagnostics[0]?.detail}`).toBe(
    refused,
  );
  if (reference.json) expect(unescaped(reference.json), JSON.stringify(text)).toEqual(unescaped(shapeOfBody(body)));
  return refused;
}

test("the parser and hcl2json agree on which files are well formed, and on what they hold", async () => {
  const random = new Random(FUZZ_SEED);
  const verdicts = { accepted: 0, refused: 0 };
  for (let run = fuzzRuns(400); run > 0; run--) {
    const text = randomBody(random);
    for (const variant of [text, mutate(random, text), mutate(random, text), mutate(random, mutate(random, text))]) {
      verdicts[(await compare(variant)) ? "refused" : "accepted"]++;
    }
  }
  expect(Math.min(verdicts.accepted, verdicts.refused)).toBeGreaterThan(fuzzRuns(400) / 2);
}, 3_600_000);

test("the range of each expression is the text that it was parsed from", () => {
  const random = new Random(FUZZ_SEED);
  const fail = (_code, _range, detail) => expect.unreachable(detail);
  for (let run = fuzzRuns(400); run > 0; run--) {
    for (const attribute of parseBody(new Source("a.tf", randomBody(random, 0)), () => {}).attributes) {
      expect(attribute.expression.end).toBe(attribute.end);
      walkExpression(attribute.expression, (node) => {
        if (!["binary", "conditional", "unary", "splat", "call"].includes(node.kind) || /^[.[]/.test(textOf(node)))
          return;
        const alone = parseExpression(new Source("b", textOf(node)), fail);
        expect([alone.kind, textOf(alone)]).toEqual([node.kind, textOf(node)]);
      });
    }
  }
}, 3_600_000);
