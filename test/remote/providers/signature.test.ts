import * as openpgp from "openpgp";
import { expect, test } from "vitest";
import { signerOf } from "../../../src/remote/providers/sources/registry-source.js";

const content = Buffer.from("checksums\n");
const userIDs = [{ name: "Publisher" }];
const year = (number) => new Date(number, 0, 1);

/** A key from 2020, and what it signed in 2021. */
async function publisher(options = {}) {
  const { privateKey } = await openpgp.generateKey({ userIDs, date: year(2020), format: "object", ...options });
  const message = await openpgp.createMessage({ binary: content });
  const signature = await openpgp.sign({
    message,
    signingKeys: privateKey,
    detached: true,
    format: "binary",
    date: year(2021),
    config: options.config,
  });
  return { privateKey, signature, key: privateKey.toPublic().armor(), id: privateKey.getKeyID().toHex().toUpperCase() };
}

test("any listed key may have signed, and no other", async () => {
  const [{ signature, key, id }, other] = [await publisher(), await publisher()];
  expect(await signerOf(content, signature, ["junk", other.key, key])).toBe(id);
  expect(await signerOf(content, signature, [other.key])).toBeUndefined();
  expect(await signerOf(Buffer.from("checksums\r\n"), signature, [key])).toBeUndefined();
  expect(await signerOf(content, Buffer.alloc(0), [key])).toBeUndefined();
});

test("a release outlives its key's expiry and its renewal", async () => {
  const { privateKey, signature, key, id } = await publisher({ keyExpirationTime: 2 * 365 * 24 * 3600 });
  const renewed = await openpgp.reformatKey({ privateKey, userIDs, date: year(2023) });
  expect([await signerOf(content, signature, [key]), await signerOf(content, signature, [renewed.publicKey])]).toEqual([
    id,
    id,
  ]);
});

test("a revoked key signs nothing", async () => {
  const { privateKey, signature } = await publisher();
  expect(
    await signerOf(content, signature, [(await openpgp.revokeKey({ key: privateKey })).publicKey]),
  ).toBeUndefined();
});

test("a key that was extended still signs when the registry lists its expired copy, unless expiry counts", async () => {
  const { privateKey, signature, key, id } = await publisher();
  const { publicKey } = await openpgp.reformatKey({ privateKey, userIDs, date: year(2020), keyExpirationTime: 60 });
  expect(await signerOf(content, signature, [publicKey])).toBe(id);
  expect(await signerOf(content, signature, [publicKey], { expiryCounts: true })).toBeUndefined();
  expect(await signerOf(content, signature, [key], { expiryCounts: true })).toBe(id);
});

test.each([
  ["a short RSA key", { type: "rsa", rsaBits: 1024, subkeys: [], config: { minRSABits: 1024 } }],
  ["a secp256k1 key", { type: "ecc", curve: "secp256k1", subkeys: [], config: { rejectCurves: new Set() } }],
  ["a subkey", { subkeys: [{ sign: true }] }],
])("%s may sign", async (_, options) => {
  const { signature, key } = await publisher(options);
  const [id] = (await openpgp.readSignature({ binarySignature: signature })).getSigningKeyIDs();
  expect(await signerOf(content, signature, [key])).toBe(id.toHex().toUpperCase());
});
