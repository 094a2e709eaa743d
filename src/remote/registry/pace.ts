import * as timers from "node:timers/promises";
import pLimit from "p-limit";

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
