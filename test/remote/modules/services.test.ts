// What real registries, servers and archives do, and the engines put up with.
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { Socket } from "node:net";
import { delimiter, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { pathInFileUrl } from "../../../src/remote/modules/address.js";
import { tarballOf, zipOf } from "../../../src/testing/index.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { call, codes, installed, read, records, rootWith, setUp } from "./support.js";

const FILES = { "main.tf": "# net" };
const NET = call("net", "acme/net/aws");

describe("a host that limits requests", () => {
  test.each([
    ["in X-RateLimit-Reset", (seconds) => ({ "x-ratelimit-reset": seconds.toFixed(3) })],
    ["as a time since 1970", (seconds) => ({ "x-ratelimit-reset": `${Date.now() / 1000 + seconds}` })],
    ["nowhere", () => ({})],
  ])("gives all modules with no retries to spend, if it says how long to wait %s", async (_, headersFor) => {
    const { registry, get } = await setUp();
    const names = Array.from({ length: 10 }, (_, index) => `m${index}`);
    for (const name of names) registry.addModule(`acme/${name}/aws`, "1.0.0", { "main.tf": `# ${name}` });
    let accepted = [];
    registry.intercept = () => {
      accepted = accepted.filter((time) => time > Date.now() - 200);
      if (accepted.length < 6) return void accepted.push(Date.now());
      return { status: 429, headers: headersFor((accepted[0] + 200 - Date.now()) / 1000) };
    };
    const result = await get(rootWith(...names.map((name) => call(name, `acme/${name}/aws`))));
    expect([codes(result), result.modules.length]).toEqual([[], 10]);
    // Each module takes three requests. After the first refusals the whole host is slowed.
    expect(registry.requests.length).toBeLessThan(45);
  });

  test("is given up on if it never relents", async () => {
    const { registry, get } = await setUp();
    registry.intercept = () => ({ status: 429, headers: { "retry-after": "0" } });
    expect((await get(rootWith(NET))).diagnostics[0].detail).toContain("answered 429");
    expect(registry.requests).toHaveLength(9);
  });
});

test.each([
  [520, []],
  [501, ["download-failed"]],
])("after one answer of %i the problems are %j", async (status, expected) => {
  const { registry, get } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", FILES);
  registry.intercept = () => (registry.requests.length === 1 ? { status, headers: { "retry-after": "0" } } : undefined);
  expect(codes(await get(rootWith(NET), { retryCount: 1 }))).toEqual(expected);
});

test("the authorities in each folder of SSL_CERT_DIR are trusted", async () => {
  const { registry, env, get } = await setUp({ tls: true });
  registry.addModule("acme/net/aws", "1.0.0", FILES);
  const folder = tempTree({ "own.crt": readFileSync(env.SSL_CERT_FILE), "notes.txt": "junk", "more/x": "" });
  const SSL_CERT_DIR = [join(folder, "missing"), folder].join(delimiter);
  expect(codes(await get(rootWith(NET), { env: { SSL_CERT_FILE: undefined, SSL_CERT_DIR } }))).toEqual([]);
});

test("each of a host's addresses gets longer than Node's 250 ms", async () => {
  const { registry, get } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", FILES);
  const connect = vi.spyOn(Socket.prototype, "connect");
  onTestFinished(() => connect.mockRestore());
  await get(rootWith(NET));
  expect(connect.mock.calls.flat(2)[0].autoSelectFamilyAttemptTimeout).toBeGreaterThanOrEqual(1000);
});

test.each([
  ["fails", "echo SECRET >&2; exit 1"],
  ["prints no JSON", "echo SECRET"],
  ["is missing", undefined],
])("a credentials helper that %s is passed over, with a warning", async (_, script) => {
  const { registry, env, get } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", FILES);
  const helper = ".terraform.d/plugins/terraform-credentials-mine";
  writeTree(env.HOME, { ".terraformrc": `${registry.cliConfig}credentials_helper "mine" {}` });
  if (script) {
    writeTree(env.HOME, { [helper]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(env.HOME, helper), 0o755);
  }
  const result = await get(rootWith(NET), { env: { TF_CLI_CONFIG_FILE: undefined } });
  expect([codes(result), result.valid, result.modules.length]).toEqual([["credentials-helper-failed"], true, 1]);
  expect(result.diagnostics[0].detail).not.toContain("SECRET");
});

describe("localterraform.com", () => {
  const source = "localterraform.com/acme/net/aws";

  test.each([
    ['cloud { hostname = "tfe.test" }', {}, "tfe"],
    ['backend "remote" { hostname = "TFE.test" }', {}, "tfe"],
    ["cloud {}", { TF_CLOUD_HOSTNAME: "tfe.test" }, "tfe"],
    ["cloud {}", {}, "hcp"],
  ])("means the host of %s with %j, and gets its token", async (block, env, token) => {
    const { registry, get } = await setUp({ hosts: ["tfe.test", "app.terraform.io"], token });
    registry.addModule("acme/net/aws", "1.0.0", FILES);
    const root = rootWith(`terraform {\n  ${block}\n}\n`, call("net", source));
    expect(codes(await get(root, { env, tokens: { "tfe.test": "tfe", "app.terraform.io": "hcp" } }))).toEqual([]);
    expect(records(root).net.Source).toBe(source);
  });

  test("means nothing in a root with no such backend", async () => {
    const { get } = await setUp();
    const [{ code, detail }] = (await get(rootWith(call("net", source)), { offline: true })).diagnostics;
    expect([code, detail]).toEqual(["discovery-failed", expect.stringContaining('"cloud" block')]);
  });
});

test.each([
  [true, "Bearer secret", zipOf],
  [false, undefined, tarballOf],
])("with use_registry_credentials = %s, OpenTofu's download gets the token %s", async (uses, header, pack) => {
  const { registry, get } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", {}).addFile("/blob/1", await pack(FILES));
  const body = JSON.stringify({ location: "/blob/1", use_registry_credentials: uses });
  registry.addFile("/v1/modules/acme/net/aws/1.0.0/download", body);
  const root = rootWith(NET);
  expect(codes(await get(root, { engine: "opentofu", tokens: { "registry.opentofu.org": "secret" } }))).toEqual([]);
  expect([read(root, "net/main.tf"), registry.requests.at(-1).headers.authorization]).toEqual(["# net", header]);
});

describe("an archive", () => {
  const padding = Buffer.alloc(700);

  test.each([
    ["whose entries start with a slash", "/p.tgz", async () => tarballOf({ "/main.tf": "# net" })],
    ["with bytes after it", "/p.zip", async () => Buffer.concat([await zipOf(FILES), padding])],
    ["with bytes before it", "/p.zip", async () => Buffer.concat([padding, await zipOf(FILES)])],
    [
      "that is sent with Content-Encoding: gzip",
      "/p.zip",
      async () => ({ headers: { "content-encoding": "gzip" }, body: gzipSync(await zipOf(FILES)) }),
    ],
  ])("%s is unpacked", async (_, path, content) => {
    const { registry, get } = await setUp();
    const root = rootWith(call("net", registry.addFile(path, await content())));
    expect([codes(await get(root)), read(root, "net/main.tf")]).toEqual([[], "# net"]);
  });
});

test("calls whose names differ only in case get folders that differ in more", async () => {
  const { registry, get } = await setUp();
  registry.addModule("acme/big/aws", "1.0.0", { "main.tf": "# big" }).addModule("acme/net/aws", "1.0.0", FILES);
  const root = rootWith(call("A", "acme/big/aws"), call("a", "acme/net/aws"));
  expect(codes(await get(root))).toEqual([]);
  expect([read(root, "A/main.tf"), read(root, "a~2/main.tf")]).toEqual(["# big", "# net"]);
  expect((await get(root)).modules.map(({ status }) => status)).toEqual(["kept", "kept"]);
  expect(readdirSync(installed(root))).not.toContain("a");
});

test.each([
  ["file:///C:/my%20modules/net", true, "C:/my modules/net"],
  ["file://C:/net?archive=zip", true, "C:/net"],
  ["file:///C:/net", false, "/C:/net"],
])("the path in %s (on Windows: %s) is %s", (address, isWindows, path) => {
  expect(pathInFileUrl(address, isWindows)).toBe(path);
});
