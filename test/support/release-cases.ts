import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readCases } from "./engine-cases.js";

const FOLDER = fileURLToPath(new URL("../../testdata/release-cases/", import.meta.url));
export const RELEASE_ANSWERS_FILE = `${FOLDER}answers.json`;

/** By case, and then by a release such as "terraform 1.5.7". testdata/release-cases/README.md explains them. */
export const RELEASE_ANSWERS = JSON.parse(readFileSync(RELEASE_ANSWERS_FILE, "utf8"));

export const RELEASE_CASES = readCases(`${FOLDER}features.txt`).map((item) => ({
  ...item,
  feature: item.name.split("/")[0],
}));
