import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Provider } from "../../src/addresses/provider.js";
import { extractZip } from "../../src/install/archives/zip.js";
import { RegistryClient } from "../../src/install/network/client.js";
import { jsonOf } from "../../src/install/network/http.js";
import { providerVersions } from "../../src/install/network/provider-versions.js";
import { tempTree } from "../support/folders.js";
import { tempRegistry } from "../support/registry.js";

test("discovers a host over TLS, lists a provider and downloads it", async () => {
  const registry = await tempRegistry({ tls: true, token: "secret" });
  registry.addProvider("acme/thing", "1.0.0");
  const client = new RegistryClient("terraform", { env: registry.env, tokens: { [registry.host]: "secret" } });
  const { releases } = await providerVersions(client, new Provider(registry.host, "acme", "thing"));
  expect(releases).toMatchObject([{ version: "1.0.0", protocols: ["5.0"] }]);

  const document = await client.ask(registry.host, "providers.v1", "acme/thing/1.0.0/download/linux/amd64");
  const { download_url, shasum } = jsonOf(document);
  const folder = tempTree();
  expect(await client.http.download(new URL(download_url, document.url), join(folder, "zip"))).toBe(shasum);
  await extractZip(join(folder, "zip"), join(folder, "out"));
  const executable = join(folder, "out/terraform-provider-thing_v1.0.0");
  expect(readFileSync(executable, "utf8")).toBe("linux_amd64");
  expect(statSync(executable).mode & 0o100).toBeTruthy();
});
