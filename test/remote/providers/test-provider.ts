// A provider program for tests. The engines accept it too, given TF_DISABLE_PLUGIN_TLS.
import protobuf from "protobufjs";

/** Encodes `[field, value]` pairs. An array value is a nested message, and an undefined one is left out. */
function message(fields) {
  const writer = protobuf.Writer.create();
  for (const [number, value] of fields.filter(([, value]) => value !== undefined)) {
    if (typeof value === "number" || typeof value === "boolean") writer.uint32(number << 3).int64(Number(value));
    else writer.uint32((number << 3) | 2).bytes(Array.isArray(value) ? message(value) : Buffer.from(value));
  }
  return Buffer.from(writer.finish());
}

const MODES = [undefined, "single", "list", "set", "map", "group"];
const each = (number, record, encode) =>
  Object.entries(record ?? {}).map(([name, item]) => [number, [[1, name], ...encode(item)]]);

/** The answer to a request for the schema, from the JSON that the engines print. */
export function encodeSchema(schema, protocol, complaint?) {
  const attribute = (item) => [
    [2, JSON.stringify(item.type)],
    [3, item.description],
    [4, item.required],
    [5, item.optional],
    [6, item.computed],
    [7, item.sensitive],
    [8, item.description_kind === "markdown"],
    [9, item.deprecated],
    [
      10,
      item.nested_type && [
        ...each(1, item.nested_type.attributes, attribute),
        [3, MODES.indexOf(item.nested_type.nesting_mode)],
      ],
    ],
    [protocol + 5, item.write_only],
    [protocol + 6, item.deprecation_message],
  ];
  const block = (item) => [
    ...each(2, item.attributes, attribute),
    ...each(3, item.block_types, (nested) => [
      [2, block(nested.block)],
      [3, MODES.indexOf(nested.nesting_mode)],
      [4, nested.min_items],
      [5, nested.max_items],
    ]),
    [4, item.description],
    [5, item.description_kind === "markdown"],
    [6, item.deprecated],
    [7, item.deprecation_message],
  ];
  const versioned = (item) =>
    item && [
      [1, item.version],
      [2, block(item.block)],
    ];
  const parameter = (item) =>
    item && [
      [1, item.name],
      [2, JSON.stringify(item.type)],
      [3, item.is_nullable],
      [5, item.description],
    ];
  const signature = (item) => [
    ...(item.parameters ?? []).map((one) => [1, parameter(one)]),
    [2, parameter(item.variadic_parameter)],
    [3, [[1, JSON.stringify(item.return_type)]]],
    [4, item.summary],
    [5, item.description],
    [7, item.deprecation_message],
  ];
  const types = (number, record) => each(number, record, (item) => [[2, versioned(item)]]);
  return message([
    [1, versioned(schema.provider)],
    ...types(2, schema.resource_schemas),
    ...types(3, schema.data_source_schemas),
    [
      4,
      complaint && [
        [1, 1],
        [2, complaint],
      ],
    ],
    [5, versioned(schema.provider_meta)],
    ...each(7, schema.functions, (item) => [[2, signature(item)]]),
    ...types(8, schema.ephemeral_resource_schemas),
    ...types(9, schema.list_resource_schemas),
    ...types(10, schema.state_store_schemas),
    ...each(11, schema.action_schemas, (item) => [[2, [[1, versioned(item)]]]]),
  ]);
}

/** Runs in the provider's own process. */
function serve({ answer, protocol, log, fault, greeting }) {
  const fs = process.getBuiltinModule("node:fs");
  const note = (entry) => log && fs.appendFileSync(log, `${JSON.stringify(entry)}\n`);
  note({ pid: process.pid, env: process.env, cwd: process.cwd() });
  if (fault === "fork")
    note({ pid: process.getBuiltinModule("node:child_process").spawn("sleep", ["60"], { stdio: "inherit" }).pid });
  const socket = `${process.env.PLUGIN_UNIX_SOCKET_DIR ?? "/tmp"}/test-provider-${process.pid}`;
  const server = process.getBuiltinModule("node:http2").createServer();
  server.on("stream", (stream, { ":path": method }) => {
    note({ method });
    stream.on("error", () => {}).resume();
    if (method.endsWith("Shutdown")) {
      fs.rmSync(socket, { force: true });
      process.exit(0);
    }
    if (fault === "hang" || /StreamStdio|StartStream/.test(method)) return;
    if (fault === "crash") {
      fs.writeSync(2, "panic: out of cheese\n");
      process.exit(2);
    }
    const wanted = protocol === 5 ? "/tfplugin5.Provider/GetSchema" : "/tfplugin6.Provider/GetProviderSchema";
    const body = Buffer.from(method === wanted ? answer : "", "base64");
    const header = Buffer.alloc(5);
    header.writeUInt32BE(body.length, 1);
    stream.respond({ ":status": 200, "content-type": "application/grpc" }, { waitForTrailers: true });
    stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": /Identity/.test(method) ? "12" : "0" }));
    stream.end(Buffer.concat([header, body]));
  });
  server.listen(socket, () => fault === "mute" || console.log(greeting ?? `1|${protocol}|unix|${socket}|grpc|`));
}

/** The text of an executable. `log` is a file that gets a line of JSON for its start and for each call. */
export function providerProgram({
  schema = DEMO,
  protocol = 6,
  complaint,
  answer,
  ...rest
}: Record<string, unknown> = {}) {
  const bytes = (answer as Buffer) ?? encodeSchema(schema, protocol, complaint);
  return `#!${process.execPath}\n(${serve})(${JSON.stringify({ answer: bytes.toString("base64"), protocol, ...rest })});\n`;
}

const text = (more) => ({ type: "string", description_kind: "plain", ...more });
const body = (attributes?, block_types?, more = {}) => ({
  attributes,
  block_types,
  description_kind: "plain",
  ...more,
});
const port = body({ note: text({ optional: true }), port: text({ required: true }) });
const old = { deprecated: true, deprecation_message: "Use <name> & go." };

/** One of everything that a schema can hold. */
export const DEMO = {
  provider: {
    version: 0,
    block: body(
      { endpoint: text({ required: true }), token: text({ optional: true, sensitive: true }) },
      { retry: { nesting_mode: "list", block: port } },
    ),
  },
  provider_meta: { version: 0, block: body({ agent: text({ optional: true }) }) },
  resource_schemas: {
    demo_firewall: {
      version: 0,
      block: body({
        ingress: {
          ...text({ optional: true }),
          type: ["set", ["object", { peers: ["list", ["object", { id: "string" }]], port: "number" }]],
        },
      }),
    },
    demo_old: { version: 0, block: body(undefined, undefined, old) },
    demo_pool: {
      version: 0,
      block: body(undefined, {
        node: { nesting_mode: "list", block: port, min_items: 1, max_items: 2 },
        owner: { nesting_mode: "single", block: body(), min_items: 1, max_items: 1 },
      }),
    },
    demo_thing: {
      version: 2,
      block: body(
        {
          id: text({ computed: true }),
          label: text({ ...old, optional: true }),
          name: text({ description: "Its *name*, é.", description_kind: "markdown", required: true }),
          secret: text({ optional: true, write_only: true }),
        },
        {
          legacy: { nesting_mode: "list", block: body(undefined, undefined, old) },
          limits: { nesting_mode: "group", block: port },
          rule: {
            nesting_mode: "set",
            block: { ...port, block_types: { match: { nesting_mode: "list", block: port } } },
          },
          timeouts: { nesting_mode: "single", block: body({ create: text({ optional: true }) }) },
          zone: { nesting_mode: "map", block: port },
        },
      ),
    },
  },
  data_source_schemas: { demo_lookup: { version: 0, block: port } },
  ephemeral_resource_schemas: { demo_token: { version: 0, block: port } },
  functions: {
    join: {
      description: "Joins.",
      summary: "Join",
      deprecation_message: "Do not.",
      return_type: "string",
      parameters: [{ name: "glue", description: "Between.", is_nullable: true, type: "string" }],
      variadic_parameter: { name: "parts", type: ["list", "string"] },
    },
  },
  action_schemas: { demo_notify: { block: port } },
};

const nested = (nesting_mode) => ({
  nested_type: { attributes: port.attributes, nesting_mode },
  description_kind: "plain",
  optional: true,
});

/** With what only protocol 6 has. */
export const DEMO_6 = {
  ...DEMO,
  resource_schemas: {
    ...DEMO.resource_schemas,
    demo_typed: {
      version: 0,
      block: body({
        by_name: nested("map"),
        ingress: DEMO.resource_schemas.demo_firewall.block.attributes.ingress,
        many: nested("list"),
        one: nested("single"),
      }),
    },
  },
};
