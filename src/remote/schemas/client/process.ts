import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { accessSync, constants, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { quote } from "../../../util/wording.js";
import { PluginError, PROTOCOLS } from "../plugin.js";

const WINDOWS = process.platform === "win32";
const MAGIC_COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
/** A socket's whole path must fit in about 100 bytes. */
const MAX_TEMPORARY_PATH_BYTES = 60;
const MAX_KEPT_OUTPUT = 8192;

/**
 * Starts the provider beside a watcher that waits on a pipe from us. The pipe closes however we end, even by SIGKILL,
 * so no signal handler is needed. On Windows, Node's job object does the same.
 */
const WATCHED_START = `exec 3<&0
(read _ <&3; kill -s KILL $$; rm -rf "$1"; kill -s KILL 0) >/dev/null 2>&1 &
exec "$0" </dev/null 3<&-`;

/** Nothing of the caller's but the search path, and an empty home: providers look for credentials in both. */
function bareEnvironment(folder: string): NodeJS.ProcessEnv {
  const { PATH, SystemRoot } = process.env;
  const folders = WINDOWS ? ["USERPROFILE", "TEMP", "TMP"] : ["HOME", "TMPDIR", "PLUGIN_UNIX_SOCKET_DIR"];
  return {
    PATH,
    SystemRoot,
    ...Object.fromEntries(folders.map((name) => [name, folder])),
    TF_PLUGIN_MAGIC_COOKIE: MAGIC_COOKIE,
    PLUGIN_PROTOCOL_VERSIONS: PROTOCOLS.join(),
    TF_LOG_SDK: "off",
  };
}

/** A provider's process, in a folder of its own that only this user can enter. */
export class PluginProcess {
  /** Its first line of output. */
  readonly greeting: Promise<string>;
  /** Says how it ended. */
  readonly ended: Promise<PluginError>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly folder: string;
  private errorOutput = "";

  constructor(executable: string) {
    accessSync(executable, constants.X_OK);
    const parent = WINDOWS || Buffer.byteLength(tmpdir()) <= MAX_TEMPORARY_PATH_BYTES ? tmpdir() : "/tmp";
    this.folder = mkdtempSync(join(parent, "tftree-plugin-"));
    const options = { cwd: this.folder, env: bareEnvironment(this.folder), detached: !WINDOWS, windowsHide: true };
    const child = WINDOWS
      ? spawn(executable, options)
      : spawn("/bin/sh", ["-c", WATCHED_START, executable, this.folder], options);
    this.child = child;
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      if (this.errorOutput.length < MAX_KEPT_OUTPUT) this.errorOutput += text;
    });
    this.ended = new Promise((resolve) => {
      child.on("error", ({ message }) => resolve(new PluginError(`It could not be started: ${message}.`)));
      child.on("exit", (status, signal) => {
        const how = signal ? `was ended by ${signal}` : `exited with status ${status}`;
        const finish = (): void => resolve(new PluginError(`It ${how}.${this.complaint()}`));
        // Its last words may still be in the pipe, which a program that it started can hold open.
        child.on("close", finish);
        setTimeout(finish, 200).unref();
      });
    });
    this.greeting = new Promise((resolve) => {
      let output = "";
      const read = (text: string): void => {
        output += text;
        if (!output.includes("\n") && output.length < MAX_KEPT_OUTPUT) return;
        child.stdout.off("data", read).resume();
        resolve(output.split("\n", 1)[0]?.trim() ?? "");
      };
      child.stdout.setEncoding("utf8").on("data", read);
    });
  }

  /** The first line of its error output that is not a log record. */
  private complaint(): string {
    const line = this.errorOutput.split("\n").find((text) => text.trim() !== "" && !text.startsWith("{"));
    return line ? ` It said ${quote(line.trim())}.` : "";
  }

  /** A provider that was never configured has nothing to save, so it is not asked first. */
  async kill(): Promise<void> {
    const { child } = this;
    child.kill("SIGKILL");
    child.stdin.destroy();
    await this.ended;
    child.stdout.destroy();
    child.stderr.destroy();
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
