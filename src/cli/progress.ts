import type { RemoteModule } from "../remote/modules/downloads.js";
import { progressToText } from "../reports/installed.js";
import { printable } from "../reports/terminal.js";
import { stderr } from "./output.js";

/** Shorter runs show nothing. */
const QUIET_MILLISECONDS = 400;
const REDRAW_MILLISECONDS = 80;

let nextDraw = QUIET_MILLISECONDS;
let showing = false;

/** Shows one line on a terminal, in place of the last one. Call `clearProgress` before printing anything. */
export function showProgress(text: string): void {
  const now = process.uptime() * 1000;
  if (now < nextDraw || !stderr.isTerminal) return;
  nextDraw = now + REDRAW_MILLISECONDS;
  showing = true;
  stderr.write(`\r${printable(text).slice(0, (stderr.columns ?? 80) - 1)}\x1b[K`);
}

export function clearProgress(): void {
  if (showing) stderr.write("\r\x1b[K");
  showing = false;
}

/** Keeps a line of progress on the terminal until `work` settles. */
export function whileWaiting<T>(text: () => string, work: Promise<T>): Promise<T> {
  const timer = setInterval(() => showProgress(text()), 100);
  return work.finally(() => {
    clearInterval(timer);
    clearProgress();
  });
}

/** The same for work that fetches provider packages. */
export function whileFetching<T>(start: (onProgress: (done: number, total: number) => void) => Promise<T>): Promise<T> {
  let text = "Looking for providers";
  const work = start((done, total) => {
    text = `Fetching provider packages ${done}/${total}`;
  });
  return whileWaiting(() => text, work);
}

/** The modules that are on their way, oldest first. */
const fetching = new Map<string, RemoteModule>();

export function noteModuleProgress(module: RemoteModule, root: string): void {
  if (module.status === "fetching") fetching.set(`${root} ${module.address}`, module);
  else fetching.delete(`${root} ${module.address}`);
}

/** Shows, on a terminal, the module that has been on its way for longest. */
export function withModuleProgress<T>(start: (onProgress: typeof noteModuleProgress) => Promise<T>): Promise<T> {
  return whileWaiting(() => {
    const [module] = fetching.values();
    return module ? progressToText(module) : "Resolving modules";
  }, start(noteModuleProgress));
}
