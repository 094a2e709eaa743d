// A stand-in for every provider. It accepts whatever the configuration writes, and knows nothing before apply.
import { createServer, type ServerHttp2Stream } from "node:http2";
import protobuf from "protobufjs";

const { root: types } = protobuf.parse(`syntax = "proto3";
  message Value { bytes msgpack = 1; bytes json = 2; }
  message Attribute { string name = 1; bytes type = 2; bool optional = 5; bool computed = 6; bool writeOnly = 11; }
  message Nested { string name = 1; Block block = 2; int32 nesting = 3; }
  message Block { repeated Attribute attributes = 2; repeated Nested blocks = 3; }
  message Schema { Block block = 2; }
  message Action { Schema schema = 1; }
  message Schemas {
    Schema provider = 1; map<string, Schema> resource = 2; map<string, Schema> data = 3; Schema meta = 5;
    map<string, Schema> ephemeral = 8; map<string, Action> action = 11;
  }
  message Request { string type = 1; Value second = 2; Value third = 3; }
  message Named { string type = 1; }
  message State { Value value = 1; }
  message Planned { Value value = 1; bool lenient = 5; }
  message Opened { Value value = 3; }
  message Import { string type = 1; Value value = 2; }
  message Imports { repeated Import resources = 1; }`);
const encode = (name, fields) => types.lookupType(name).encode(fields).finish();
const decode = (name, bytes) => types.lookupType(name).toObject(types.lookupType(name).decode(bytes));

// MessagePack: by its first byte, the length of an item, or the width of its length and the bytes that follow that.
const FIXED = {
  ...{ 192: 0, 194: 0, 195: 0, 202: 4, 203: 8, 204: 1, 205: 2, 206: 4, 207: 8, 208: 1, 209: 2, 210: 4, 211: 8 },
  ...{ 212: 2, 213: 3, 214: 5, 215: 9, 216: 17 },
};
const SIZED = {
  ...{ 196: [1, 0], 197: [2, 0], 198: [4, 0], 199: [1, 1], 200: [2, 1], 201: [4, 1] },
  ...{ 217: [1, 0], 218: [2, 0], 219: [4, 0] },
};
const NULL = 0xc0;
const UNKNOWN = Buffer.from([0xd4, 0, 0]);

/** Of the item at `start`: where its first child or its successor starts, and how many children it has. */
function head(bytes, start) {
  const tag = bytes[start];
  const at = start + 1;
  if (tag < 0x80 || tag >= 0xe0) return [at, 0];
  if (tag < 0xa0) return [at, (tag & 15) * (tag < 0x90 ? 2 : 1)];
  if (tag < 0xc0) return [at + (tag & 31), 0];
  if (tag in FIXED) return [at + FIXED[tag], 0];
  const [width, extra] = SIZED[tag] ?? [tag % 2 ? 4 : 2];
  const size = bytes.readUIntBE(at, width);
  return tag in SIZED ? [at + width + extra + size, 0] : [at + width, size * (tag >= 0xde ? 2 : 1)];
}

function skip(bytes, start) {
  let [at, children] = head(bytes, start);
  while (children--) at = skip(bytes, at);
  return at;
}

const isWriteOnly = (name) => name.endsWith("_wo");

/** The same object, with an unknown value for each attribute that is null, and null for each that is write-only. */
function planned({ msgpack }) {
  const bytes = Buffer.from(msgpack);
  let [at, children] = head(bytes, 0);
  const parts = [bytes.subarray(0, at)];
  for (; children > 0; children -= 2) {
    const key = bytes.subarray(at, skip(bytes, at));
    const value = bytes.subarray(at + key.length, skip(bytes, at + key.length));
    parts.push(key, isWriteOnly(key.toString()) ? Buffer.from([NULL]) : value[0] === NULL ? UNKNOWN : value);
    at += key.length + value.length;
  }
  return { msgpack: Buffer.concat(parts) };
}

/** A shape is `{ attributes: Set, blocks: Map of shapes }`. Any name in `readable` can be read from the top of it too. */
function blockOf({ attributes, blocks }, readable = []) {
  const names = [...new Set([...attributes, ...readable])].filter((name) => !blocks.has(name));
  const type = Buffer.from('"dynamic"');
  return {
    attributes: names.map((name) => {
      const writeOnly = isWriteOnly(name) && attributes.has(name);
      return { name, type, optional: true, computed: !writeOnly, writeOnly };
    }),
    blocks: [...blocks].map(([name, shape]) => ({ name, block: blockOf(shape), nesting: 2 })),
  };
}

/** Serves the plugin protocol on a Unix socket, and gives the server. */
export function serve(socket, shapes, readable) {
  const all = (kind, wrap = (schema): object => schema) =>
    Object.fromEntries([...shapes[kind]].map(([type, shape]) => [type, wrap({ block: blockOf(shape, readable) })]));
  const schemas = encode("Schemas", {
    provider: { block: blockOf(shapes.provider) },
    meta: { block: blockOf(shapes.meta) },
    resource: all("resource"),
    data: all("data"),
    ephemeral: all("ephemeral"),
    action: all("action", (schema) => ({ schema })),
  });
  const answers = {
    GetProviderSchema: () => schemas,
    PlanResourceChange: (bytes) => encode("Planned", { value: planned(decode("Request", bytes).third), lenient: true }),
    ReadResource: (bytes) => encode("State", { value: decode("Import", bytes).value }),
    ReadDataSource: (bytes) => encode("State", { value: decode("Import", bytes).value }),
    OpenEphemeralResource: (bytes) => encode("Opened", { value: decode("Import", bytes).value }),
    ImportResourceState: (bytes) =>
      encode("Imports", { resources: [{ type: decode("Named", bytes).type, value: { json: Buffer.from("{}") } }] }),
  };
  const server = createServer().on("stream", (stream: ServerHttp2Stream, headers) => {
    const chunks = [];
    stream.on("error", () => {}).on("data", (chunk) => chunks.push(chunk));
    stream.on("end", () => {
      const method = headers[":path"].split("/").pop();
      const body = answers[method]?.(Buffer.concat(chunks).subarray(5)) ?? Buffer.alloc(0);
      const frame = Buffer.alloc(5);
      frame.writeUInt32BE(body.length, 1);
      if (stream.destroyed) return;
      stream.respond({ ":status": 200, "content-type": "application/grpc" }, { waitForTrailers: true });
      stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" })).end(Buffer.concat([frame, body]));
    });
  });
  return new Promise<typeof server>((resolve) => server.listen(socket, () => resolve(server)));
}
