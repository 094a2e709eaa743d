import { formatReference, type Reference, referencesInBody } from "../../hcl/references.js";
import type { Block } from "../../hcl/syntax.js";
import { didYouMean, listOf, quote } from "../../util/wording.js";
import type { Encryption, EncryptionTarget } from "../blocks/encryption.js";
import { decodeStaticReference } from "../blocks/meta-arguments.js";
import { decodeSubject } from "../blocks/subject.js";
import type { Decoder, DecoderSchema } from "../decoder.js";
import type { Module } from "../module.js";

const SERVICE: DecoderSchema = { open: true };
const SCHEMAS: ReadonlyMap<string, DecoderSchema> = new Map([
  ["method.aes_gcm", { attributes: ["keys", "aad"], required: ["keys"] }],
  [
    "method.external",
    { attributes: ["keys", "encrypt_command", "decrypt_command"], required: ["encrypt_command", "decrypt_command"] },
  ],
  ["method.unencrypted", SERVICE],
  [
    "key_provider.pbkdf2",
    {
      attributes: [
        "passphrase",
        "chain",
        "key_length",
        "iterations",
        "hash_function",
        "salt_length",
        "encrypted_metadata_alias",
      ],
    },
  ],
  ["key_provider.external", { attributes: ["command", "encrypted_metadata_alias"], required: ["command"] }],
  ["key_provider.aws_kms", SERVICE],
  ["key_provider.azure_vault", SERVICE],
  ["key_provider.gcp_kms", SERVICE],
  ["key_provider.openbao", SERVICE],
]);

/** Checks all that a root's encryption uses, short of keys themselves: no secret is needed and no key service is asked. */
export function checkEncryption(encryption: Encryption, module: Module, decoder: Decoder): void {
  const used = new Set<Block>();
  const find = (reference: Reference, kind: string): Block | undefined => {
    const address = formatReference({ root: reference.root, steps: reference.steps.slice(0, 2).map(asAttribute) });
    const part = reference.root === kind ? encryption.parts.get(address) : undefined;
    const advice = didYouMean(address, encryption.parts.keys()) || " Declare it, here or in TF_ENCRYPTION.";
    if (!part)
      decoder.report("invalid-encryption", reference, `${quote(address)} is not a ${kind} of this block.${advice}`);
    return part;
  };
  const checkTarget = ({ method, fallback, range, block }: EncryptionTarget, enforced: boolean): void => {
    if (!method) decoder.report("missing-argument", range, 'This block needs "method", here or in TF_ENCRYPTION.');
    const reference = method && decodeStaticReference(method.expression, decoder);
    const part = reference && find(reference, "method");
    // A fallback is set up only when it is needed.
    if (part && block.type !== "fallback") used.add(part);
    if (part?.labels[0] === "unencrypted") {
      const related = [{ message: "It is used here", range: reference as Reference }];
      decoder.report(
        "unencrypted-method",
        encryption.range,
        "Keep the unencrypted method only for as long as a migration takes.",
        related,
      );
      if (enforced)
        decoder.report(
          "invalid-encryption",
          encryption.range,
          "With enforced = true, the unencrypted method cannot be used.",
          related,
        );
    }
    if (fallback) checkTarget(fallback, enforced);
  };
  for (const target of encryption.targets.values()) checkTarget(target, target.enforced);

  for (const { type, labels, header, body } of used) {
    const schema = SCHEMAS.get(`${type}.${labels[0]}`);
    const known = [...SCHEMAS.keys()].filter((key) => key.startsWith(type)).map((key) => key.slice(type.length + 1));
    if (schema) decoder.read(body, schema);
    else decoder.report("invalid-encryption", header, `A ${type} is of the type ${listOf(known)}.`);
    for (const reference of referencesInBody(body)) {
      const keyProvider = reference.root === "key_provider" && find(reference, reference.root);
      if (keyProvider) used.add(keyProvider);
      if (reference.root !== "key_provider") checkStatic(reference, module, decoder);
    }
  }
}

function asAttribute(step: Reference["steps"][number]): Reference["steps"][number] {
  return step.kind === "index" && typeof step.key === "string" ? { kind: "attribute", name: step.key } : step;
}

function checkStatic(reference: Reference, module: Module, decoder: Decoder): void {
  const subject = decodeSubject(reference, decoder);
  if (!subject || ["path", "terraform", "tofu"].includes(subject.kind)) return;
  if (subject.kind !== "var" && subject.kind !== "local") {
    decoder.report(
      "not-known-early",
      reference,
      "Encryption is set up before any plan. Use only variables, locals and key providers.",
    );
  } else if (!(subject.kind === "var" ? module.variables : module.locals).has(subject.name)) {
    decoder.report("undeclared-reference", reference, `${subject.address} is not declared.`);
  }
}
