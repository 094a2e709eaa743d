import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readCases } from "../engine-cases.js";

const FOLDER = fileURLToPath(new URL("../../../testdata/plan-cases/", import.meta.url));

/** The cases in testdata/plan-cases, each with its `code` if this engine refuses it. */
export function planCases(engine) {
  const topics = readdirSync(FOLDER).filter((name) => name.endsWith(".txt"));
  return topics
    .flatMap((topic) => readCases(FOLDER + topic))
    .map(({ name, flags, files }) => ({
      name,
      files,
      code: new RegExp(` (?:${engine}:)?([\\w-]+)(?: |$)`).exec(flags)?.[1],
    }));
}
