// Standard output and error, and the line of progress on a terminal.
import { fstatSync, writeSync } from "node:fs";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { formatDiagnostics } from "../reports/findings/diagnostics.js";
import type { ReportJson } from "../reports/json/types.js";
import { colours, printable, type Style, withoutRunnerCommands } from "../reports/text/terminal.js";

const FLUSH_AT = 1 << 16;

/** Standard output or error. It writes synchronously, so nothing is lost at exit and a slow reader holds us back. */
class Channel {
  private pending = "";
  private closed = false;
  private terminal: boolean | undefined;

  constructor(private readonly descriptor: 1 | 2) {}

  /** Creating Node's stream takes milliseconds, so it is left alone for pipes and files. */
  private get stream(): NodeJS.WriteStream {
    return this.descriptor === 1 ? process.stdout : process.stderr;
  }

  get isTerminal(): boolean {
    this.terminal ??= fstatSync(this.descriptor).isCharacterDevice() && this.stream.isTTY === true;
    return this.terminal;
  }

  /** The width of the terminal, if this is one. */
  get columns(): number | undefined {
    return this.isTerminal ? this.stream.columns || 80 : undefined;
  }

  get style(): Style {
    const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
    const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : TERM !== "dumb" && this.isTerminal;
    return colours(wanted && !NO_COLOR);
  }

  write(text: string): void {
    this.writeVerbatim(withoutRunnerCommands(text));
  }

  /** For text that is meant for a CI runner, and so has escaped what came from users in its own way. */
  writeVerbatim(text: string): void {
    // The two often share a screen or a log, where their order matters.
    (this === stdout ? stderr : stdout).flush();
    this.pending += text;
    if (this.pending.length >= FLUSH_AT || this === stderr || this.terminal) this.flush();
  }

  json(value: ReportJson): void {
    this.write(`${JSON.stringify(value)}\n`);
  }

  diagnostics(diagnostics: readonly Diagnostic[]): void {
    if (diagnostics.length === 0) return;
    this.write(formatDiagnostics(diagnostics, this.style));
  }

  flush(): void {
    const text = this.pending;
    this.pending = "";
    if (text === "" || this.closed) return;
    if (this.terminal) {
      this.stream.write(text);
      return;
    }
    const bytes = Buffer.from(text);
    for (let written = 0; written < bytes.length && !this.closed; ) {
      try {
        written += writeSync(this.descriptor, bytes, written);
      } catch (thrown) {
        const { code } = thrown as NodeJS.ErrnoException;
        // A reader such as `head` has seen enough. The work goes on, so that the exit status is still right.
        if (code === "EPIPE" || code === "EOF") this.closed = true;
        else if (code === "EAGAIN") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
        else throw thrown;
      }
    }
  }
}

export const stdout: Channel = new Channel(1);
export const stderr: Channel = new Channel(2);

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
