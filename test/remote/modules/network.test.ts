import { once } from "node:events";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { extractZip } from "../../../src/remote/archives/zip.js";
import { RegistryClient } from "../../../src/remote/registry/client.js";
import { proxyFor } from "../../../src/remote/registry/connections.js";
import { jsonOf } from "../../../src/remote/registry/http.js";
import { tarballOf } from "../../../src/testing/index.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { tftree } from "../../support/programs.js";
import { tempRegistry } from "../../support/registry.js";
import { call, codes, rootWith, setUp } from "./support.js";

test("discovers a host over TLS, lists a provider and downloads it", async () => {
  const registry = await tempRegistry({ tls: true, token: "secret" });
  registry.addProvider("acme/thing", "1.0.0");
  const client = new RegistryClient("terraform", { env: registry.env, tokens: { [registry.host]: "secret" } });
  const listing = await client.ask(registry.host, "providers.v1", "acme/thing/versions");
  expect(jsonOf(listing).versions).toMatchObject([{ version: "1.0.0", protocols: ["5.0"] }]);

  const document = await client.ask(registry.host, "providers.v1", "acme/thing/1.0.0/download/linux/amd64");
  const { download_url, shasum } = jsonOf(document);
  const folder = tempTree();
  expect(await client.http.download(new URL(download_url, document.url), join(folder, "zip"))).toBe(shasum);
  await extractZip(join(folder, "zip"), join(folder, "out"));
  const executable = join(folder, "out/terraform-provider-thing_v1.0.0");
  expect(readFileSync(executable, "utf8")).toBe("linux_amd64");
  expect(statSync(executable).mode & 0o100).toBeTruthy();
});

const FILES = { "main.tf": "" };
const NET = call("net", "registry.test/acme/net/aws");

function authorizations(registry) {
  return registry.requests.map(({ path, headers }) => [path.split("/").pop(), headers.authorization]);
}

test.each([
  [{ status: 404 }, "answered 404"],
  [{ headers: { "content-type": "text/plain" }, body: "{}" }, "application/json"],
  [{ headers: { "content-type": "application/json" }, body: "<" }, "did not answer with JSON"],
  [{ headers: { "content-type": "application/json" }, body: "{}" }, 'does not offer "modules.v1"'],
])("failed discovery names the host and the cause: %j", async (reply, cause) => {
  const { registry, get } = await setUp({ tls: true });
  registry.addFile("/.well-known/terraform.json", reply);
  const [{ code, detail }] = (await get(rootWith(call("m", `${registry.host}/acme/net/aws`)))).diagnostics;
  expect([code, detail.includes(registry.host), detail]).toEqual([
    "discovery-failed",
    true,
    expect.stringContaining(cause),
  ]);
});

test("an unknown certificate is refused", async () => {
  const { registry, get } = await setUp({ tls: true });
  const result = await get(rootWith(call("m", `${registry.host}/acme/net/aws`)), { env: { SSL_CERT_FILE: undefined } });
  expect(result.diagnostics[0].detail).toMatch(/self.signed/);
});

test("a token goes to the registry of its host, and not to archives or other hosts", async () => {
  const { registry, get } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", FILES);
  const env = { TF_TOKEN_registry_test: "secret" };
  await get(rootWith(NET), { env });
  expect(authorizations(registry)).toEqual([
    ["versions", "Bearer secret"],
    ["download", "Bearer secret"],
    ["1.0.0.tar.gz", undefined],
  ]);
  registry.requests.length = 0;
  await get(rootWith(call("net", "acme/net/aws")), { env });
  expect(authorizations(registry).map(([, header]) => header)).toEqual([undefined, undefined, undefined]);
});

test.each([
  ["127.0.0.1", "Bearer secret"],
  ["localhost", undefined],
])("after a redirect to %s the token is %s", async (name, header) => {
  const [{ registry, get }, other] = [await setUp(), await tempRegistry()];
  registry.intercept = ({ path }) => ({
    status: 307,
    headers: { location: other.url.replace("127.0.0.1", name) + path },
  });
  await get(rootWith(NET), { tokens: { "registry.test": "secret" } });
  expect(authorizations(other)).toEqual([["versions", header]]);
});

test("a refusal says where a token goes, and is not repeated", async () => {
  const { registry, get } = await setUp({ token: "secret" });
  expect((await get(rootWith(NET), { retryCount: 3 })).diagnostics[0].detail).toContain("set TF_TOKEN_registry_test");
  expect(registry.requests).toHaveLength(1);
});

test("asks a credentials helper", async () => {
  const { registry, env, get } = await setUp({ token: "vault-get-registry.test" });
  registry.addModule("acme/net/aws", "1.0.0", FILES);
  const helper = ".terraform.d/plugins/terraform-credentials-mine";
  writeTree(env.HOME, {
    ".terraformrc": `${registry.cliConfig}credentials_helper "mine" { args = ["vault"] }`,
    [helper]: '#!/bin/sh\necho "{\\"token\\": \\"$1-$2-$3\\"}"\n',
  });
  chmodSync(join(env.HOME, helper), 0o755);
  expect((await get(rootWith(NET), { env: { TF_CLI_CONFIG_FILE: undefined } })).diagnostics).toEqual([]);
});

test("archives get the login of their machine from netrc", async () => {
  const { registry, env, get } = await setUp();
  const netrc =
    "# machine 127.0.0.1\nmacdef x\nmachine 127.0.0.1\n\nmachine other.test login a password b\nmachine 127.0.0.1\n login me\n password p#w\n";
  writeTree(env.HOME, { ".netrc": netrc });
  await get(rootWith(call("m", registry.addFile("/p.tgz", tarballOf(FILES)))));
  expect(authorizations(registry)).toEqual([["p.tgz", `Basic ${btoa("me:p#w")}`]]);
});

test("retries honour Retry-After, and mend a cut-off download", async () => {
  const { registry, get } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", FILES);
  const times = [];
  registry.intercept = (_, usual) =>
    ({ 1: { status: 429, headers: { "retry-after": "1" } }, 4: { ...usual, cutAfter: 10 } })[times.push(Date.now())];
  expect(codes(await get(rootWith(NET), { retryCount: 1 }))).toEqual([]);
  expect(times).toHaveLength(5);
  expect(times[1] - times[0]).toBeGreaterThan(950);
});

test.each([
  [{ status: 503, headers: { "retry-after": "0" } }, 4, "answered 503"],
  [{ status: 429, headers: { "retry-after": "3600" } }, 1, "3600 seconds"],
])("retries are bounded: %j", async (reply, count, text) => {
  const { registry, get } = await setUp();
  registry.intercept = () => reply;
  const result = await get(rootWith(NET), { retryCount: undefined, env: { TF_REGISTRY_DISCOVERY_RETRY: "3" } });
  expect([registry.requests.length, result.diagnostics[0].detail]).toEqual([count, expect.stringContaining(text)]);
});

test("a silent server or a stalled body times out, and a signal cancels", async () => {
  const { registry, get } = await setUp();
  const stalled = { headers: { "content-length": "100" }, body: "x" };
  registry.intercept = ({ path }) => (path === "/stalled.zip" ? stalled : new Promise(() => {}));
  const root = rootWith(NET, call("a", `${registry.url}/stalled.zip`), call("b", `git::${registry.url}/r.git`));
  const { diagnostics } = await get(root, { timeoutSeconds: 0.5 });
  expect(diagnostics.map(({ detail }) => detail)).toEqual(Array(3).fill(expect.stringContaining("within 0.5 s")));
  await expect(get(root, { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({ name: "TimeoutError" });
});

test("goes through the proxies of the environment", async () => {
  const { registry, get } = await setUp({ tls: true, hosts: ["registry.test"] });
  registry.addModule("acme/net/aws", "1.0.0", "http://files.test/p.tgz");
  const seen = [];
  const proxy = createServer((request, response) => {
    seen.push(request.url);
    response.end(tarballOf(FILES));
  });
  proxy.on("connect", (request, socket) => {
    seen.push(request.url);
    const upstream = connect(Number(new URL(registry.url).port), "127.0.0.1", () =>
      socket.write("HTTP/1.1 200 OK\r\n\r\n"),
    );
    for (const end of [socket, upstream]) end.on("error", () => {});
    socket.pipe(upstream).pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const address = `127.0.0.1:${proxy.address().port}`;
  const env = { HTTPS_PROXY: address, http_proxy: `http://${address}`, TF_CLI_CONFIG_FILE: undefined };
  expect((await get(rootWith(NET), { env })).diagnostics).toEqual([]);
  expect([...new Set(seen)]).toEqual(["registry.test:443", "http://files.test/p.tgz"]);
});

test.each([
  ["a.example.com", "example.com", false],
  ["example.com", ".example.com", true],
  ["badexample.com", "example.com", true],
  ["a.example.com", "other.test, *.example.com:443", false],
  ["a.example.com", "example.com:80", true],
  ["192.0.2.7", "192.0.2.0/24", false],
  ["192.0.2.7", "198.51.100.0/24,bad/x", true],
  ["example.com", "*", false],
  ["localhost", "", false],
])("%s with NO_PROXY=%s is proxied: %s", (host, NO_PROXY, proxied) => {
  expect(proxyFor(new URL(`https://${host}/`), { HTTPS_PROXY: "proxy.test", NO_PROXY }) !== undefined).toBe(proxied);
});

test("a silent proxy times out, and does not keep the command alive", async () => {
  const { env } = await setUp();
  const proxy = createServer().on("connect", (_, socket) =>
    socket
      .on("error", () => {})
      .resume()
      .on("end", () => socket.end()),
  );
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const settings = {
    HTTPS_PROXY: `me:SECRET@127.0.0.1:${proxy.address().port}`,
    TF_REGISTRY_CLIENT_TIMEOUT: "1",
    TF_REGISTRY_DISCOVERY_RETRY: "1",
  };
  const { status, stderr } = await tftree(["get", rootWith(call("m", "other.test/acme/net/aws"))], {
    env: { ...env, ...settings },
  });
  expect([status, stderr.includes("SECRET"), stderr]).toEqual([1, false, expect.stringContaining("within 1 s")]);
});

test("reads a compressed answer", async () => {
  const { registry, get } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", FILES);
  registry.intercept = ({ path }, { body }) =>
    path.endsWith("/versions") ? { headers: { "content-encoding": "gzip" }, body: gzipSync(body) } : undefined;
  expect((await get(rootWith(NET))).modules).toMatchObject([{ version: "1.0.0" }]);
});
