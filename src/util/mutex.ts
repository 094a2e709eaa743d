import { lstatSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { displayPath } from "./paths.js";

/** A run asks for a folder's lock with an empty file that has its process ID and machine in the name. */
const CLAIM = /^\.tftree-lock-(\d+)@(.*)$/;
const MAX_WAIT_MILLISECONDS = 60_000;
/** When a claim counts as left behind, though a process with its ID is running. IDs are used again. */
const MAX_HELD_MILLISECONDS = 5 * 60_000;
/** The same where the process cannot be looked for, as in another container. */
const MAX_HELD_ELSEWHERE_MILLISECONDS = 10_000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

let holdCount = 0;

/**
 * Does synchronous work while no other run holds the lock of a folder. A signal such as Ctrl-C takes effect only after
 * the work. The lock of a run that was killed is taken over.
 */
export function whileLocked<T>(folder: string, work: () => T): T {
  const machine = encodeURIComponent(hostname());
  const own = `.tftree-lock-${process.pid}@${machine}`;
  const findRival = (): string | undefined =>
    readdirSync(folder).find((name) => name !== own && isLiveClaim(folder, name, machine));
  const deadline = Date.now() + MAX_WAIT_MILLISECONDS;
  for (;;) {
    let rival = findRival();
    if (!rival) {
      holdSignals();
      rmSync(join(folder, own), { force: true });
      writeFileSync(join(folder, own), "", { flag: "wx" });
      try {
        // Of two runs that claim at once, at least one sees the other here, and steps back.
        rival = findRival();
        if (!rival) return work();
      } finally {
        rmSync(join(folder, own), { force: true });
      }
    }
    if (Date.now() > deadline) {
      const message = `Another run holds ${displayPath(join(folder, rival))}. Try again when it has ended`;
      throw Object.assign(new Error(message), { code: "EBUSY", syscall: "lock" });
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 30);
  }
}

/** A dead claim is removed. */
function isLiveClaim(folder: string, name: string, ownMachine: string): boolean {
  const [, id, machine] = CLAIM.exec(name) ?? [];
  const stats = id ? lstatSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile()) return false;
  const age = Math.abs(Date.now() - stats.mtimeMs);
  const isLive =
    machine === ownMachine
      ? isRunning(Number(id)) && age < MAX_HELD_MILLISECONDS
      : age < MAX_HELD_ELSEWHERE_MILLISECONDS;
  if (!isLive) rmSync(join(folder, name), { force: true });
  return isLive;
}

function isRunning(id: number): boolean {
  try {
    return process.kill(id, 0);
  } catch (thrown) {
    return (thrown as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Node runs a signal's listener only from the event loop, so a listener keeps the signal from ending synchronous work. */
function holdSignals(): void {
  for (const signal of SIGNALS) if (process.listenerCount(signal) === 0) process.once(signal, passOn);
  const hold = ++holdCount;
  deliverSignals().then(() => {
    if (hold === holdCount) for (const signal of SIGNALS) process.off(signal, passOn);
  });
}

/** Ends the process as the signal would have, unless the program has begun to listen for it. */
function passOn(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

/** Settles after one whole turn of the event loop, in which any signal that was held back takes effect. */
export function deliverSignals(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
}
