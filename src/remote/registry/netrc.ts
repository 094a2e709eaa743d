import { join, resolve } from "node:path";
import { homeDirectory } from "../../load/cli-config.js";
import type { Files } from "../../load/files.js";
import type { Environment } from "../../util/environment.js";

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
