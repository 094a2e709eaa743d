import { type IncomingHttpHeaders, type IncomingMessage, STATUS_CODES } from "node:http";
import { InstallError, isSystemError } from "../failure.js";
import { displayUrl } from "./url.js";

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
