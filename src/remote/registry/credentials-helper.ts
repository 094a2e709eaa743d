import { join } from "node:path";
import type { Files } from "../../load/files.js";
import type { Environment } from "../../util/environment.js";
import { runProgram } from "../../util/program.js";
import { quote } from "../../util/wording.js";
import { InstallError } from "../failure.js";

function findHelper(files: Files, configDirectory: string, name: string): string | undefined {
  const system = process.platform === "win32" ? "windows" : process.platform;
  const platform = `${system}_${process.arch === "x64" ? "amd64" : process.arch}`;
  return [join(configDirectory, "plugins"), join(configDirectory, "plugins", platform)].flatMap((folder) => {
    return files
      .listOrEmpty(folder)
      .filter((entry) => entry.name.replace(/(_v\d.*|\.exe)$/, "") === `terraform-credentials-${name}`)
      .map((entry) => join(folder, entry.name));
  })[0];
}

/** Asks the program of a `credentials_helper` block for a host's token. Nothing that it prints is passed on. */
export async function askCredentialsHelper(
  { name, args }: { readonly name: string; readonly args: readonly string[] },
  host: string,
  { files, configDirectory, env }: { files: Files; configDirectory: string | undefined; env: Environment },
): Promise<string | undefined> {
  const failure = (reason: string): InstallError =>
    new InstallError("download-failed", `The credentials helper ${quote(name)} ${reason}.`);
  const program = configDirectory && findHelper(files, configDirectory, name);
  if (!program) throw failure("is not in the plugins folder of the CLI configuration");
  const { succeeded, stdout } = await runProgram(program, [...args, "get", host], { env, silentSeconds: 120 });
  if (!succeeded) throw failure(`failed for ${host}`);
  try {
    const { token } = JSON.parse(stdout);
    return typeof token === "string" ? token : undefined;
  } catch {
    throw failure("did not answer with JSON");
  }
}
