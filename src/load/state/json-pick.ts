import { Problem } from "../../util/wording.js";

/** The keys to keep of an object, or of each object in an array. `*` is any other key; `true` keeps a scalar. */
export interface JsonShape {
  readonly [key: string]: JsonShape | true;
}

const MAX_DEPTH = 2_000;
const [QUOTE, COMMA, COLON, BACKSLASH] = [0x22, 0x2c, 0x3a, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const SPACE = 0x20;

/**
 * Reads some keys of a JSON object and steps over the rest, of which it checks only that brackets and strings end.
 * `JSON.parse` would build every value, secrets included, at several times the document's size, and stops at 512 MiB.
 */
export function pickJson(bytes: Uint8Array, shape: JsonShape): unknown | Problem {
  const reader = new JsonPicker(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  try {
    return reader.document(shape);
  } catch (thrown) {
    if (!(thrown instanceof SyntaxError)) throw thrown;
    // The error's own message could quote the document.
    return new Problem(`It is not a well-formed JSON object in UTF-8, from about byte ${reader.offset} on.`);
  }
}

class JsonPicker {
  offset = 0;

  constructor(private readonly bytes: Buffer) {}

  document(shape: JsonShape): unknown {
    if (this.bytes.toString("utf8", 0, 3) === "\ufeff") this.offset = 3;
    if (this.peek() !== OPEN_OBJECT) throw new SyntaxError();
    const value = this.value(shape, 0);
    if (this.peek() !== undefined) throw new SyntaxError();
    return value;
  }

  private value(shape: JsonShape | true, depth: number): unknown {
    if (depth > MAX_DEPTH) throw new SyntaxError();
    const first = this.peek();
    if (first !== OPEN_ARRAY && first !== OPEN_OBJECT) return this.scalar();
    if (shape === true) return this.skip();
    if (first === OPEN_ARRAY) {
      const items: unknown[] = [];
      this.sequence(CLOSE_ARRAY, () => items.push(this.value(shape, depth + 1)));
      return items;
    }
    const object: Record<string, unknown> = {};
    this.sequence(CLOSE_OBJECT, () => {
      const key = this.scalar();
      if (typeof key !== "string" || !this.accept(COLON)) throw new SyntaxError();
      const inner = Object.hasOwn(shape, key) ? shape[key] : shape["*"];
      if (inner) object[key] = this.value(inner, depth + 1);
      else this.skip();
    });
    return object;
  }

  private sequence(closer: number, readItem: () => void): void {
    this.offset++;
    if (this.accept(closer)) return;
    do readItem();
    while (this.accept(COMMA));
    if (!this.accept(closer)) throw new SyntaxError();
  }

  private scalar(): unknown {
    const start = this.offset;
    this.skip();
    return JSON.parse(this.bytes.toString("utf8", start, this.offset));
  }

  /** Moves to the comma, colon or bracket that ends the value at the cursor. */
  private skip(): undefined {
    const { bytes } = this;
    const { length } = bytes;
    let at = this.offset;
    for (let depth = 0; at < length; at++) {
      const byte = bytes[at] as number;
      if (byte <= SPACE) continue;
      if (byte === QUOTE) {
        for (at++; at < length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
      } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
        depth++;
      } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
        if (depth-- === 0) break;
      } else if (depth === 0 && (byte === COMMA || byte === COLON)) {
        break;
      }
    }
    this.offset = Math.min(at, length);
  }

  private accept(byte: number): boolean {
    const found = this.peek() === byte;
    if (found) this.offset++;
    return found;
  }

  private peek(): number | undefined {
    while (this.offset < this.bytes.length && (this.bytes[this.offset] as number) <= SPACE) this.offset++;
    return this.bytes[this.offset];
  }
}
