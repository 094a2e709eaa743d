import type { Range } from "../../diagnostics/source.js";
import { escapeTemplate, stringLiteral } from "../../hcl/edits/new-text.js";
import { isIdentifier } from "../../hcl/native/characters.js";
import { isKnown, isSensitive, objectValue, toJsonText, type Value } from "../../hcl/values/value.js";
import type { WorkingFolder } from "../working-folder.js";
import { rangeOf } from "./read-configuration.js";
import { computed, type Segment } from "./segments.js";
import { at, textIn } from "./settings.js";

/** Settings with which Terragrunt makes the bucket. It does not pass them to the engine. */
const TERRAGRUNT_ONLY = new Map([
  [
    "s3",
    /^(s3_bucket_tags|dynamodb_table_tags|(skip_)?accesslogging_.*|skip_bucket_.*|bucket_sse_.*|disable_bucket_update|enable_lock_table_ssencryption|disable_aws_client_checksums)$/,
  ],
  ["gcs", /^(project|location|gcs_bucket_labels|skip_bucket_.*|enable_bucket_policy_only)$/],
]);

/** Where `remote_state` keeps the state, whether it generates a block or passes options to `init`. */
export function backendOf(remoteState: Value | undefined): WorkingFolder["backend"] {
  const type = textIn(at(remoteState, "backend"));
  return type === undefined ? undefined : { type, config: at(remoteState, "config") ?? objectValue([]) };
}

/** The `backend` block that `remote_state` generates. An unknown backend gives no text, since no answer needs it. */
export function backendText(remoteState: Value, place: Range): Segment[] {
  const backend = at(remoteState, "backend");
  const type = textIn(backend);
  if (type === undefined) return [];
  const origin = rangeOf(backend) ?? place;
  const config = at(remoteState, "config");
  const lines = [...(config && "entries" in config ? config.entries : [])].flatMap(([name, value]): Segment[] => {
    if (!isIdentifier(name) || TERRAGRUNT_ONLY.get(type)?.test(name)) return [];
    const written = rangeOf(value) ?? rangeOf(config) ?? origin;
    if (isKnown(value) && !isSensitive(value) && !config?.sensitive)
      return [computed(`    ${name} = ${escapeTemplate(toJsonText(value))}\n`, written)];
    return [
      computed(`    ${name} = `, written),
      { kind: "unknown", text: "", origin: written },
      computed("\n", written),
    ];
  });
  return [
    computed(`terraform {\n  backend ${stringLiteral(type)} {\n`, origin),
    ...lines,
    computed("  }\n}\n", origin),
  ];
}
