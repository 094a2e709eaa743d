import { onDemand } from "../../diagnostics/on-demand.js";

const library = onDemand<typeof import("openpgp")>("openpgp");

/** The ID of the key that made a binary, detached OpenPGP signature of `content`, if one of `armoredKeys` did. */
export async function signerOf(
  content: Uint8Array,
  binarySignature: Uint8Array,
  armoredKeys: readonly string[],
): Promise<string | undefined> {
  const openpgp = library();
  // As with the engines, old releases stay valid: those with DSA or SHA-1, and those whose key was renewed since.
  const config = {
    allowInsecureVerificationWithReformattedKeys: true,
    rejectPublicKeyAlgorithms: new Set<never>(),
    rejectMessageHashAlgorithms: new Set([openpgp.enums.hash.md5, openpgp.enums.hash.ripemd]),
  };
  const verify = async (armoredKeys: string): Promise<string> => {
    const { signatures } = await openpgp.verify({
      message: await openpgp.createMessage({ binary: content }),
      signature: await openpgp.readSignature({ binarySignature, config }),
      verificationKeys: await openpgp.readKeys({ armoredKeys, config }),
      format: "binary",
      config,
    });
    return Promise.any(signatures.map(({ verified, keyID }) => verified.then(() => keyID.toHex().toUpperCase())));
  };
  return Promise.any(armoredKeys.map(verify)).catch(() => undefined);
}
