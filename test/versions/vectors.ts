import { readFileSync } from "node:fs";

export const ENGINES = ["terraform", "opentofu"];

export function readVectors(name) {
  return JSON.parse(readFileSync(new URL(`../../testdata/vectors/${name}.json`, import.meta.url), "utf8"));
}

/** What the given engine answered. */
export function answerOf(vector, engine) {
  return engine === "opentofu" ? (vector.tofu ?? vector) : vector;
}
