import type { Code } from "../diagnostics/codes.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";

/** Why something could not be fetched or installed. Its message is made of full sentences and holds no secret. */
export class InstallError extends Error {
  override readonly name = "InstallError";

  constructor(
    /** The code of the diagnostic that it becomes. */
    readonly code: Code,
    message: string,
    /** The HTTP status, if a server refused. */
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Whether the operating system refused, as with a full disk. */
export function isSystemError(thrown: unknown): thrown is Error & { syscall: string; code: string } {
  return thrown instanceof Error && "syscall" in thrown;
}

/** An expected failure as an `InstallError`. Anything else is a bug or a cancellation, and is thrown again. */
export function asInstallError(thrown: unknown): InstallError {
  if (thrown instanceof InstallError) return thrown;
  if (isSystemError(thrown)) return new InstallError("install-failed", `${thrown.message}.`);
  throw thrown;
}

/** `subject` is what it is about, such as a provider. */
export function failureDiagnostic(thrown: unknown, range: Range | undefined, subject?: string): Diagnostic {
  const { code, message } = asInstallError(thrown);
  return diagnostic(code, range, subject ? `${subject}: ${message}` : message);
}

/** For `catch`, where 404 means that something is not there. */
export function unlessMissing(thrown: unknown): undefined {
  if (thrown instanceof InstallError && thrown.status === 404) return undefined;
  throw thrown;
}
