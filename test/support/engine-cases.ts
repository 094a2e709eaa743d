import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const FOLDER = fileURLToPath(new URL("../../testdata/engine-cases/", import.meta.url));
export const ANSWERS_FILE = `${FOLDER}answers.json`;

/** The cases of one file. testdata/engine-cases/README.md has the format. */
export function readCases(path) {
  return readFileSync(path, "utf8")
    .split(/^=== /m)
    .slice(1)
    .map((text) => {
      const [, name, flags, rest] = /^(\S+)(.*)\n([\s\S]*)$/.exec(text);
      const [main, ...others] = rest.split(/^--- (.*)\n/m);
      const files = main ? { "main.tf": main } : {};
      for (let index = 0; index < others.length; index += 2) files[others[index]] = others[index + 1];
      return { name, flags, files };
    });
}

/** The cases in testdata/engine-cases. */
export function engineCases() {
  const topics = readdirSync(FOLDER).filter((name) => name.endsWith(".txt"));
  return topics
    .sort()
    .flatMap((topic) =>
      readCases(FOLDER + topic).map((item) => ({ ...item, name: `${topic.slice(0, -4)}/${item.name}` })),
    );
}
