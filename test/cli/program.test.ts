import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/main.js";
import { withoutRunnerCommands } from "../../src/reports/text/terminal.js";
import { tempTree } from "../support/folders.js";
import { CLI, run, tftree } from "../support/programs.js";

test("--version is the package's", async () => {
  expect((await tftree(["--version"])).stdout).toBe(`${JSON.parse(readFileSync("package.json", "utf8")).version}\n`);
});

test("the help names the core commands first", async () => {
  const names = (await tftree(["--help"])).stdout.match(/(?<=^ {2})[a-z]+(?= {2})/gm);
  expect(names.slice(0, 4)).toEqual(["providers", "modules", "why", "check"]);
  expect(names).toEqual([...COMMANDS.keys()]);
});

test.each([...COMMANDS.keys()])("%s has help with examples", async (name) => {
  expect(await tftree([name, "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(`Examples:\n  .*tftree ${name}`),
  });
});

test.each([
  ["::error::x\n  ::stop-commands::y\n", "\\u003a:error::x\n  \\u003a:stop-commands::y\n"],
  ["a ##[error]x ##vso[task.complete]", "a \\u0023#[error]x \\u0023#vso[task.complete]"],
  ["git::https://a.test/b ## title [x]", "git::https://a.test/b ## title [x]"],
])("no CI runner finds a command in %j", (text, printed) => {
  expect(withoutRunnerCommands(text)).toBe(printed);
});

test("JSON keeps a name that looks like a runner's command", async () => {
  const cwd = tempTree({ "##[error]x/main.tf": "" });
  const { stdout } = await tftree(["providers", "-r", "--json"], { cwd });
  expect(stdout).not.toContain("##[");
  expect(JSON.parse(stdout).root).toBe("##[error]x");
});

test("the answer is the same when the code cache is missing, damaged or cannot be written", async () => {
  const dist = tempTree({});
  cpSync(dirname(CLI), dist, { recursive: true, filter: (path) => !path.includes("code-cache") });
  symlinkSync(resolve("node_modules"), join(dist, "node_modules"));
  const folder = join(dist, "code-cache");
  const providers = (...flags) =>
    run(process.execPath, [...flags, join(dist, "cli.js"), "providers", "testdata/example"]);

  const expected = await providers();
  expect(expected).toMatchObject({ status: 0, stdout: expect.stringContaining("hashicorp/aws"), stderr: "" });
  const cache = join(folder, readdirSync(folder)[0]);
  const whole = readFileSync(cache);
  expect(await providers()).toEqual(expected);
  expect(readFileSync(cache).equals(whole)).toBe(true);

  const flipped = whole.map((byte, index) => (index > 1000 && index % 50 === 0 ? byte ^ 0xff : byte));
  for (const damaged of ["", "junk", whole.subarray(0, whole.length >> 1), flipped]) {
    writeFileSync(cache, damaged);
    expect(await providers()).toEqual(expected);
  }
  expect(await providers("--max-old-space-size=500", "--no-opt")).toEqual(expected);

  rmSync(folder, { recursive: true });
  writeFileSync(folder, "not a folder");
  expect(await providers()).toEqual(expected);
});
