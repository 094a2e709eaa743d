import { span } from "../../diagnostics/source.js";
import { NOTHING } from "../../hcl/compact.js";
import { asReference, type Reference } from "../../hcl/references.js";
import { type Content, withItems } from "../../hcl/schema.js";
import type { Attribute, Body, Expression } from "../../hcl/syntax.js";
import { listOf } from "../../util/wording.js";
import type { Decoder } from "../decoder.js";

/** The arguments that decide how many instances a block has. At most one is set. */
export interface Repetition {
  readonly count: Attribute | undefined;
  readonly forEach: Attribute | undefined;
  /** OpenTofu's `lifecycle { enabled = … }` */
  readonly enabled: Attribute | undefined;
}

export function checkRepetition({ count, forEach, enabled }: Repetition, decoder: Decoder): void {
  if (!(count && forEach) && !(enabled && (count || forEach))) return;
  const given = [count, forEach, enabled].filter((attribute) => attribute !== undefined);
  const { pointsAt } = decoder.engine;
  const blamed = pointsAt === "last" && forEach ? forEach : given.reduce((a, b) => (b.start < a.start ? b : a));
  const related = given
    .filter((other) => other !== blamed)
    .map((other) => ({ message: "It clashes with this", range: other.nameRange }));
  const names = listOf(
    given.map((attribute) => attribute.name),
    "and",
  );
  decoder.report("conflicting-repetition", blamed.nameRange, `${names} exclude each other. Keep one.`, related);
}

/** A reference that must be written out, such as an item of `depends_on`. */
export function decodeStaticReference(expression: Expression, decoder: Decoder): Reference | undefined {
  const reference = asReference(expression);
  if (!reference) {
    const detail = "Write a plain reference here: names, dots and constant keys, with nothing computed and no quotes.";
    decoder.report("static-reference-required", span(expression), detail);
  }
  return reference;
}

export function decodeDependsOn(content: Content, decoder: Decoder): readonly Reference[] {
  const attribute = content.get("depends_on");
  if (!attribute) return NOTHING;
  const references = decoder
    .list(attribute)
    .flatMap((item) => decodeStaticReference(decoder.unquoted(item), decoder) ?? []);
  if (decoder.engine.namespaces.includes("action")) {
    for (const reference of references.filter(({ root }) => root === "action")) {
      decoder.report(
        "invalid-reference",
        reference,
        "Nothing can depend on an action. Name the resource that triggers it.",
      );
    }
  }
  if (decoder.inOverrideFile && references[0]) {
    decoder.report(
      "invalid-override",
      references[0],
      '"depends_on" cannot be overridden. Set it in the original block.',
    );
  }
  return references;
}

/** What is left of a block for its provider or child module, with the contents of an escaping block `_ {}`. */
export function ownBody(content: Content, decoder: Decoder): Body {
  const { rest } = content;
  const escaped = decoder.single(content, "_")?.body;
  if (!escaped) return rest;
  return withItems(rest, [...rest.attributes, ...escaped.attributes], [...rest.blocks, ...escaped.blocks]);
}
