import { createHash, randomBytes } from "node:crypto";
import { readFileSync, readlinkSync, statSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { tarballOf, zipOf } from "../../../src/testing/index.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { call, codes, installed, read, records, rootWith, setUp } from "./support.js";

const FILES = { "main.tf": "# packed\n" };
const BZIP2 =
  "QlpoOTFBWSZTWQsUlFMAADPbgMoQSAF9gAAgbyteAARIIABUZg1HqaNBmpk02pp6glJMT0mgBoDQEoU/IK8QI2wFaxyAxJQm6z2b1QiwCShmNrI8gQALMiDFwswM71t61ppeTkT5NlK/F3JFOFCQCxSUUw==";
const XZ =
  "/Td6WFoAAATm1rRGAgAhARYAAAB0L+Wj4Af/AExdADaYSXKFAtLo4UzUOk3Exai1bNFFJNk6QyedRRH5c5lOFlZcUE/xfZB5sRWJ44rT3h5KQKHt5dLziJpJNoFKVF/xLJcgiy1pz2wQhgAAhDNrFb+OjTUAAWiAEAAAAOe+DcaxxGf7AgAAAAAEWVo=";
const digest = (algorithm, bytes) => createHash(algorithm).update(bytes).digest("hex");

test.each([
  ["p.zip", () => zipOf(FILES)],
  ["p.tar.gz", () => tarballOf(FILES)],
  ["p.tar.bz2", () => Buffer.from(BZIP2, "base64")],
  ["p.txz", () => Buffer.from(XZ, "base64")],
])("unpacks %s, and refuses half of it", async (name, make) => {
  const { registry, get } = await setUp();
  const bytes = await make();
  const half = registry.addFile(`/half/${name}`, bytes.subarray(0, bytes.length >> 1));
  const root = rootWith(call("a", registry.addFile(`/${name}`, bytes)), call("half", half));
  expect(codes(await get(root))).toEqual(["invalid-package"]);
  expect(read(root, "a/main.tf")).toBe("# packed\n");
});

test("keeps large files, long names and the right to execute", async () => {
  const { registry, get } = await setUp();
  const long = `${"ü".repeat(80)}/${"n".repeat(120)}`;
  const files = { ...FILES, "run.sh": "", [long]: "x".repeat(3_000_000), last: "end" };
  const root = rootWith(
    call("a", registry.addFile("/p.tgz", tarballOf(files))),
    call("b", registry.addFile("/p.zip", await zipOf(files))),
  );
  await get(root);
  for (const key of ["a", "b"]) {
    expect(statSync(installed(root, `${key}/run.sh`)).mode & 0o100).toBe(0o100);
    expect([read(root, `${key}/${long}`).length, read(root, `${key}/last`)]).toEqual([3_000_000, "end"]);
  }
});

test("sends the query without the installer's own parameters", async () => {
  const { registry, get } = await setUp();
  const bytes = tarballOf(FILES);
  const url = registry.addFile("/p", bytes);
  const root = rootWith(call("a", `${url}?z=a%20b&archive=tgz&checksum=md5:${digest("md5", bytes)}&a=1`));
  expect(codes(await get(root))).toEqual([]);
  expect(registry.requests.map(({ query }) => query)).toEqual(["?z=a%20b&a=1"]);
  expect(read(root, "modules.json")).toContain("\\u0026");
});

test("checks checksums, and only a checksum spares the next download", async () => {
  const { registry, get } = await setUp();
  const bytes = tarballOf(FILES);
  const url = registry.addFile("/p.tgz", bytes);
  const sums = registry.addFile("/SUMS", `${"0".repeat(64)}  other.tgz\n${digest("sha256", bytes)}  p.tgz\n`);
  for (const wrong of [`sha256:${"0".repeat(64)}`, "sha256:abc"])
    expect(codes(await get(rootWith(call("a", `${url}?checksum=${wrong}`))))).toEqual(["checksum-mismatch"]);
  expect(codes(await get(rootWith(call("a", `${url}?checksum=file:${sums}`))))).toEqual([]);
  registry.addFile("/p.tgz", tarballOf({ "main.tf": "# changed" }));
  const root = rootWith(call("a", `${url}?checksum=sha256:${digest("sha256", bytes)}`), call("b", url));
  await get(root);
  expect([read(root, "a/main.tf"), read(root, "b/main.tf")]).toEqual(["# packed\n", "# changed"]);
});

test("follows redirects, X-Terraform-Get and meta tags, and joins their subdirectories", async () => {
  const { registry, get } = await setUp();
  registry.addFile("/files/p.tgz", tarballOf({ "top-1/a/b/main.tf": "" }));
  const moved = registry.addFile("/moved.tgz", { status: 302, headers: { location: "files/p.tgz" } });
  const header = registry.addFile("/header", { headers: { "x-terraform-get": `${moved}//*` } });
  const page = registry.addFile("/page", `<html><head><META content="${header}//a?x=1&amp;y=2" name=terraform-get>`);
  const root = rootWith(call("m", `${page}//b`));
  expect(codes(await get(root))).toEqual([]);
  expect(records(root).m.Dir).toBe(".terraform/modules/m/top-1/a/b");
  expect(registry.requests[1].query).toBe("?x=1&y=2&terraform-get=1");
});

test("a chain or a redirect with no end is an error", async () => {
  const { registry, get } = await setUp();
  const chain = registry.addFile("/chain", { headers: { "x-terraform-get": "./chain" } });
  const loop = registry.addFile("/loop.zip", { status: 302, headers: { location: "/loop.zip" } });
  expect(codes(await get(rootWith(call("a", chain), call("b", loop))))).toEqual(["download-failed", "download-failed"]);
});

test("a registry's location may be relative, have a subdirectory, or come in the body", async () => {
  const { registry, get } = await setUp();
  registry.addFile("/v1/modules/acme/net/aws/p.tgz", tarballOf({ "a/b/main.tf": "" }));
  registry.addModule("acme/net/aws", "1.0.0", "../p.tgz//a");
  const asBody = ({ path }, usual) =>
    path.endsWith("/download") ? { body: JSON.stringify({ location: usual.headers["x-terraform-get"] }) } : undefined;
  for (const intercept of [undefined, asBody]) {
    registry.intercept = intercept;
    const root = rootWith(call("m", "acme/net/aws//b"));
    await get(root, { cacheDirectory: tempTree() });
    expect(records(root).m.Dir).toBe(".terraform/modules/m/a/b");
  }
});

test.each([
  ["missing", "is not in the package"],
  ["a/main.tf/below", "is not in the package"],
  ["*", "matches 2 paths"],
  ["a/main.tf", "is a file"],
])("the subdirectory %s %s", async (subdirectory, text) => {
  const { registry, get } = await setUp();
  const url = registry.addFile("/p.tgz", tarballOf({ "a/main.tf": "", "b/main.tf": "" }));
  expect((await get(rootWith(call("m", `${url}//${subdirectory}`)))).diagnostics[0].detail).toContain(text);
});

test("links an absolute path, and unpacks a local archive", async () => {
  const { get } = await setUp();
  const folder = tempTree({ "a b/main.tf": call("in", "./in"), "a b/in/main.tf": "", "p.tgz": tarballOf(FILES) });
  const root = rootWith(call("a", `${folder}/a b`), call("p", `${folder}/p.tgz`));
  expect(codes(await get(root))).toEqual([]);
  expect([readlinkSync(installed(root, "a")), read(root, "p/main.tf")]).toEqual([`${folder}/a b`, "# packed\n"]);
  const before = statSync(installed(root, "modules.json")).ino;
  await get(root);
  expect(statSync(installed(root, "modules.json")).ino).toBe(before);
});

test("other schemes need the engine or a fetcher, and what they installed is kept", async () => {
  const { get } = await setUp();
  const root = rootWith(call("m", "s3::https://s3.example/bucket/p.zip//sub"));
  expect((await get(root)).diagnostics).toMatchObject([
    { code: "unsupported-source", detail: expect.stringContaining('"terraform get"') },
  ]);
  const s3 = async ({ url, directory }) => void writeTree(directory, { "sub/main.tf": `# ${url}` });
  await get(root, { fetchers: { s3 } });
  expect(read(root, "m/sub/main.tf")).toBe("# https://s3.example/bucket/p.zip");
  expect(codes(await get(root))).toEqual([]);
  expect(await get(root, { upgrade: true })).toMatchObject({
    complete: true,
    diagnostics: [{ code: "module-not-upgraded" }],
  });
});

test("refuses a zip with a wrong CRC and a tar that ends early", async () => {
  const { registry, get } = await setUp();
  const zip = await zipOf(FILES);
  zip[zip.indexOf("PK\x01\x02") + 16] ^= 1;
  const short = gzipSync(gunzipSync(tarballOf({ "main.tf": "#".repeat(5000) })).subarray(0, 2048));
  const root = rootWith(call("a", registry.addFile("/p.zip", zip)), call("b", registry.addFile("/p.tgz", short)));
  expect(codes(await get(root))).toEqual(["invalid-package", "invalid-package"]);
});

test("streams a zip that is too large to hold", async () => {
  const { registry, get } = await setUp();
  const large = randomBytes(9 * 2 ** 20);
  const root = rootWith(call("a", registry.addFile("/p.zip", await zipOf({ large, ...FILES }))));
  await get(root);
  expect([readFileSync(installed(root, "a/large")).equals(large), read(root, "a/main.tf")]).toEqual([
    true,
    "# packed\n",
  ]);
});
