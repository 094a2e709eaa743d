// Values are instances of these classes only so that `JSON.stringify` and `console.log` never show a secret.

import { INSPECT } from "../../diagnostics/source.js";
import type { Derivation } from "./derivation.js";
import type { Type } from "./type.js";
import type { KnownParts, Value } from "./value.js";

abstract class ShownAsJson {
  declare readonly sensitive?: true;

  toJSON(): unknown {
    return this.sensitive ? "(sensitive)" : this.content();
  }

  [INSPECT](): unknown {
    return this.sensitive ? "(sensitive)" : this;
  }

  protected abstract content(): unknown;
}

export class Primitive<Kind extends string, T> extends ShownAsJson {
  constructor(
    readonly kind: Kind,
    readonly value: T,
  ) {
    super();
  }

  protected content(): unknown {
    return this.value;
  }
}

export class ExactNumber extends ShownAsJson {
  readonly kind = "number";

  constructor(
    readonly value: number,
    readonly bits?: number,
    readonly text?: string,
    readonly fraction?: readonly [bigint, bigint],
  ) {
    super();
  }

  protected content(): unknown {
    return this.value;
  }
}

export class Null extends ShownAsJson {
  readonly kind = "null";

  constructor(readonly type: Type) {
    super();
  }

  protected content(): unknown {
    return null;
  }
}

export class Unknown extends ShownAsJson {
  readonly kind = "unknown";

  constructor(
    readonly type: Type,
    readonly notNull?: boolean,
    readonly parts?: KnownParts,
    readonly from?: Derivation,
  ) {
    super();
  }

  /** Its derivation leads to the whole tree, with the inputs of the root. */
  override [INSPECT](): unknown {
    return this.sensitive ? "(sensitive)" : { ...this, from: undefined, parts: undefined };
  }

  protected content(): unknown {
    return "(unknown)";
  }
}

export class Sequence<Kind extends string> extends ShownAsJson {
  constructor(
    readonly kind: Kind,
    readonly items: readonly Value[],
  ) {
    super();
  }

  protected content(): unknown {
    return this.items;
  }
}

export class TypedSequence extends Sequence<"list" | "set"> {
  constructor(
    kind: "list" | "set",
    readonly element: Type,
    items: readonly Value[],
  ) {
    super(kind, items);
  }
}

export class Mapping<Kind extends string> extends ShownAsJson {
  constructor(
    readonly kind: Kind,
    readonly entries: ReadonlyMap<string, Value>,
  ) {
    super();
  }

  protected content(): unknown {
    return Object.fromEntries(this.entries);
  }
}

export class TypedMapping extends Mapping<"map"> {
  constructor(
    readonly element: Type,
    entries: ReadonlyMap<string, Value>,
  ) {
    super("map", entries);
  }
}
