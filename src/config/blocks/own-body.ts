import { type Content, withItems } from "../../hcl/schema.js";
import type { Body } from "../../hcl/syntax.js";
import type { Decoder } from "../decoder.js";

/** What is left of a block for its provider or child module, with the contents of an escaping block `_ {}`. */
export function ownBody(content: Content, decoder: Decoder): Body {
  const { rest } = content;
  const escaped = decoder.single(content, "_")?.body;
  if (!escaped) return rest;
  return withItems(rest, [...rest.attributes, ...escaped.attributes], [...rest.blocks, ...escaped.blocks]);
}
