import { generateKeyPairSync, sign } from "node:crypto";

/** One DER value. Lengths here stay below 64 kB. */
function der(tag: number, ...parts: (Buffer | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = body.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const hex = (text: string): Buffer => Buffer.from(text, "hex");
const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts);
const identifier = (text: string): Buffer => der(0x06, hex(text));

/** A self-signed X.509 certificate for 127.0.0.1, `localhost` and the given names, and its key, as PEM. */
export function selfSignedCertificate(names: readonly string[]): { cert: string; key: string } {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const ecdsaWithSha256 = sequence(identifier("2a8648ce3d040302"));
  const commonName = sequence(der(0x31, sequence(identifier("550403"), der(0x0c, "tftree loopback registry"))));
  const addresses = sequence(der(0x87, hex("7f000001")), ...["localhost", ...names].map((name) => der(0x82, name)));
  const subjectAltName = sequence(identifier("551d11"), der(0x04, addresses));
  const version3 = der(0xa0, der(0x02, hex("02")));
  const validity = sequence(der(0x17, "200101000000Z"), der(0x18, "99991231235959Z"));
  const signed = sequence(
    version3,
    der(0x02, hex("01")),
    ecdsaWithSha256,
    commonName,
    validity,
    commonName,
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, sequence(subjectAltName)),
  );
  const certificate = sequence(signed, ecdsaWithSha256, der(0x03, hex("00"), sign("sha256", signed, privateKey)));
  const lines = certificate.toString("base64").replace(/.{1,64}/g, "$&\n");
  return {
    cert: `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`,
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}
