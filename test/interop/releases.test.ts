import pLimit from "p-limit";
import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { run } from "../support/programs.js";
import { RELEASE_ANSWERS, RELEASE_ANSWERS_FILE, RELEASE_CASES } from "../support/release-cases.js";

const OLDER_TERRAFORM = ["1.3.9", "1.5.7", "1.7.5", "1.8.5", "1.9.8", "1.10.3", "1.11.2", "1.13.5", "1.14.9"];
const PROGRAMS = new Map([
  ...OLDER_TERRAFORM.map((version) => [`terraform ${version}`, `terraform-${version}`] as const),
  ["terraform 1.15.5", "terraform"],
  ["opentofu 1.9.1", "tofu-1.9.1"],
  ["opentofu 1.11.5", "tofu"],
]);
/** The sample that CI installs. Any other release is asked only if it is there. */
const REQUIRED = ["terraform-1.5.7", "terraform-1.9.8", "tofu-1.9.1"];

async function observe(program, { files, flags }) {
  const cwd = tempTree(files);
  for (const command of ["get", "providers", "validate", ...(flags.includes("plan") ? ["plan"] : [])]) {
    const { status, stderr } = await run(program, [command, "-no-color"], { cwd });
    if (/Backend initialization required|Missing required provider/.test(stderr)) return "loads";
    if (status !== 0) return command === "get" || command === "providers" ? "refuses" : "fails later";
  }
  return "accepts";
}

const isInstalled = (program) =>
  run(program, ["version"]).then(
    () => true,
    () => false,
  );

test("the recorded answers are those of the older releases", async () => {
  const installed = new Set();
  for (const program of PROGRAMS.values()) if (await isInstalled(program)) installed.add(program);
  expect([...installed]).toEqual(expect.arrayContaining(REQUIRED));

  const limit = pLimit(4);
  const lines = await Promise.all(
    RELEASE_CASES.filter(({ flags }) => !flags.includes("offline")).map((item) =>
      limit(async () => {
        const answers = {};
        for (const [release, program] of PROGRAMS) {
          answers[release] = installed.has(program)
            ? await observe(program, item)
            : RELEASE_ANSWERS[item.name]?.[release];
        }
        return `${JSON.stringify(item.name)}: ${JSON.stringify(answers)}`;
      }),
    ),
  );
  await expect(`{\n${lines.join(",\n")}\n}\n`).toMatchFileSnapshot(RELEASE_ANSWERS_FILE);
}, 1_800_000);
