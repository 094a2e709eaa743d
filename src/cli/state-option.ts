import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { FileProblem } from "../load/files.js";
import { MAX_STATE_BYTES, parseState, type State } from "../load/state.js";
import { type Invocation, type Options, UsageError } from "./command.js";
import type { Roots } from "./roots.js";

export const STATE_OPTIONS: Options = {
  state: { value: "FILE", description: "A state, or a plan as JSON, in place of the local state; - for stdin" },
};

function checkSize(size: number): void {
  if (size > MAX_STATE_BYTES) throw new UsageError("tftree reads states of up to 1 GiB.");
}

async function readInput(): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    checkSize(size);
  }
  return Buffer.concat(chunks);
}

/** Unlike a configuration file, this may be a pipe. */
function readFile(path: string): Uint8Array {
  try {
    checkSize(statSync(path).size);
    return readFileSync(path);
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    throw code ? new UsageError(new FileProblem(path, code).message) : thrown;
  }
}

/** The state that `--state` names, if it is given. */
export async function givenState(invocation: Invocation, { loader, directories }: Roots): Promise<State | undefined> {
  const name = invocation.value("state");
  if (name === undefined) return undefined;
  const [directory] = directories;
  if (!directory || directories.length > 1) throw new UsageError("A state belongs to one root: name just that folder.");
  const path = resolve(name === "-" ? "<stdin>" : name);
  return parseState(name === "-" ? await readInput() : readFile(path), path, loader.root(directory).engine);
}
