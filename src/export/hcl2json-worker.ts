// @cdktf/hcl2json is a Go program in WebAssembly. Its runtime sets globals, and leaves timers that keep a process alive
// for many seconds, so it gets a thread of its own, which holds nothing up while it is idle.
import type { Worker } from "node:worker_threads";
import * as threads from "node:worker_threads";

/** `isMissing` means that the package could not be loaded at all. */
type Answer = { readonly contents: unknown } | { readonly error: string; readonly isMissing?: boolean };

/** Answers in order. While it works, the port lets go, so that a crash in Go ends the thread and nobody waits for ever. */
const SCRIPT = `
  const { parentPort, workerData } = require("node:worker_threads");
  const { parse } = require("node:module").createRequire(workerData)("@cdktf/hcl2json");
  parentPort.postMessage("ready");
  let queue = Promise.resolve();
  parentPort.on("message", ([path, text]) => {
    queue = queue.then(async () => {
      parentPort.unref();
      parentPort.postMessage(await parse(path, text).then((contents) => ({ contents }), ({ message }) => ({ error: message })));
      parentPort.ref();
    });
  });
`;

let worker: Worker | undefined;
const waiting: ((answer: Answer) => void)[] = [];

function start(): Worker {
  const started = new threads.Worker(SCRIPT, { eval: true, execArgv: [], workerData: import.meta.url });
  let error = "it stopped without an answer.";
  let isMissing = true;
  started.on("message", (answer: Answer | "ready") => {
    isMissing = false;
    if (answer === "ready") return;
    waiting.shift()?.(answer);
    if (waiting.length === 0) started.unref();
  });
  started.on("error", ({ message }) => {
    error = message;
  });
  started.on("exit", () => {
    worker = undefined;
    for (const resolve of waiting.splice(0)) resolve({ error, isMissing });
  });
  return started;
}

/** What the package's `parse` makes of one file in native syntax. */
export function parseInWorker(path: string, text: string): Promise<Answer> {
  try {
    worker ??= start();
  } catch (thrown) {
    // A browser has no threads of this kind.
    return Promise.resolve({ error: String(thrown), isMissing: true });
  }
  worker.ref();
  worker.postMessage([path, text]);
  return new Promise((resolve) => waiting.push(resolve));
}
