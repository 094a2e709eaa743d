import { type Diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import { EXIT, type ExitStatus, type Invocation } from "./command.js";
import { stderr } from "./output.js";

interface Outcome {
  readonly diagnostics?: readonly Diagnostic[];
  readonly complete?: boolean;
  /** Counts as an error, though no diagnostic says so. */
  readonly failed?: boolean;
}

/** Adds up what a run has found into its exit status. */
export class Verdict {
  /** What `noteSearch` has printed, for a report that has to stand alone. */
  search: { readonly diagnostics: readonly Diagnostic[]; readonly complete: boolean } = {
    diagnostics: [],
    complete: true,
  };
  private errors = false;
  private incomplete = false;
  private wrongUsage = false;

  constructor(private readonly invocation: Invocation) {}

  note({ diagnostics = [], complete = true, failed = false }: Outcome): void {
    this.errors ||= failed || hasErrors(diagnostics);
    this.incomplete ||= !complete;
    this.wrongUsage ||= diagnostics.some(({ code }) => code === "not-a-folder");
  }

  /** Prints and notes what went wrong while the roots were looked for. */
  noteSearch(diagnostics: readonly Diagnostic[], complete: boolean): void {
    stderr.diagnostics(diagnostics);
    this.note({ diagnostics, complete });
    this.search = {
      diagnostics: [...this.search.diagnostics, ...diagnostics],
      complete: this.search.complete && complete,
    };
  }

  get status(): ExitStatus {
    if (this.wrongUsage) return EXIT.usage;
    if (this.errors) return EXIT.errors;
    return this.incomplete && !this.invocation.has("allow-incomplete") ? EXIT.incomplete : EXIT.fine;
  }
}
