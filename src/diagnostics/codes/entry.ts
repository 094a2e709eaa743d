/** An error makes a configuration invalid; a warning does not. */
export type Severity = "error" | "warning";

/** The codes of one area, each with its severity and its summary. */
export type CodeTable = Readonly<Record<string, readonly [Severity, string]>>;
