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
