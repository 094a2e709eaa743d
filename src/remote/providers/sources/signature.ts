import * as openpgp from "openpgp";

/**
 * The ID of the key that made a binary, detached OpenPGP signature of `content`, if one of `armoredKeys` did.
 * Publishers extend a key and leave the old copy in the registry, so the engines take an expired key by default.
 */
export async function signerOf(
  content: Uint8Array,
  binarySignature: Uint8Array,
  armoredKeys: readonly string[],
  { expiryCounts = false } = {},
): Promise<string | undefined> {
  const { hash, signature: types } = openpgp.enums;
  // As with the engines, old releases stay valid: those with DSA, short RSA keys, secp256k1 or SHA-1.
  const config = {
    ...openpgp.config,
    minRSABits: 1024,
    rejectPublicKeyAlgorithms: new Set<never>(),
    rejectCurves: new Set<never>(),
    rejectMessageHashAlgorithms: new Set([hash.md5, hash.ripemd]),
  };
  const now = new Date();
  // `openpgp.verify` always tests the key at the signature's date. With no date, only bindings and revocations count.
  const keyDate = expiryCounts ? now : null;
  const verify = async (armoredKeys: string): Promise<string> => {
    const keys = await openpgp.readKeys({ armoredKeys, config });
    const [data] = (await openpgp.createMessage({ binary: content })).packets;
    const { packets } = await openpgp.readSignature({ binarySignature, config });
    const attempts = keys.flatMap((key) =>
      Array.from(packets, async (signature) => {
        const { issuerKeyID, signatureType } = signature;
        if (signatureType !== types.binary && signatureType !== types.text) throw new Error("It signs no document.");
        const { keyPacket } = await key.getSigningKey(issuerKeyID, keyDate, undefined, config);
        await signature.verify(keyPacket, signatureType, data as object, now, true, config);
        return issuerKeyID.toHex().toUpperCase();
      }),
    );
    return Promise.any(attempts);
  };
  return Promise.any(armoredKeys.map(verify)).catch(() => undefined);
}
