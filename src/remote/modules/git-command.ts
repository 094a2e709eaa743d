import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { maskSource } from "../../addresses/mask-source.js";
import { type ProgramResult, runProgram } from "../../util/program.js";
import { quote } from "../../util/wording.js";
import { Allowance, type PackageLimits } from "../archives/unpacker.js";
import { removeTree } from "../cache.js";
import { InstallError } from "../failure.js";
import type { RegistryClient } from "../registry/client.js";

/** A Git hook sets these. They would turn each command on the user's own repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|SHALLOW_FILE|GRAFT_FILE|IMPLICIT_WORK_TREE)$/;
const SILENT_SECONDS = 120;
const SHOWN_LINES = 4;

/** A repository's address, which is known not to read as an option or a command. */
export interface GitRemote {
  readonly url: string;
  /** In base64. */
  readonly sshKey: string | undefined;
}

/** The user's own `git`, aimed at one remote. Its private folder holds what may be secret, and so is not in the cache. */
export class Git {
  private readonly folder = mkdtempSync(join(tmpdir(), "tftree-git-"));
  private readonly env: Record<string, string | undefined>;

  constructor(
    private readonly remote: GitRemote,
    private readonly client: RegistryClient,
  ) {
    const inherited = Object.entries(client.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
    // Prompts of several fetches at once could not be told apart.
    this.env = { GIT_TERMINAL_PROMPT: "0", ...Object.fromEntries(inherited) };
    if (remote.sshKey === undefined) return;
    this.env.TFTREE_SSH_KEY = join(this.folder, "key");
    this.env.GIT_SSH_COMMAND = `${this.env.GIT_SSH_COMMAND || "ssh"} -i "$TFTREE_SSH_KEY"`;
    // A "+" that was not escaped in the query has become a space.
    writeFileSync(this.env.TFTREE_SSH_KEY, Buffer.from(remote.sshKey.replaceAll(" ", "+"), "base64"), { mode: 0o600 });
  }

  /** The remote's commits by the full names of refs, for those that end in one of `names`. */
  async listRefs(names: readonly string[]): Promise<Map<string, string>> {
    const lines = await this.run(this.folder, "ls-remote", "--", this.remote.url, ...names);
    return new Map(Array.from(lines.matchAll(/^(\w+)\t(.+)$/gm), ([, commit = "", name = ""]) => [name, commit]));
  }

  /** Writes the files of a revision, with its submodules. Only the newest commit of `shortcut` is fetched, if the server allows. */
  async checkOut(
    directory: string,
    revision: string,
    shortcut: string | undefined,
    limits: PackageLimits,
  ): Promise<string> {
    const format = /^[\da-f]{64}$/.test(revision) ? ["--object-format=sha256"] : [];
    const repository = `--separate-git-dir=${join(this.folder, "repository")}`;
    await this.run(this.folder, "init", "--quiet", "--template=", ...format, repository, "--", directory);
    const fetch = ["fetch", "--progress", "--no-recurse-submodules", "--no-auto-gc"];
    const shallow = shortcut
      ? await this.attempt(directory, [...fetch, "--no-tags", "--depth=1", "origin", shortcut])
      : undefined;
    if (shallow?.interruption) throw this.failure(shallow);
    if (!shallow?.succeeded)
      await this.run(directory, ...fetch, "--tags", "origin", "+refs/heads/*:refs/remotes/origin/*");

    const commit = shallow?.succeeded ? revision : await this.commitOf(directory, revision);
    const allowance = new Allowance(limits);
    const listing = await this.run(directory, "ls-tree", "-r", "-l", commit);
    for (const [, size] of listing.matchAll(/^\d+ \w+ \w+ +(\d*)/gm)) allowance.spend(1, Number(size));
    await this.run(directory, "checkout", "--progress", "--detach", commit);
    if (existsSync(join(directory, ".gitmodules")))
      await this.run(directory, "submodule", "update", "--init", "--recursive", "--progress");
    return commit;
  }

  close(): void {
    removeTree(this.folder);
  }

  private async commitOf(directory: string, revision: string): Promise<string> {
    const { succeeded, stdout } = await this.attempt(directory, ["rev-parse", "--verify", `${revision}^{commit}`]);
    if (succeeded) return stdout.trim();
    const detail = `${maskSource(this.remote.url)} has no branch, tag or commit ${quote(revision)}.`;
    throw new InstallError("download-failed", detail);
  }

  private async run(cwd: string, ...args: string[]): Promise<string> {
    const result = await this.attempt(cwd, args);
    if (!result.succeeded) throw this.failure(result);
    return result.stdout;
  }

  private attempt(cwd: string, args: readonly string[]): Promise<ProgramResult> {
    const { signal, timeoutSeconds: silentSeconds = SILENT_SECONDS } = this.client.options;
    const settings = ["-c", `remote.origin.url=${this.remote.url}`, "-c", "protocol.ext.allow=never"];
    return runProgram("git", [...settings, ...args], { cwd, env: this.env, signal, silentSeconds });
  }

  private failure({ stderr, interruption }: ProgramResult): InstallError {
    const lines = stderr.split(/[\r\n]+/).filter((line) => line.trim() !== "" && !/\d+% \(|, done\.$/.test(line));
    let said = lines
      .slice(-SHOWN_LINES)
      .join(" ")
      .replace(/\w+:\/\/[^\s'"]+/g, maskSource);
    const login = /^https?:\/\/([^/]*)@/.exec(this.remote.url)?.[1] ?? "";
    for (const secret of login.split(":")) if (secret.length > 3) said = said.replaceAll(secret, "***");
    const reason = interruption ? `git ${interruption}.` : `git said: ${said}`;
    return new InstallError("download-failed", `${maskSource(this.remote.url)} cannot be fetched: ${reason}`);
  }
}
