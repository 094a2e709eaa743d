import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { type Content, readBody, type Schema, withItems } from "../../hcl/schema.js";
import type { Attribute, Block, Body } from "../../hcl/syntax.js";
import type { Decoder } from "../decoder.js";

function withEscaped(rest: Body, escaping: Block | undefined): Body {
  if (!escaping) return rest;
  const { attributes, blocks } = escaping.body;
  return withItems(rest, [...rest.attributes, ...attributes], [...rest.blocks, ...blocks]);
}

/** What is left of a block for its provider or child module, with the contents of an escaping block `_ {}`. */
export function ownBody(content: Content, decoder: Decoder): Body {
  return withEscaped(content.rest, decoder.single(content, "_"));
}

/** The same, worked out on first use, so that it does not keep the block's contents in memory. */
export class OwnBodyOnDemand implements Body {
  private known: Body | undefined = undefined;

  constructor(
    private readonly block: Block,
    private readonly schema: Schema,
  ) {}

  private get body(): Body {
    if (!this.known) {
      const content = readBody(this.block.body, this.schema, ignoreProblems);
      this.known = withEscaped(content.rest, content.blocksOf("_")[0]);
    }
    return this.known;
  }

  get attributes(): readonly Attribute[] {
    return this.body.attributes;
  }

  get blocks(): readonly Block[] {
    return this.body.blocks;
  }

  get syntax(): Body["syntax"] {
    return this.body.syntax;
  }

  get truncated(): boolean {
    return this.body.truncated;
  }

  get source(): Source {
    return this.body.source;
  }

  get start(): number {
    return this.body.start;
  }

  get end(): number {
    return this.body.end;
  }
}
