import { expect, test } from "vitest";
import { didYouMean } from "../../src/util/wording.js";

test.each([
  ["nmae", ' Did you mean "name"?'],
  ["Region", ' Did you mean "region"?'],
  ["regon", ' Did you mean "region"?'],
  ["nope", ""],
  ["name", ""],
])("what is suggested for %s", (given, suggestion) => {
  expect(didYouMean(given, ["name", "region"])).toBe(suggestion);
});
