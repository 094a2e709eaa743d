import { delimiter, join, resolve } from "node:path";
import * as tls from "node:tls";
import type { Files } from "../../load/files.js";
import type { Environment } from "../../util/environment.js";

/** Where Linux distributions and the BSDs keep their authorities. */
const SYSTEM_FILES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/pki/tls/cacert.pem",
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  "/etc/ssl/cert.pem",
  "/usr/local/etc/ssl/cert.pem",
];
const SYSTEM_FOLDERS = ["/etc/ssl/certs", "/etc/pki/tls/certs"];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Node reads the stores of macOS and Windows from 22.15 on. */
function storeOfSystem(): string[] {
  const { getCACertificates } = tls as { getCACertificates?: (type: "system") => string[] };
  return process.platform === "linux" ? [] : (getCACertificates?.("system") ?? []);
}

/** The authorities that the engines trust, and those that Node does, as PEM. */
export function trustedAuthorities(files: Files, env: Environment): string[] {
  const bundle = env.SSL_CERT_FILE || SYSTEM_FILES.find((path) => files.kind(path) === "file");
  const folders = env.SSL_CERT_DIR ? env.SSL_CERT_DIR.split(delimiter).filter(Boolean) : SYSTEM_FOLDERS;
  const inFolders = folders.flatMap((folder) =>
    files.listOrEmpty(resolve(folder)).map(({ name }) => join(folder, name)),
  );
  const texts = [bundle, env.NODE_EXTRA_CA_CERTS, ...inFolders].map((path) =>
    path ? files.textOrEmpty(resolve(path)) : "",
  );
  const all = [...texts, ...storeOfSystem(), ...tls.rootCertificates].flatMap((text) => text.match(CERTIFICATE) ?? []);
  // Most are in several places, and each takes time to load.
  return [...new Map(all.map((pem) => [pem.replace(/\s/g, ""), pem])).values()];
}
