// When a request is tried again, and how fast a host may be asked.

import { type IncomingHttpHeaders, type IncomingMessage, STATUS_CODES } from "node:http";
import * as timers from "node:timers/promises";
import pLimit from "p-limit";
import { InstallError, isSystemError } from "../failure.js";
import { displayUrl } from "./documents.js";

const MAX_WAIT_SECONDS = 60;
const PASSING_CODES = ["ECONNRESET", "ECONNREFUSED", "EPIPE", "ETIMEDOUT", "EAI_AGAIN", "ABORT_ERR"];
/** A larger `X-RateLimit-Reset` is a time since 1970, as GitHub gives it. HCP Terraform gives the seconds left. */
const EARLIEST_TIMESTAMP = 1e9;

/** A failure that another try may mend. */
export class PassingFailure {
  constructor(
    readonly error: InstallError,
    /** How long the server asks us to wait. */
    readonly waitSeconds?: number | undefined,
  ) {}
}

function askedWait(headers: IncomingHttpHeaders, status: number): number | undefined {
  const now = Date.now() / 1000;
  const after = headers["retry-after"];
  const reset = status === 429 ? Number(headers["x-ratelimit-reset"]) : Number.NaN;
  let seconds = reset > EARLIEST_TIMESTAMP ? reset - now : reset;
  if (after) seconds = /^[\d.]+$/.test(after) ? Number(after) : Date.parse(after) / 1000 - now;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

/** The failure for an answer that is neither a success nor a redirect. */
export function refusal(url: URL, { statusCode: status = 0, headers }: IncomingMessage): InstallError | PassingFailure {
  const wait = askedWait(headers, status);
  const isTooLong = wait !== undefined && wait > MAX_WAIT_SECONDS;
  const advice = isTooLong ? ` It asks for a wait of ${Math.ceil(wait)} seconds: try again later.` : "";
  const name = `${status} ${STATUS_CODES[status] ?? ""}`.trim();
  const error = new InstallError("download-failed", `${displayUrl(url)} answered ${name}.${advice}`, status);
  const mayPass = status === 408 || status === 429 || (status >= 500 && status !== 501);
  return mayPass && !isTooLong ? new PassingFailure(error, wait) : error;
}

/** Puts what Node threw during a request into words. A failure of the local disk stays as it is. */
export function explainFailure(thrown: unknown, url: URL): unknown {
  if (!(thrown instanceof Error) || thrown instanceof InstallError) return thrown;
  const { code = "", message } = thrown as NodeJS.ErrnoException;
  const mayPass = PASSING_CODES.includes(code);
  if (!mayPass && isSystemError(thrown) && ["open", "write"].includes(thrown.syscall)) return thrown;
  const cause = message === "aborted" ? "the connection was cut off" : message.trim() || code;
  const advice = /SELF_SIGNED|UNABLE_TO_/.test(code)
    ? " If its authority is your own, name its certificate in SSL_CERT_FILE."
    : "";
  const error = new InstallError("download-failed", `${displayUrl(url)} cannot be fetched: ${cause}.${advice}`);
  return mayPass ? new PassingFailure(error) : error;
}

const MAX_REQUESTS_AT_ONCE = 32;
/** A host that refuses this often, or for this long, with no success in between, is given up on. */
const MAX_PAUSES_IN_A_ROW = 8;
const MAX_PAUSED_SECONDS = 120;
/** Just under HCP Terraform's 30 requests a second. */
const FIRST_GAP_MILLISECONDS = 35;
const MAX_GAP_MILLISECONDS = 1000;

/** How long to wait before another try, where the server does not say. */
export function backoffSeconds(triesSoFar: number): number {
  return Math.min(0.25 * 2 ** triesSoFar, 8);
}

/** The pace of all requests to one host. They go out freely until the host says that they are too many. */
export class Pace {
  private readonly limit = pLimit(MAX_REQUESTS_AT_ONCE);
  /** Times are those of `performance.now()`. */
  private nextStart = 0;
  private lastPause = -1;
  private gap = 0;
  private pausesInARow = 0;
  private pausedSeconds = 0;

  constructor(private readonly signal: AbortSignal | undefined) {}

  /** Sends a request when its turn has come. */
  run<T>(send: () => Promise<T>): Promise<T> {
    return this.limit(async () => {
      for (let wait = this.wait(); wait > 0; wait = this.wait())
        await timers.setTimeout(wait, undefined, { signal: this.signal });
      this.nextStart = performance.now() + this.gap;
      const result = await send();
      this.gap *= 0.98;
      this.pausesInARow = 0;
      this.pausedSeconds = 0;
      return result;
    });
  }

  /** Pauses and then slows the whole host, which has refused a request. Gives false once it is no use to try again. */
  slowDown(sentAt: number, askedSeconds: number | undefined): boolean {
    // Requests that were on their way together are refused together, and count once.
    if (sentAt > this.lastPause) {
      const seconds = askedSeconds ?? backoffSeconds(this.pausesInARow);
      this.pausesInARow++;
      this.pausedSeconds += seconds;
      this.lastPause = performance.now();
      if (this.isHopeless) return false;
      this.gap = Math.min(Math.max(this.gap * 1.5, FIRST_GAP_MILLISECONDS), MAX_GAP_MILLISECONDS);
      this.nextStart = this.lastPause + Math.max(seconds * 1000, this.gap);
    }
    return !this.isHopeless;
  }

  private get isHopeless(): boolean {
    return this.pausesInARow > MAX_PAUSES_IN_A_ROW || this.pausedSeconds > MAX_PAUSED_SECONDS;
  }

  /** A host that is given up on gets each request once, with no wait, so that all fail soon. */
  private wait(): number {
    return this.isHopeless ? 0 : this.nextStart - performance.now();
  }
}
