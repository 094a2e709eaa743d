import { appendFileSync } from "node:fs";
import { loadConfig } from "../../../src/index.js";
import { installProviders, lockProviders } from "../../../src/remote/plugins.js";
import { tempTree } from "../../support/folders.js";
import { tempRegistry } from "../../support/registry.js";
import { PLATFORM, readLock, requiring } from "./roots.js";

export const FQN = "registry.terraform.io/acme/a";
export const INSTALLED = `.terraform/providers/${FQN}/1.1.0/${PLATFORM}`;
export const release = (mark = "") => ({
  packages: Object.fromEntries(
    [PLATFORM, "plan9_arm"].map((platform) => [platform, { "terraform-provider-a": platform + mark }]),
  ),
});

export async function setUp(options = {}) {
  const registry = await tempRegistry(options);
  for (const version of ["1.0.0", "1.1.0", "1.2.0-rc1", "2.0.0"])
    registry.addProvider("acme/a", version, release(version));
  const env = { ...registry.env };
  const call =
    (action) =>
    (folders, more = {}) =>
      action(
        [folders].flat().map((folder) => loadConfig(folder, { env, ...more })),
        { env, retryCount: 0, ...more },
      );
  return {
    registry,
    env,
    root: (files = {}) => tempTree({ "main.tf": requiring({ "acme/a": "~> 1.0" }), ...files }),
    lock: call(lockProviders),
    install: call(installProviders),
    downloads: () => registry.requests.filter(({ path }) => path.endsWith(".zip")).length,
    configure: (text) => appendFileSync(env.TF_CLI_CONFIG_FILE, `provider_installation {\n${text}\n}\n`),
  };
}

export const codesOf = ([{ diagnostics }]) => diagnostics.map(({ code }) => code);
export const count = (folder, scheme) => readLock(folder).split(`"${scheme}:`).length - 1;
export const at =
  (pattern, change) =>
  ({ path }, usual) =>
    pattern.test(path) ? { ...usual, ...change(usual.body) } : usual;
export const answer = (fields) =>
  at(/download/, (body) => ({ body: JSON.stringify({ ...JSON.parse(body), ...fields }) }));

export const FAULTS = [
  ["changed checksums", at(/SUMS$/, (body) => ({ body: `${body}${"0".repeat(64)}  more.zip\n` })), "invalid-signature"],
  ["a signature that is none", at(/sig$/, () => ({ body: "junk" })), "invalid-signature"],
  ["no keys", answer({ signing_keys: { gpg_public_keys: [] } }), "invalid-signature"],
  ["an unsigned checksum", answer({ shasum: "0".repeat(64) }), "checksum-mismatch"],
  ["another zip", at(/zip$/, () => ({ body: "junk" })), "checksum-mismatch"],
  ["a cut-off download", at(/zip$/, () => ({ cutAfter: 20 })), "download-failed"],
  ["an old protocol", answer({ protocols: ["4.0"] }), "unsupported-plugin-protocol"],
  ["another platform's package", answer({ os: "plan9" }), "download-failed"],
  ["a link to a local file", answer({ download_url: "file:///a.zip" }), "download-failed"],
];
