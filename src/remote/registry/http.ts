import { createHash } from "node:crypto";
import { closeSync, openSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { pipeline } from "node:stream";
import * as timers from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { byKey, memoize } from "../../util/memoize.js";
import type { Environment } from "../../util/program.js";
import { VERSION } from "../../util/version.js";
import { InstallError } from "../failure.js";
import { Connections, timedOut } from "./connections.js";
import { displayUrl, httpUrl } from "./documents.js";
import { backoffSeconds, explainFailure, Pace, PassingFailure, refusal } from "./retries.js";

const MAX_REDIRECTS = 10;
const MAX_DOCUMENT_BYTES = 64 * 2 ** 20;
const MAX_DOWNLOAD_BYTES = 2 ** 31;
const REDIRECTS = [301, 302, 303, 307, 308];

interface HttpSettings {
  /** For proxies and certificates. */
  readonly env: Environment;
  readonly offline?: boolean | undefined;
  readonly retryCount?: number | undefined;
  readonly timeoutSeconds?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface RequestOptions {
  /** The value of the header. It follows a redirect only to the same host name, and never from HTTPS to HTTP. */
  readonly authorization?: string | undefined;
}

export interface DownloadOptions extends RequestOptions {
  /** SHA-256 by default. */
  readonly algorithm?: string | undefined;
  readonly maxBytes?: number | undefined;
}

/** A successful answer that is small enough to hold in memory. */
export interface Document {
  /** After redirects. */
  readonly url: URL;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: Uint8Array;
}

export function textOf({ body }: Document): string {
  return new TextDecoder().decode(body);
}

/** The body as JSON. The parser's own message is dropped, since it quotes the text. */
export function jsonOf(document: Document): unknown {
  try {
    return JSON.parse(textOf(document));
  } catch {
    throw new InstallError("download-failed", `${displayUrl(document.url)} did not answer with JSON.`);
  }
}

/** Hands over the body piece by piece, without its content encoding. */
async function drain(
  response: IncomingMessage,
  url: URL,
  maxBytes: number,
  take: (chunk: Uint8Array) => void,
): Promise<void> {
  const { statusCode, headers } = response;
  const isEmpty = statusCode === 204 || headers["content-length"] === "0";
  const isPacked = headers["content-encoding"]?.toLowerCase() === "gzip" && !isEmpty;
  let size = 0;
  // A failure of either stream reaches whoever reads the last.
  for await (const chunk of isPacked ? pipeline(response, createGunzip(), () => {}) : response) {
    size += chunk.length;
    if (size > maxBytes)
      throw new InstallError("package-too-large", `${displayUrl(url)} is larger than ${maxBytes / 2 ** 20} MiB.`);
    take(chunk);
  }
}

/** GET with redirects, proxies, time-outs and retries. Any status but 2xx is an `InstallError` with that `status`. */
export class HttpClient {
  private readonly connections: Connections;
  private readonly paces = memoize(byKey<Pace>);

  constructor(private readonly settings: HttpSettings) {
    this.connections = new Connections(settings.env, settings.signal);
  }

  /** Reads a small answer, which must arrive in full within the time-out. */
  document(url: URL, options: RequestOptions = {}): Promise<Document> {
    const seconds = this.settings.timeoutSeconds ?? 10;
    return this.withRetries(url, async () => {
      const { response, finalUrl } = await this.follow(url, options, seconds);
      const chunks: Uint8Array[] = [];
      const deadline = setTimeout(() => response.destroy(timedOut(seconds)), seconds * 1000);
      try {
        await drain(response, url, MAX_DOCUMENT_BYTES, (chunk) => chunks.push(chunk));
      } finally {
        clearTimeout(deadline);
      }
      return { url: finalUrl, headers: response.headers, body: Buffer.concat(chunks) };
    });
  }

  /** Streams to a file, and gives the hex digest. Only a silent connection times out. */
  download(url: URL, file: string, options: DownloadOptions = {}): Promise<string> {
    const { algorithm = "sha256", maxBytes = MAX_DOWNLOAD_BYTES } = options;
    return this.withRetries(url, async () => {
      const hash = createHash(algorithm);
      const descriptor = openSync(file, "w");
      try {
        const { response } = await this.follow(url, options, this.settings.timeoutSeconds ?? 60);
        await drain(response, url, maxBytes, (chunk) => {
          hash.update(chunk);
          writeFileSync(descriptor, chunk);
        });
      } finally {
        closeSync(descriptor);
      }
      return hash.digest("hex");
    });
  }

  private async withRetries<T>(url: URL, send: () => Promise<T>): Promise<T> {
    const { offline, retryCount = 2, signal } = this.settings;
    if (offline) throw new InstallError("not-in-cache", `${displayUrl(url)} is needed: run again without --offline.`);
    const pace = this.paces(url.host, () => new Pace(signal));
    for (let retries = 0; ; ) {
      let sentAt = 0;
      try {
        return await pace.run(() => {
          sentAt = performance.now();
          return send();
        });
      } catch (thrown) {
        signal?.throwIfAborted();
        const failure = explainFailure(thrown, url);
        if (!(failure instanceof PassingFailure)) throw failure;
        const { error, waitSeconds } = failure;
        // A rate limit slows all requests to the host, and does not count as a retry.
        if (error.status === 429) {
          if (!pace.slowDown(sentAt, waitSeconds)) throw error;
        } else {
          if (retries >= retryCount) throw error;
          await timers.setTimeout((waitSeconds ?? backoffSeconds(retries)) * 1000, undefined, { signal });
          retries++;
        }
      }
    }
  }

  private async follow(
    start: URL,
    options: RequestOptions,
    seconds: number,
  ): Promise<{ response: IncomingMessage; finalUrl: URL }> {
    let url = start;
    let { authorization } = options;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const sent = { "user-agent": `tftree/${VERSION}`, "accept-encoding": "gzip" };
      const response = await this.connections.get(url, authorization ? { ...sent, authorization } : sent, seconds);
      const { statusCode = 0, headers } = response;
      if (statusCode >= 200 && statusCode < 300) return { response, finalUrl: url };
      response.destroy();
      if (!REDIRECTS.includes(statusCode) || !headers.location) throw refusal(url, response);
      const next = httpUrl(headers.location, url, `The redirect from ${displayUrl(url)}`);
      const isDowngrade = url.protocol === "https:" && next.protocol === "http:";
      if (next.hostname !== url.hostname || isDowngrade) authorization = undefined;
      url = next;
    }
    throw new InstallError("download-failed", `${displayUrl(start)} redirects more than ${MAX_REDIRECTS} times.`);
  }
}
