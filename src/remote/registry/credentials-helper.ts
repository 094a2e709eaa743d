import { join } from "node:path";
import type { CliConfig } from "../../load/cli-config.js";
import type { Files } from "../../load/files.js";
import type { Environment } from "../../util/environment.js";
import { Problem } from "../../util/problem.js";
import { runProgram } from "../../util/program.js";
import { quote } from "../../util/wording.js";
import { currentPlatform } from "../platform.js";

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
