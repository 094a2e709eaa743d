import { expect, test } from "vitest";
import { formatDiagnostic, Loader, MemoryFileSystem } from "../../../src/index.js";
import { readCliConfig } from "../../../src/load/engine/cli-config.js";

function read(files, env = {}, engine = "terraform") {
  return readCliConfig(new Loader({ fileSystem: new MemoryFileSystem(files) }).files, engine, {
    HOME: "/home",
    ...env,
  });
}

const credentials = (host, token) => `credentials "${host}" { token = "${token}" }\n`;

test.each([
  ['credentials "a.test" { token = "t" }', "t"],
  ['\ufeff# note\r\n"credentials" "A.test:443" {\r\n  token = "t", // note\r\n}', "t"],
  ['/* a\nb */ credentials = { "a.test" = { "token" = "${A}$\\u0041\\"" } }', '${A}$A"'],
  ['{"credentials": {"a.test": {"token": "t",}}, "other": [1.5, true, null]}', "t"],
  ['{"credentials": [{"a.test": [{"token": "t"}]}]}', "t"],
  ["credentials a.test {\n  token = <<EOT\nt\nEOT\n}\ndisable_checkpoint = true", "t\n"],
])("reads HCL 1: %j", (text, token) => {
  expect(read({ "/home/.terraformrc": text })).toMatchObject({ tokens: new Map([["a.test", token]]), diagnostics: [] });
});

test.each([
  'credentials "a.test" { token = SECRET }',
  'credentials "a.test" { token = "SECRET }',
  'credentials "a.test" { token = "SECRET"',
  'credentials "a.test" { token "SECRET" }',
  'credentials "a.test" { token = "\\SECRET" }',
  'credentials "a.test" { token = ["SECRET"] }',
  'credentials "a.test" { tokn = "SECRET" }',
  'credentials "https://SECRET@a.test" { token = "SECRET" }',
  'credentials { token = "SECRET" }',
  `a = ${"[".repeat(100_000)}`,
])("a mistake is reported without its text: %#", (text) => {
  const { diagnostics } = read({ "/home/.terraformrc": text });
  expect(diagnostics.map(({ code }) => code)).toEqual(["invalid-cli-config"]);
  expect(formatDiagnostic(diagnostics[0])).not.toContain("SECRET");
});

test("the environment wins over the folder, and that over the main file", () => {
  const files = {
    "/home/.terraformrc": ["a.test", "b.test", "my-c.test"].map((host) => credentials(host, "main")).join(""),
    "/home/.terraform.d/credentials.tfrc.json": '{"credentials": {"b.test": {"token": "json"}}}',
    "/home/.tofurc": credentials("a.test", "tofu"),
    "/named": credentials("a.test", "named"),
  };
  const tokens = (...args) => Object.fromEntries(read(files, ...args).tokens);
  expect(tokens({ TF_TOKEN_My__c_test: "", "TF_TOKEN_xn____caf__dma_test:8443": "idn" })).toEqual({
    "a.test": "main",
    "b.test": "json",
    "my-c.test": "",
    "café.test:8443": "idn",
  });
  expect(tokens({}, "opentofu")).toEqual({ "a.test": "tofu", "b.test": "json" });
  expect(tokens({ TF_CLI_CONFIG_FILE: "/named" })).toEqual({ "a.test": "named" });
  expect(read(files, { TF_CLI_CONFIG_FILE: "/missing" }).diagnostics).toHaveLength(1);
});

test("reads hosts and provider settings", () => {
  const text = `
    plugin_cache_dir = "$HOME/plugins"
    host "a.test" { services { "modules.v1" = "https://a.test/m/" } }
    provider_installation {
      dev_overrides { "acme/thing" = "/work" }
      filesystem_mirror { path = "/mirror" include = ["a.test/*/*",] }
      direct {}
    }`;
  expect(read({ "/home/.terraformrc": text })).toMatchObject({
    pluginCacheDirectory: "/home/plugins",
    services: new Map([["a.test", new Map([["modules.v1", "https://a.test/m/"]])]]),
    devOverrides: new Map([["acme/thing", "/work"]]),
    installationMethods: [
      { kind: "filesystem_mirror", location: "/mirror", include: ["a.test/*/*"] },
      { kind: "direct" },
    ],
  });
});
