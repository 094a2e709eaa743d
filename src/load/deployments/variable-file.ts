import { basename } from "node:path";
import { type Diagnostic, hasErrors, reportTo } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { parseBody } from "../../hcl/parse-body.js";
import { readAttributes } from "../../hcl/schema.js";
import type { Attribute } from "../../hcl/syntax.js";
import { encryptedFile, FileProblem, type Files, isEncrypted } from "../files/files.js";

/** What a tfvars file sets. */
export interface Tfvars {
  readonly path: string;
  readonly text: string;
  readonly attributes: ReadonlyMap<string, Attribute>;
  /** The variables that it may set: for a broken file, all its words. Undefined if it may set any. */
  readonly names: readonly string[] | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly isEncrypted: boolean;
}

/** By SOPS, Ansible Vault, PGP or age, for a pipeline to decrypt. In JSON, SOPS leaves the names readable. */
const OTHERWISE_ENCRYPTED = /ENC\[AES256_GCM,|^\$ANSIBLE_VAULT;|^-----BEGIN (?:PGP MESSAGE|AGE ENCRYPTED FILE)/;

export function decodeTfvars(path: string, source: Source | FileProblem): Tfvars {
  const unread = { path, text: "", attributes: new Map(), names: undefined };
  if (source instanceof FileProblem) return { ...unread, diagnostics: [source.toDiagnostic()], isEncrypted: false };
  if (isEncrypted(source)) return { ...unread, diagnostics: [encryptedFile(path)], isEncrypted: true };
  const { text } = source;
  if (OTHERWISE_ENCRYPTED.test(text) && !path.endsWith(".json"))
    return { ...unread, diagnostics: [], isEncrypted: true };
  const diagnostics: Diagnostic[] = [];
  const report = reportTo(diagnostics);
  const attributes = new Map(readAttributes(parseBody(source, report), report).map((item) => [item.name, item]));
  const names = [...(hasErrors(diagnostics) ? new Set(text.match(/[\p{L}\p{N}_-]+/gu)) : attributes.keys())];
  return { path, text, attributes, names, diagnostics, isEncrypted: false };
}

/** Each file is parsed once, however many roots and deployments are given it. */
export function readTfvars(files: Files, path: string): Tfvars {
  return files.remember(`tfvars:${path}`, () => decodeTfvars(path, files.source(path, true)));
}

/** What a committed model of an ignored tfvars file is called. */
export function isTfvarsModel(name: string): boolean {
  return /\.tfvars(?:\.json)?[._-](?:example|sample|template|dist|tpl|tmpl|j2)$/.test(name);
}

/** Stricter than `isModel`: a name such as `launch-template.tfvars` may be that of a real file. */
export function isSurelyModel(name: string): boolean {
  return isTfvarsModel(name) || /(?:^|\.)(?:example|sample|template|tmpl|tpl)\.tfvars(?:\.json)?$/i.test(name);
}

const MODEL_NAME = /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|skeleton)s?(?:$|[_-]|\.(?!com\b|org\b|net\b))/i;
/** Jinja, Go or ERB at a place where HCL has no such thing. */
const TEMPLATE_TAG = /^[^"#\n]*(?:\{\{|\{%|<%)/m;

/** Whether a file only shows what a tfvars file looks like, or is rendered or decrypted into one. */
export function isModel({ path, text, diagnostics }: Tfvars): boolean {
  const name = basename(path);
  if (OTHERWISE_ENCRYPTED.test(text)) return true;
  return isTfvarsModel(name) || MODEL_NAME.test(name) || (hasErrors(diagnostics) && TEMPLATE_TAG.test(text));
}

/** What pipelines replace before a plan: `${REGION}`, `#{region}#`, `__REGION__`, `$(region)` or `{{ region }}`. */
const PLACEHOLDER =
  /^[^#\n]*=.*(?:(?<!\$)\$\{[A-Z][A-Z\d_]*\}|[" ](?:#\{[\w.-]+\}#?|__[\w.-]+__|\$\([\w.-]+\)|\$[A-Z_]{2,}|\{\{[^}"]*\}\})"?,?\s*$)/m;

export function hasPlaceholders({ text }: Tfvars): boolean {
  return text.split("\n").some((line) => line.length < 1000 && PLACEHOLDER.test(line));
}
