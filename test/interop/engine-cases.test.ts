import pLimit from "p-limit";
import { expect, test } from "vitest";
import { ANSWERS_FILE, engineCases } from "../support/engine-cases.js";
import { tempTree } from "../support/folders.js";
import { ENGINES, run } from "../support/programs.js";

const NO_ANSWER = /CRASH|initialization required|Error accessing remote module registry|Failed to download/;

function errorPlaces(output) {
  const pattern = /^Error: .*\n\n {2}on (.+?) line (\d+)/gm;
  return [...new Set(Array.from(output.matchAll(pattern), ([, file, line]) => `${file}:${line}`))].sort();
}

/** What follows the first fault of a malformed JSON file depends on how the engine recovers. */
function firstOfBrokenJson(errors, files) {
  try {
    JSON.parse(files["main.tf.json"] ?? "{}");
    return errors;
  } catch {
    return errors.slice(0, 1);
  }
}

/** Each `address provider constraints` of the drawing. A module with no provider has its address alone. */
function drawnProviders(output) {
  const path = [];
  const drawing = output.split("Providers required by configuration:\n.\n")[1].split("\n\n")[0];
  return Array.from(drawing.matchAll(/^(.*?)[├└]── (.*)$/gm), ([, indent, label]) => {
    path.length = indent.length / 4;
    const provider = /^provider\[(.*?)\](.*)$/.exec(label);
    if (!provider) path.push(label);
    return `${path.join(".")} ${provider?.slice(1).join("") ?? ""}`.trim();
  }).sort();
}

async function observe(program, files) {
  const options = { cwd: tempTree(files), env: { TF_REGISTRY_DISCOVERY_RETRY: "0" } };
  let result = await run(program, ["get", "-no-color"], options);
  if (result.status === 0) result = await run(program, ["providers", "-no-color"], options);
  const output = `${result.stdout}\n${result.stderr}`;
  if (NO_ANSWER.test(output)) return undefined;
  if (result.status !== 0) return { errors: firstOfBrokenJson(errorPlaces(output), files) };
  // The engines show only one or two of each kind of warning, and not always the same.
  return { providers: drawnProviders(output), warns: /^Warning: (?!Unable to open CLI)/m.test(output) };
}

test("the recorded answers are the engines' answers", async () => {
  const limit = pLimit(4);
  const lines = await Promise.all(
    engineCases().map(({ name, files }) =>
      limit(async () => {
        const answers = {};
        for (const { engine, program } of ENGINES) answers[engine] = await observe(program, files);
        return `${JSON.stringify(name)}: ${JSON.stringify(answers)}`;
      }),
    ),
  );
  await expect(`{\n${lines.join(",\n")}\n}\n`).toMatchFileSnapshot(ANSWERS_FILE);
}, 900_000);
