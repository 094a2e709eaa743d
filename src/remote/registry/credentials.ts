// Credentials from outside the CLI configuration: a netrc file, and a helper program.
import { join, resolve } from "node:path";
import { type CliConfig, homeDirectory } from "../../load/engine/cli-config.js";
import type { Files } from "../../load/files/files.js";
import type { Environment } from "../../util/program.js";
import { runProgram } from "../../util/program.js";
import { Problem, quote } from "../../util/wording.js";
import { currentPlatform } from "../machine.js";

/** The key of the `default` entry. */
export const ANY_MACHINE = "";

/** `login:password` by machine. The first entry for a machine wins. */
export function readNetrc(files: Files, env: Environment): Map<string, string> {
  const home = homeDirectory(env);
  const path = env.NETRC || (home && join(home, process.platform === "win32" ? "_netrc" : ".netrc"));
  const text = path ? files.textOrEmpty(resolve(path)) : "";
  const words = text.replace(/^[ \t]*#.*$|\bmacdef\s[\s\S]*?(?:\n\s*\n|(?![\s\S]))/gm, "").match(/\S+/g) ?? [];
  const entries: { machine: string; login?: string; password?: string }[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    const entry = entries.at(-1);
    if (word === "default") entries.push({ machine: ANY_MACHINE });
    else if (word === "machine") entries.push({ machine: words[++index]?.toLowerCase() ?? "?" });
    else if (entry && (word === "login" || word === "password")) entry[word] = words[++index] ?? "";
    else if (word === "account") index++;
  }
  return new Map(entries.reverse().map(({ machine, login = "", password = "" }) => [machine, `${login}:${password}`]));
}

const MAX_SILENT_SECONDS = 120;

function findHelper(files: Files, configDirectory: string, name: string): string | undefined {
  const plugins = join(configDirectory, "plugins");
  return [plugins, join(plugins, currentPlatform())].flatMap((folder) =>
    files
      .listOrEmpty(folder)
      .filter((entry) => entry.name.replace(/(_v\d.*|\.exe)$/, "") === `terraform-credentials-${name}`)
      .map((entry) => join(folder, entry.name)),
  )[0];
}

/** Asks the program of a `credentials_helper` block for a host's token. Nothing that it prints is passed on. */
export async function askCredentialsHelper(
  { name, args }: NonNullable<CliConfig["credentialsHelper"]>,
  host: string,
  { files, configDirectory, env }: { files: Files; configDirectory: string | undefined; env: Environment },
): Promise<string | undefined | Problem> {
  const failure = (reason: string): Problem =>
    new Problem(`The credentials helper ${quote(name)} ${reason}, so ${host} is asked with no token.`);
  const program = configDirectory && findHelper(files, configDirectory, name);
  if (!program) return failure("is not in the plugins folder of the CLI configuration");
  const options = { env, silentSeconds: MAX_SILENT_SECONDS };
  const { succeeded, stdout } = await runProgram(program, [...args, "get", host], options);
  if (!succeeded) return failure("failed");
  try {
    const { token } = JSON.parse(stdout);
    return typeof token === "string" ? token : undefined;
  } catch {
    return failure("did not answer with JSON");
  }
}
