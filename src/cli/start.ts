#!/usr/bin/env node
// The program's first file, built as CommonJS. It runs the bundle of commands with V8's cache of compiled code.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { EXIT } from "./command.js";
import type * as Commands from "./main.js";

/** The build fills this in. The name has a hash of the content, so no cache can belong to other code. */
declare const COMMANDS_FILE: string;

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
    const cache = script.createCachedData();
    writeFileSync(partial, Buffer.concat([cache, cache]));
    renameSync(partial, path);
  } catch {
    // Without a cache, runs only start a little later.
  }
}

async function start(args: readonly string[]): Promise<void> {
  const filename = join(__dirname, COMMANDS_FILE);
  const command = /^[a-z]+$/.exec(args[0] ?? "")?.[0] ?? "help";
  const cachePath = join(__dirname, "code-cache", `${COMMANDS_FILE}-${process.versions.v8}-${command}`);
  const cachedData = readCache(cachePath);
  // V8 refuses a cache that another release or other flags made, and compiles as if there were none.
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
  const commands = {} as typeof Commands;
  script.runInThisContext()(commands, require, filename);

  const status = await commands.main(args);
  process.exitCode = status;
  // The cache holds what has run by now, so only a run that did its work makes a good one.
  const didItsWork = status !== EXIT.usage && !args.includes("--help");
  if (didItsWork && (!cachedData || script.cachedDataRejected)) writeCache(cachePath, script);
}

// A run is over before V8 has finished inlining the parser into itself. Without that, fast code arrives much sooner.
setFlagsFromString("--no-turbo-inlining");

start(process.argv.slice(2));
