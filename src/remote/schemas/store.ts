import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ProviderSchema } from "../../config/schemas/schema-types.js";
import { writeWhole } from "../../util/write-whole.js";
import { isSystemError } from "../failure.js";

/** A release that stores or converts schemas differently takes another name. */
const FORMAT = "schemas-1";
const DIGEST_LENGTH = 64;
const UNNAMED_SECTIONS = ["provider", "provider_meta"];

/** For each section, its value, or else the name and length in bytes of each of its types. */
type Index = [section: string, value: unknown, types?: [name: string, length: number][]][];

function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A line with the index, and then the JSON of one type after another: a check needs a few of thousands. */
function pack(schema: ProviderSchema): string {
  const texts: string[] = [];
  const index = Object.entries(schema).flatMap(([section, value]): Index => {
    if (value === undefined) return [];
    if (UNNAMED_SECTIONS.includes(section)) return [[section, value]];
    const types = Object.entries(value).map(([name, type]): [string, number] => {
      texts.push(JSON.stringify(type));
      return [name, Buffer.byteLength(texts.at(-1) as string)];
    });
    return [[section, null, types]];
  });
  return `${JSON.stringify(index)}\n${texts.join("")}`;
}

function unpack(bytes: Buffer): ProviderSchema {
  let offset = bytes.indexOf("\n") + 1;
  const index: Index = JSON.parse(bytes.toString("utf8", 0, offset));
  const sections = index.map(([section, value, types]) => {
    if (!types) return [section, value];
    const record = {};
    for (const [name, length] of types) {
      const start = offset;
      let type: unknown;
      const get = (): unknown => {
        type ??= JSON.parse(bytes.toString("utf8", start, start + length));
        return type;
      };
      Object.defineProperty(record, name, { enumerable: true, get });
      offset += length;
    }
    return [section, record];
  });
  return Object.fromEntries(sections);
}

/** Schemas by package hash, in the user's cache. What is missing or damaged, or cannot be written, is worked out anew. */
export class SchemaStore {
  constructor(private readonly cacheDirectory: string | undefined) {}

  schema(key: string): ProviderSchema | undefined {
    const bytes = this.read(`schema ${key}`);
    return bytes && unpack(bytes);
  }

  saveSchema(key: string, schema: ProviderSchema): void {
    this.write(`schema ${key}`, pack(schema));
  }

  /** The hash that a package had in an earlier run. It may pick a schema, and never permits a start. */
  lastHash(fingerprint: string): string | undefined {
    return this.read(`hash ${fingerprint}`)?.toString();
  }

  saveHash(fingerprint: string, hash: string): void {
    this.write(`hash ${fingerprint}`, hash);
  }

  private read(key: string): Buffer | undefined {
    const bytes = this.attempt(key, (path) => readFileSync(path));
    const content = bytes?.subarray(DIGEST_LENGTH);
    return content && bytes?.toString("latin1", 0, DIGEST_LENGTH) === sha256(content) ? content : undefined;
  }

  private write(key: string, content: string): void {
    this.attempt(key, (path) => {
      // The cache also keeps the packages of private registries.
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeWhole(path, sha256(content) + content);
    });
  }

  private attempt<T>(key: string, use: (path: string) => T): T | undefined {
    try {
      return this.cacheDirectory === undefined ? undefined : use(join(this.cacheDirectory, FORMAT, sha256(key)));
    } catch (thrown) {
      if (isSystemError(thrown)) return undefined;
      throw thrown;
    }
  }
}
