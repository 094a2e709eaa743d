import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { rangeOfFile, type Source } from "../diagnostics/source.js";
import type { Refusal } from "../hcl/functions/files.js";

/** How a file starts in a checkout that git-crypt has not unlocked. */
const HEADER = "\0GITCRYPT\0";

/** Why a function cannot read such a file. */
export const ENCRYPTED: Refusal = { refused: "git-crypt has encrypted the file" };

export function isEncrypted(content: Source | Uint8Array): boolean {
  const text = "text" in content ? content.text : String.fromCharCode(...content.subarray(0, HEADER.length));
  return text.startsWith(HEADER);
}

/** Such a file is normal where the keys are not needed, so this is only a warning. */
export function encryptedFile(filename: string): Diagnostic {
  const detail = "git-crypt has encrypted it, so what it holds is unknown. If that matters, unlock the repository.";
  return diagnostic("encrypted-file", rangeOfFile(filename), detail);
}
