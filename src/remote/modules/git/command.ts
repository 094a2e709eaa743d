import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { maskSource } from "../../../addresses/source-text.js";
import { runGit } from "../../../load/repository/git.js";
import type { ProgramResult } from "../../../util/program.js";
import { quote } from "../../../util/wording.js";
import { Allowance, type PackageLimits } from "../../archives/unpacker.js";
import { removeTree } from "../../cache.js";
import { InstallError } from "../../failure.js";
import type { NetworkOptions } from "../../registry/options.js";
import { includeArguments } from "./includes.js";
import { type GitSource, Refs } from "./source.js";

const MAX_SILENT_SECONDS = 120;
const MAX_SHOWN_LINES = 4;

/** A repository, with the files of settings that apply to it where it is called. */
export interface GitRemote extends Pick<GitSource, "url" | "sshKey"> {
  readonly includes: readonly string[];
}

/** The user's own `git`, aimed at one remote. Its private folder holds what may be secret, and so is not in the cache. */
export class GitCommand {
  private readonly folder = mkdtempSync(join(tmpdir(), "tftree-git-"));
  private readonly env: Record<string, string | undefined>;
  /** Naming the remote on each command line saves a run of `git config`. */
  private origin: readonly string[];

  constructor(
    private readonly remote: GitRemote,
    private readonly options: NetworkOptions,
  ) {
    this.env = { ...(options.env ?? process.env) };
    this.origin = ["-c", `remote.origin.url=${remote.url}`];
    if (remote.sshKey === undefined) return;
    this.env.TFTREE_SSH_KEY = join(this.folder, "key");
    this.env.GIT_SSH_COMMAND = `${this.env.GIT_SSH_COMMAND || "ssh"} -i "$TFTREE_SSH_KEY"`;
    // A "+" that was not escaped in the query has become a space.
    writeFileSync(this.env.TFTREE_SSH_KEY, Buffer.from(remote.sshKey.replaceAll(" ", "+"), "base64"), { mode: 0o600 });
  }

  async listRefs(): Promise<Refs> {
    return new Refs(await this.run(this.folder, "ls-remote", "--", this.remote.url));
  }

  /**
   * Writes the files of a revision, with its submodules, and gives its commit. Only the newest commit of `shortcut` is
   * fetched, if the server allows.
   */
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
    if (existsSync(join(directory, ".gitmodules"))) await this.checkOutSubmodules(directory);
    return commit;
  }

  close(): void {
    removeTree(this.folder);
  }

  private async checkOutSubmodules(directory: string): Promise<void> {
    // A setting on the command line would reach each submodule, whose own submodules are relative to its own remote.
    this.origin = [];
    await this.run(directory, "config", "remote.origin.url", this.remote.url);
    await this.run(directory, "submodule", "update", "--init", "--recursive", "--progress");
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
    const { signal, timeoutSeconds: silentSeconds = MAX_SILENT_SECONDS } = this.options;
    const settings = [...includeArguments(this.remote.includes), ...this.origin];
    return runGit(cwd, [...settings, ...args], { env: this.env, signal, silentSeconds });
  }

  private failure({ stderr, interruption }: ProgramResult): InstallError {
    const lines = stderr.split(/[\r\n]+/).filter((line) => line.trim() !== "" && !/\d+% \(|, done\.$/.test(line));
    let said = lines
      .slice(-MAX_SHOWN_LINES)
      .join(" ")
      .replace(/\w+:\/\/[^\s'"]+/g, maskSource);
    const login = /^https?:\/\/([^/]*)@/.exec(this.remote.url)?.[1] ?? "";
    for (const secret of login.split(":")) if (secret.length > 3) said = said.replaceAll(secret, "***");
    const reason = interruption ? `git ${interruption}.` : `git said: ${said}`;
    return new InstallError("download-failed", `${maskSource(this.remote.url)} cannot be fetched: ${reason}`);
  }
}
