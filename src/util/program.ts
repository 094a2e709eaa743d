import { spawn } from "node:child_process";

/** Environment variables, as `process.env` holds them. */
export type Environment = Readonly<Record<string, string | undefined>>;

const MAX_KEPT_ERROR_LENGTH = 20_000;
const MAX_OUTPUT_LENGTH = 64 * 2 ** 20;

export interface ProgramResult {
  readonly succeeded: boolean;
  readonly stdout: string;
  /** Its end. It may hold secrets. */
  readonly stderr: string;
  /** Why the program did not run to its end, if it did not. */
  readonly interruption?: string;
}

/** Runs a program with no shell and no input, and stops it once it has printed nothing for `silentSeconds`. */
export function runProgram(
  program: string,
  args: readonly string[],
  options: { env: Environment; silentSeconds: number; cwd?: string; signal?: AbortSignal | undefined },
): Promise<ProgramResult> {
  const { silentSeconds, ...spawnOptions } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { ...spawnOptions, stdio: ["ignore", "pipe", "pipe"] });
    let stdout = "";
    let stderr = "";
    const interrupt = (interruption: string): void => {
      clearTimeout(timer);
      child.kill();
      // Its own children may keep the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
      if (options.signal?.aborted) reject(options.signal.reason);
      else resolve({ succeeded: false, stdout, stderr, interruption });
    };
    const timer = setTimeout(() => interrupt(`did not answer within ${silentSeconds} s`), silentSeconds * 1000);
    child.stdout.setEncoding("utf8").on("data", (text) => {
      stdout += text;
      timer.refresh();
      if (stdout.length > MAX_OUTPUT_LENGTH) interrupt(`printed more than ${MAX_OUTPUT_LENGTH / 2 ** 20} MiB`);
    });
    child.stderr.setEncoding("utf8").on("data", (text) => {
      stderr = (stderr + text).slice(-MAX_KEPT_ERROR_LENGTH);
      timer.refresh();
    });
    child.on("error", ({ code }: NodeJS.ErrnoException) =>
      interrupt(code === "ENOENT" ? "is not installed, or not on PATH" : `cannot be started (${code})`),
    );
    child.on("close", (status) => {
      clearTimeout(timer);
      resolve({ succeeded: status === 0, stdout, stderr });
    });
  });
}
