#!/usr/bin/env node
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runCached } from "../util/code-cache.js";
import type * as Commands from "./main.js";

/** The build fills this in. */
declare const COMMANDS_FILE: string;

async function start(args: readonly string[]): Promise<void> {
  const command = /^[a-z]+$/.exec(args[0] ?? "")?.[0] ?? "help";
  const commands = {} as typeof Commands;
  const saveCache = runCached(join(__dirname, COMMANDS_FILE), command, require, commands);
  const status = await commands.main(args);
  process.exitCode = status;
  // Only a run that did its work makes a good cache.
  if (status !== commands.EXIT.usage && !args.includes("--help")) saveCache();
}

// A run is over before V8 has finished inlining the parser into itself. Without that, fast code arrives much sooner.
setFlagsFromString("--no-turbo-inlining");
// Optimising lukewarm code takes a third of all CPU, on threads that compete with the run. Later Nodes lack this flag.
if (process.version.startsWith("v20.")) setFlagsFromString("--interrupt-budget=250000");

start(process.argv.slice(2));
