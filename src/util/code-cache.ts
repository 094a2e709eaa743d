// Compiling tftree takes longer than a small job does. So its bundles run with V8's cache of compiled code, which the
// first run writes beside them.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";

// V8 crashes on a damaged cache. The file holds it twice, since comparing is quicker than loading a checksum function.
function readCache(path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    const first = bytes.subarray(0, bytes.length / 2);
    return first.length > 0 && first.equals(bytes.subarray(first.length)) ? first : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(path: string, script: Script): void {
  const partial = `${path}.${process.pid}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    // An empty file comes first, so that a read-only folder is found out before the costly part.
    writeFileSync(partial, "");
  } catch {
    return;
  }
  try {
    const cache = script.createCachedData();
    writeFileSync(partial, Buffer.concat([cache, cache]));
    renameSync(partial, path);
  } catch {
    // The disk is full. Without a cache, runs only start a little later.
    rmSync(partial, { force: true });
  }
}

/**
 * Runs a CommonJS bundle. Its name must hold a hash of its content, so that no cache can belong to other code. Each
 * `use` has a cache of its own, since each runs other functions. Gives a function that caches what has run by then.
 */
export function runCached(filename: string, use: string, require: NodeJS.Require, exports: object): () => void {
  const path = join(dirname(filename), "code-cache", `${basename(filename)}-${process.versions.v8}-${use}`);
  const cachedData = readCache(path);
  const code = `(function (exports, require, __filename) {${readFileSync(filename, "utf8")}\n})`;
  // V8 refuses a cache that another release or other flags made, and compiles as if there were none.
  const script = new Script(code, { filename, cachedData });
  const flagsAtStart = cachedData && !script.cachedDataRejected ? undefined : cachedDataVersionTag();
  script.runInThisContext()(exports, require, filename);
  return () => {
    // A flag that was set during the run, as a worker thread does, would make a cache that the next run refuses.
    if (flagsAtStart !== undefined && flagsAtStart === cachedDataVersionTag()) writeCache(path, script);
  };
}

/** Puts a bundle of the library into Node's cache of modules, where `require` then finds it. */
export function preload(filename: string, require: NodeJS.Require): void {
  if (require.cache[filename]) return;
  const module = { id: filename, filename, loaded: true, exports: {} };
  require.cache[filename] = module as NodeJS.Module;
  process.once("exit", runCached(filename, "library", require, module.exports));
}
