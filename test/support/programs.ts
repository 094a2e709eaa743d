import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Each engine's `--engine` name and program. */
export const ENGINES = [
  { engine: "terraform", program: "terraform" },
  { engine: "opentofu", program: "tofu" },
] as const;

/** Runs a program with a bare environment. It is asynchronous, so that a server in the test can answer it. */
export function run(program, args, { cwd = process.cwd(), env = {}, input = "" } = {}) {
  const child = spawn(program, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: "/nonexistent", CHECKPOINT_DISABLE: "1", ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {}).end(input);
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
  });
}

/** Runs the built command. */
export function tftree(args, options?) {
  return run(process.execPath, [CLI, ...args], options);
}
