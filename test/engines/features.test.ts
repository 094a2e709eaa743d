import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { ENGINE_NAMES, ENGINES } from "../../src/engines/engines.js";
import { ALWAYS, FEATURE_NAMES, FEATURES } from "../../src/engines/features.js";
import { hasReached } from "../../src/engines/releases.js";
import { check } from "../../src/index.js";
import { load } from "../support/memory.js";
import { RELEASE_ANSWERS, RELEASE_CASES } from "../support/release-cases.js";
import { alignedTable } from "../support/tables.js";

function errorsOf(files, engine, engineVersion) {
  const root = load(files, { engine, engineVersion });
  return { loads: root.valid, errors: check(root).diagnostics.filter(({ severity }) => severity === "error") };
}

function lineBefore(release) {
  const [major, minor] = release.split(".");
  return `${major}.${minor - 1}.0`;
}

const ANSWERED = RELEASE_CASES.filter(({ name }) => RELEASE_ANSWERS[name]);

test.each(ANSWERED)("$name gets the answers of the real releases", ({ name, files }) => {
  for (const [release, answer] of Object.entries(RELEASE_ANSWERS[name])) {
    const [engine, version] = release.split(" ");
    const { loads, errors } = errorsOf(files, engine, version);
    expect(loads, release).toBe(answer !== "refuses");
    // A release that passes over a feature in silence does not have it, whatever it says.
    const isSkipped = errors.some(({ detail }) => detail.includes("silently ignores"));
    if (answer === "accepts" && !isSkipped) expect(errors, release).toEqual([]);
    if (answer === "fails later") expect(errors, release).not.toEqual([]);
  }
});

const ARRIVALS = RELEASE_CASES.flatMap((item) =>
  Object.entries(FEATURES[item.feature]?.since ?? {})
    .filter(([, since]) => since !== ALWAYS)
    .map(([engine, since]) => ({ ...item, engine, since })),
);

test.each(ARRIVALS)(
  "$name is an error under $engine until $since, which the message names",
  ({ files, engine, since }) => {
    expect(errorsOf(files, engine, `${since}.0`.split(".", 3).join(".")).errors).toEqual([]);
    expect(errorsOf(files, engine, undefined).errors).toEqual([]);
    const details = errorsOf(files, engine, lineBefore(since)).errors.map(({ detail }) => detail);
    expect(details).toContainEqual(expect.stringContaining(`${ENGINES[engine].title} ${since} `));
  },
);

test("every feature that can be seen in a file has a case", () => {
  const covered = new Set(RELEASE_CASES.map(({ feature }) => feature));
  expect(FEATURE_NAMES.filter((feature) => !covered.has(feature))).toEqual(["yaml-merge-list", "test-files"]);
});

/** Whether real releases were seen to differ in a feature: one lacked it, and a later one had it. */
function wasObserved(feature, engine) {
  return RELEASE_CASES.filter((item) => item.feature === feature).some(({ name }) => {
    const answers = Object.entries(RELEASE_ANSWERS[name] ?? {}).filter(([release]) => release.startsWith(engine));
    const failures = answers.map(([release, answer]) => ({
      has: hasReached(release.split(" ")[1], FEATURES[feature].since[engine]),
      fails: answer === "refuses" || answer === "fails later",
    }));
    return failures.some(({ has, fails }) => !has && fails) && failures.some(({ has, fails }) => has && !fails);
  });
}

test("docs/compatibility.md has the table of features", async () => {
  const cell = (feature, engine) => {
    const since = FEATURES[feature].since[engine];
    if (!since) return "no";
    return since === ALWAYS ? "all" : `${since}${wasObserved(feature, engine) ? "" : " †"}`;
  };
  const rows = FEATURE_NAMES.map((feature) => {
    const title = FEATURES[feature].title.replace(/^[a-z](?!\w*[.(])/, (letter) => letter.toUpperCase());
    const withCode = title.replaceAll('"', "`").replace(/\w+\(\)|\w+\.\w+(?!`)\b(?=$)/g, "`$&`");
    return [withCode, ...ENGINE_NAMES.map((engine) => cell(feature, engine))];
  });
  const table = alignedTable(["Feature", "Terraform", "OpenTofu"], rows);
  const path = resolve("docs/compatibility.md");
  await expect(readFileSync(path, "utf8").replace(/^\| Feature .*\n(\|.*\n)+/m, table)).toMatchFileSnapshot(path);
});
