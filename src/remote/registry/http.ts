import { createHash } from "node:crypto";
import { closeSync, openSync, writeFileSync } from "node:fs";
import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { STATUS_CODES } from "node:http";
import * as timers from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import pLimit, { type LimitFunction } from "p-limit";
import { maskSource } from "../../addresses/mask-source.js";
import type { Environment } from "../../util/environment.js";
import { Once } from "../../util/once.js";
import { VERSION } from "../../util/version.js";
import { InstallError, isSystemError } from "../failure.js";
import { Connections, timedOut } from "./connections.js";

const REQUESTS_PER_HOST = 32;
const MOST_REDIRECTS = 10;
const LONGEST_WAIT_SECONDS = 60;
const MAX_DOCUMENT_BYTES = 64 * 2 ** 20;
const MAX_DOWNLOAD_BYTES = 2 ** 31;
const REDIRECTS = [301, 302, 303, 307, 308];
const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504];
const TRANSIENT_CODES = ["ECONNRESET", "ECONNREFUSED", "EPIPE", "ETIMEDOUT", "EAI_AGAIN", "ABORT_ERR"];

export interface HttpSettings {
  /** For the proxy variables and `SSL_CERT_FILE`. */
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

/** A successful answer that is small enough to hold in memory. */
export interface Document {
  /** After redirects. */
  readonly url: URL;
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

interface Request extends RequestOptions {
  readonly headers?: OutgoingHttpHeaders;
}

/** A failure that another try may mend. */
class Transient {
  constructor(
    readonly error: InstallError,
    readonly waitSeconds?: number,
  ) {}
}

/** A URL for messages. */
export function displayUrl(url: URL): string {
  return maskSource(url.href);
}

/** Resolves a URL that came from outside, which must be HTTP or HTTPS. `what` starts a sentence. */
export function httpUrl(text: unknown, base: URL | undefined, what: string): URL {
  const url = typeof text === "string" && URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new InstallError("download-failed", `${what} is not an HTTP or HTTPS address.`);
}

/** The body as JSON. The parser's own message is dropped, since it quotes the text. */
export function jsonOf({ body, url }: Document): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new InstallError("download-failed", `${displayUrl(url)} did not answer with JSON.`);
  }
}

function retryAfter(header: string | undefined): number | undefined {
  const seconds = /^\d+$/.test(header ?? "") ? Number(header) : (Date.parse(header ?? "") - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

function refusal(url: URL, { statusCode = 0, headers }: IncomingMessage): InstallError | Transient {
  const wait = retryAfter(headers["retry-after"]);
  const tooLong = wait !== undefined && wait > LONGEST_WAIT_SECONDS;
  const advice = tooLong ? ` It asks for a wait of ${Math.ceil(wait)} seconds: try again later.` : "";
  const status = `${statusCode} ${STATUS_CODES[statusCode] ?? ""}`.trim();
  const error = new InstallError("download-failed", `${displayUrl(url)} answered ${status}.${advice}`, statusCode);
  return TRANSIENT_STATUSES.includes(statusCode) && !tooLong ? new Transient(error, wait) : error;
}

async function drain(body: IncomingMessage, url: URL, maxBytes: number, take: (chunk: Buffer) => void): Promise<void> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes)
      throw new InstallError("package-too-large", `${displayUrl(url)} is larger than ${maxBytes / 2 ** 20} MiB.`);
    take(chunk);
  }
}

/** GET with redirects, proxies, time-outs and retries. Any status but 2xx is an `InstallError` with that `status`. */
export class HttpClient {
  private readonly connections: Connections;
  private readonly limits = new Once<LimitFunction>();

  constructor(private readonly settings: HttpSettings) {
    this.connections = new Connections(settings.env, settings.signal);
  }

  /** Reads a small answer, which must arrive in full within the time-out. */
  document(url: URL, options: RequestOptions = {}): Promise<Document> {
    const seconds = this.settings.timeoutSeconds ?? 10;
    return this.withRetries(
      url,
      { ...options, headers: { "accept-encoding": "gzip" } },
      seconds,
      async (response, finalUrl) => {
        const chunks: Buffer[] = [];
        const deadline = setTimeout(() => response.destroy(timedOut(seconds)), seconds * 1000);
        await drain(response, url, MAX_DOCUMENT_BYTES, (chunk) => chunks.push(chunk)).finally(() =>
          clearTimeout(deadline),
        );
        const { statusCode: status = 0, headers } = response;
        const sent = Buffer.concat(chunks);
        const isPacked = headers["content-encoding"] === "gzip" && sent.length > 0;
        const body = isPacked ? gunzipSync(sent, { maxOutputLength: MAX_DOCUMENT_BYTES }) : sent;
        return { url: finalUrl, status, headers, body };
      },
    );
  }

  /** Streams to a file, and gives the hex digest (SHA-256 by default). Only a silent connection times out. */
  download(
    url: URL,
    file: string,
    options: RequestOptions & { readonly algorithm?: string | undefined; readonly maxBytes?: number | undefined } = {},
  ): Promise<string> {
    return this.withRetries(url, options, this.settings.timeoutSeconds ?? 60, async (response) => {
      const hash = createHash(options.algorithm ?? "sha256");
      const descriptor = openSync(file, "w");
      await drain(response, url, options.maxBytes ?? MAX_DOWNLOAD_BYTES, (chunk) => {
        hash.update(chunk);
        writeFileSync(descriptor, chunk);
      }).finally(() => closeSync(descriptor));
      return hash.digest("hex");
    });
  }

  private async withRetries<T>(
    url: URL,
    options: Request,
    seconds: number,
    read: (response: IncomingMessage, url: URL) => Promise<T>,
  ): Promise<T> {
    const { offline, retryCount = 2, signal } = this.settings;
    if (offline) throw new InstallError("not-in-cache", `${displayUrl(url)} is needed: run again without --offline.`);
    const limit = this.limits.get(url.host, () => pLimit(REQUESTS_PER_HOST));
    for (let attempt = 0; ; attempt++) {
      try {
        return await limit(async () => read(...(await this.follow(url, options, seconds))));
      } catch (thrown) {
        signal?.throwIfAborted();
        const failure = classify(thrown, url);
        if (!(failure instanceof Transient)) throw failure;
        if (attempt >= retryCount) throw failure.error;
        const wait = failure.waitSeconds ?? Math.min(0.25 * 2 ** attempt, 10);
        await timers.setTimeout(wait * 1000, undefined, { signal });
      }
    }
  }

  private async follow(start: URL, request: Request, seconds: number): Promise<[IncomingMessage, URL]> {
    let url = start;
    let trusted = true;
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      const sent = { "user-agent": `tftree/${VERSION}`, ...request.headers };
      const { authorization } = request;
      const response = await this.connections.get(
        url,
        trusted && authorization ? { ...sent, authorization } : sent,
        seconds,
      );
      const { statusCode = 0, headers } = response;
      if (statusCode >= 200 && statusCode < 300) return [response, url];
      response.destroy();
      if (!REDIRECTS.includes(statusCode) || !headers.location) throw refusal(url, response);
      const next = httpUrl(headers.location, url, `The redirect from ${displayUrl(url)}`);
      trusted &&= next.hostname === url.hostname && !(url.protocol === "https:" && next.protocol === "http:");
      url = next;
    }
    throw new InstallError("download-failed", `${displayUrl(start)} redirects more than ${MOST_REDIRECTS} times.`);
  }
}

function classify(thrown: unknown, url: URL): unknown {
  const isLocal = isSystemError(thrown) && ["open", "write"].includes(thrown.syscall ?? "");
  if (!(thrown instanceof Error) || thrown instanceof InstallError) return thrown;
  const { code = "", message } = thrown as NodeJS.ErrnoException;
  const transient = TRANSIENT_CODES.includes(code);
  if (isLocal && !transient) return thrown;
  const cause = message === "aborted" ? "the connection was cut off" : message.trim() || code;
  const advice = /SELF_SIGNED|UNABLE_TO_/.test(code)
    ? " If its authority is your own, name its certificate in SSL_CERT_FILE."
    : "";
  const error = new InstallError("download-failed", `${displayUrl(url)} cannot be fetched: ${cause}.${advice}`);
  return transient ? new Transient(error) : error;
}
