// Stands for node:crypto. The browser's own hashes are asynchronous, and evaluation is not.
import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";

const ALGORITHMS = { md5, sha1, sha256, sha512 };

interface Hash {
  update(data: string | Uint8Array, encoding?: BufferEncoding): Hash;
  digest(encoding?: BufferEncoding): string | Buffer;
}

export function createHash(algorithm: keyof typeof ALGORITHMS): Hash {
  const state = ALGORITHMS[algorithm].create();
  return {
    update(data, encoding) {
      state.update(typeof data === "string" ? Buffer.from(data, encoding) : data);
      return this;
    },
    digest(encoding) {
      const bytes = Buffer.from(state.digest());
      return encoding ? bytes.toString(encoding) : bytes;
    },
  };
}

export const randomUUID = (): string => crypto.randomUUID();
