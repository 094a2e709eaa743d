import { type Diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import { displayPath } from "../util/paths.js";
import type { LoadedRoot, Root } from "./root.js";

const CODES_THAT_NAME_THE_RELEASE = ["unsupported-engine-version", "unsupported-feature"];

/** A sentence to append to a detail, with a leading space, or nothing if no file names the root's release. */
export function releaseOrigin({ engineVersionEvidence }: Root): string {
  const file = engineVersionEvidence?.file;
  return file ? ` The release is named in ${displayPath(file)}.` : "";
}

/** Says where a root's release comes from, in the errors that it causes. A tree does not know that. */
export function withReleaseOrigin(diagnostics: readonly Diagnostic[], root: Root): readonly Diagnostic[] {
  const origin = releaseOrigin(root);
  if (origin === "") return diagnostics;
  return diagnostics.map((item) =>
    CODES_THAT_NAME_THE_RELEASE.includes(item.code) ? { ...item, detail: item.detail + origin } : item,
  );
}

/** A version file that names too old a release takes nothing from an answer about the code. Only `check` fails for it. */
export function forgivingVersionFile(root: LoadedRoot): LoadedRoot {
  if (root.engineVersionEvidence?.kind !== "version-file") return root;
  const diagnostics = root.diagnostics.map(
    (item): Diagnostic => (CODES_THAT_NAME_THE_RELEASE.includes(item.code) ? { ...item, severity: "warning" } : item),
  );
  return { ...root, diagnostics, valid: !hasErrors(diagnostics) };
}
