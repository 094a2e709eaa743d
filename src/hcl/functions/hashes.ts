import { createHash } from "node:crypto";
import { fail } from "../evaluation/call.js";
import type { Budget } from "../values/budget.js";
import { type Definitions, onText, onTextWithBudget } from "./define.js";

const NAMESPACES = new Map([
  ["dns", 0],
  ["url", 1],
  ["oid", 2],
  ["x500", 4],
]);
const UUID = /^(?:urn:uuid:|\{(?=.{36}\}$)|)([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\}?$|^([\da-f]{32})$/i;

function uuidV5(namespace: string, name: string): string {
  const known = NAMESPACES.get(namespace);
  const found = UUID.exec(known === undefined ? namespace : `6ba7b81${known}-9dad-11d1-80b4-00c04fd430c8`);
  const hex = found?.[1] ?? found?.[2] ?? fail('the namespace must be "dns", "url", "oid", "x500" or a UUID', 0);
  const bytes = createHash("sha1").update(hex.replaceAll("-", ""), "hex").update(name).digest();
  bytes[6] = (bytes.readUInt8(6) & 0x0f) | 0x50;
  bytes[8] = (bytes.readUInt8(8) & 0x3f) | 0x80;
  return bytes.toString("hex", 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** Each hash comes in a form for a string and one for a file. */
export function hashFunctions(read: (path: string, budget: Budget) => Buffer): Definitions {
  const definitions: Definitions = { uuidv5: onText(uuidV5) };
  for (const name of ["md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"] as const) {
    const algorithm = name.replace("base64", "");
    const hash = (data: string | Buffer): string =>
      createHash(algorithm)
        .update(data)
        .digest(name === algorithm ? "hex" : "base64");
    definitions[name] = onText(hash);
    definitions[`file${name}`] = onTextWithBudget((budget, path) => hash(read(path, budget)));
  }
  return definitions;
}
