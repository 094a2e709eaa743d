import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PROJECT = fileURLToPath(new URL("..", import.meta.url));
export const SCRATCH = mkdtempSync(join(tmpdir(), "tftree-bench-"));

/** The start of a shell command that runs tftree. */
export const TFTREE = `"${process.execPath}" "${join(PROJECT, "dist/cli.js")}"`;

export function isInstalled(program) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** A new scratch folder with these files. */
export function scratchTree(files = {}) {
  const folder = mkdtempSync(join(SCRATCH, "tree-"));
  for (const [name, text] of Symbol.iterator in files ? files : Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** A job that runs a shell command. It fails unless the exit status is among `accept`. */
export function shell(command, { cwd, env, accept = [0] } = {}) {
  return () =>
    new Promise((resolve, reject) => {
      const child = spawn("sh", ["-c", command], {
        cwd,
        env: { ...process.env, ...env },
        stdio: ["ignore", "pipe", "pipe"],
      });
      let errors = "";
      child.stdout.resume();
      child.stderr.on("data", (text) => {
        errors = (errors + text).slice(-2000);
      });
      child.on("close", (status) =>
        accept.includes(status) ? resolve() : reject(new Error(`${command}: exit ${status}\n${errors}`)),
      );
    });
}

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

const SECONDS_PER_SIDE = 4;
const MIN_RUNS = 3;
const MAX_RUNS = 41;

/**
 * Times tftree and its peers in turn, and prints the ratio of the medians against the fastest peer.
 * A side is `{ label, run, prepare?, needs? }`: `prepare` is not timed, `needs` names a program, and a `run` that
 * returns a number has timed itself.
 */
export async function compare({ name, target, ours, peers }) {
  const sides = [{ label: "tftree", ...ours }, ...peers.filter(({ needs }) => !needs || isInstalled(needs))].map(
    (side) => ({ ...side, times: [], spent: 0 }),
  );
  for (let round = 0; round < MAX_RUNS; round++) {
    for (const side of sides) {
      if (round >= MIN_RUNS && side.spent > SECONDS_PER_SIDE * 1000) continue;
      const prepared = performance.now();
      await side.prepare?.();
      const start = performance.now();
      const own = await side.run();
      side.times.push(typeof own === "number" ? own : performance.now() - start);
      side.spent += performance.now() - prepared;
    }
  }
  const [mine, ...others] = sides.map(({ label, times }) => ({ label, time: median(times) }));
  const [peer] = others.sort((a, b) => a.time - b.time);
  const ratio = peer && peer.time / mine.time;
  const verdict = target && peer ? ` (target ${target}x: ${ratio >= target ? "met" : "MISSED"})` : "";
  const missing = peers.length > 0 ? "; no peer is installed" : "";
  const against = peer ? `; ${peer.label} ${peer.time.toFixed(1)} ms, ${ratio.toFixed(ratio < 2 ? 2 : 1)}x` : missing;
  console.log(`${name}: ${mine.time.toFixed(1)} ms${against}${verdict}`);
}
