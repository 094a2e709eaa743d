import { expect, test } from "vitest";
import { parseBody, parseExpression, parseTemplate, readBody, Source } from "../../src/index.js";

test("with no report, bad input gives what could be read", () => {
  const body = parseBody(new Source("a.tf", "a = 1\nb = ["));
  expect(body.truncated).toBe(true);
  expect(readBody(body, { attributes: ["a"] }).get("a").name).toBe("a");
  expect(parseBody(new Source("a.tf.json", "{")).attributes).toEqual([]);
  expect(parseExpression(new Source("a.tf", "1 +"))).toBeUndefined();
  expect(parseTemplate(new Source("a.tf", "${"))).toBeUndefined();
});
