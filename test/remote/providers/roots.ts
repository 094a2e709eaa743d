import { chmodSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { currentPlatform, hashFolder } from "../../../src/remote/plugins.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { HEADER } from "./schema-cases.js";
import { providerProgram } from "./test-provider.js";

export const PLATFORM = currentPlatform();
export const DEMO_FQN = "example.com/acme/demo";
export const LOCK = ".terraform.lock.hcl";

/** A `terraform` block from constraints by source. */
export function requiring(sources) {
  const entries = Object.entries(sources).map(
    ([source, version]) =>
      `    ${source.split("/").at(-1)} = { source = "${source}"${version ? `, version = "${version}"` : ""} }\n`,
  );
  return `terraform {\n  required_providers {\n${entries.join("")}  }\n}\n`;
}

export function lockEntry(fqn, version, hashes = []) {
  return `provider "${fqn}" {\n  version = "${version}"\n${hashes.length > 0 ? `  hashes = ${JSON.stringify(hashes)}\n` : ""}}\n`;
}

export function readLock(folder) {
  return existsSync(join(folder, LOCK)) ? readFileSync(join(folder, LOCK), "utf8") : undefined;
}

/** A root in which the test provider is installed and locked. `log()` gives what its runs have noted. */
export async function demoRoot(program = {}, files = {}) {
  const home = tempTree();
  const logFile = join(home, "log");
  const path = `.terraform/providers/${DEMO_FQN}/1.0.0/${PLATFORM}/terraform-provider-demo_v1.0.0`;
  const cwd = tempTree({ "versions.tf": HEADER, [path]: providerProgram({ ...program, log: logFile }), ...files });
  const executable = join(cwd, path);
  chmodSync(executable, 0o755);
  writeTree(cwd, { [LOCK]: lockEntry(DEMO_FQN, "1.0.0", [await hashFolder(dirname(executable))]) });
  const log = () =>
    (existsSync(logFile) ? readFileSync(logFile, "utf8").trim().split("\n") : []).map((line) => JSON.parse(line));
  return {
    cwd,
    executable,
    env: { HOME: home, TFTREE_CACHE_DIR: join(home, "cache") },
    log,
    starts: () => log().filter(({ pid }) => pid),
  };
}
