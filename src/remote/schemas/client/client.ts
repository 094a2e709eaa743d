import { type ClientHttp2Session, connect, type IncomingHttpHeaders } from "node:http2";
import { connect as connectSocket, type NetConnectOpts } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import type { ProviderSchema } from "../../../config/schemas/schema-types.js";
import { quote } from "../../../util/wording.js";
import { PluginError, type PluginInfo, PROTOCOLS, type Protocol, type ProviderPlugin } from "../plugin.js";
import { decodeAnswer } from "./messages.js";
import { PluginProcess } from "./process.js";
import { toProviderSchema } from "./to-schema.js";

/** A message starts with a flag for compression and its length. */
const FRAME_HEADER_BYTES = 5;
const MAX_MESSAGE_BYTES = 256 * 2 ** 20;
const WINDOW_BYTES = 8 * 2 ** 20;
const UNIMPLEMENTED = "12";

/** gRPC as far as a schema needs it: calls with an empty request and one answer. */
class Connection {
  private readonly session: ClientHttp2Session;

  constructor(address: NetConnectOpts) {
    this.session = connect("http://localhost", {
      createConnection: () => connectSocket(address),
      settings: { initialWindowSize: WINDOW_BYTES },
    });
    // Each call fails by itself when the session does.
    this.session.on("error", () => {}).on("connect", () => this.session.setLocalWindowSize(WINDOW_BYTES));
  }

  /** Gives undefined if the server has no such method. */
  async call(method: string): Promise<Uint8Array | undefined> {
    const chunks: Buffer[] = [];
    const headers: IncomingHttpHeaders = {};
    let size = 0;
    try {
      const stream = this.session.request({
        ":method": "POST",
        ":path": method,
        "content-type": "application/grpc",
        te: "trailers",
      });
      for (const event of ["response", "trailers"]) stream.on(event, (more) => Object.assign(headers, more));
      stream.end(Buffer.alloc(FRAME_HEADER_BYTES));
      for await (const chunk of stream) {
        size += chunk.length;
        if (size > MAX_MESSAGE_BYTES) break;
        chunks.push(chunk);
      }
    } catch (thrown) {
      throw new BrokenConnection(`The connection to it broke: ${(thrown as Error).message}.`);
    }
    if (size > MAX_MESSAGE_BYTES) throw new PluginError(`Its answer is over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`);
    const status = headers["grpc-status"];
    if (status === UNIMPLEMENTED) return undefined;
    if (status === undefined) throw new BrokenConnection("Its answer was cut off.");
    if (status !== "0")
      throw new PluginError(`It answered with gRPC status ${status}: ${quote(`${headers["grpc-message"] ?? ""}`)}.`);
    const frame = Buffer.concat(chunks);
    if (size < FRAME_HEADER_BYTES || frame[0] !== 0 || frame.readUInt32BE(1) !== size - FRAME_HEADER_BYTES)
      throw new PluginError("Its answer is not one gRPC message.");
    return frame.subarray(FRAME_HEADER_BYTES);
  }

  close(): void {
    this.session.destroy();
  }
}

/** Most often a sign that the provider has crashed. */
class BrokenConnection extends PluginError {}

const SCHEMA_METHODS = { 5: "GetSchema", 6: "GetProviderSchema" } as const;

/** `1|5|unix|SOCKET|grpc|`: the version of the handshake, the protocol, the network, the address and the transport. */
function parseHandshake(line: string): { protocol: Protocol; address: NetConnectOpts } {
  const [handshake, version, network, path = "", transport] = line.split("|");
  if (handshake !== "1" || path === "") throw new PluginError(`It does not greet like a provider: ${quote(line)}.`);
  const protocol = PROTOCOLS.find((known) => `${known}` === version);
  if (!protocol || transport !== "grpc")
    throw new PluginError(
      `It speaks plugin protocol ${quote(`${version}`)}, and only 5 and 6 over gRPC are supported.`,
    );
  if (network === "unix") return { protocol, address: { path } };
  const [, host, port] = /^\[?(127\.0\.0\.1|::1)\]?:(\d{1,5})$/.exec(path) ?? [];
  if (network !== "tcp" || !host || Number(port) > 65535)
    throw new PluginError(`It listens at ${quote(path)}, which is not a port of this machine.`);
  return { protocol, address: { host, port: Number(port) } };
}

/** Starts a provider's executable. The caller has verified it, and must call `close`. */
export class PluginClient implements ProviderPlugin {
  private readonly process: PluginProcess;
  private connection: Connection | undefined;
  private interrupt = (_reason: PluginError): void => {};
  /** Settles when no answer can come any more. */
  private readonly interruption: Promise<PluginError>;

  constructor(executable: string) {
    this.process = new PluginProcess(executable);
    this.interruption = new Promise((resolve) => {
      this.interrupt = resolve;
    });
    void this.process.ended.then(this.interrupt);
  }

  private unlessInterrupted<T>(work: Promise<T>): Promise<T> {
    return Promise.race([this.interruption, work]).then((result) =>
      result instanceof PluginError ? Promise.reject(result) : result,
    );
  }

  private async handshake(): Promise<ReturnType<typeof parseHandshake>> {
    return parseHandshake(await this.unlessInterrupted(this.process.greeting));
  }

  async info(): Promise<PluginInfo> {
    return { protocol: (await this.handshake()).protocol };
  }

  private async call(method: string): Promise<Uint8Array | undefined> {
    const { protocol, address } = await this.handshake();
    this.connection ??= new Connection(address);
    try {
      return await this.unlessInterrupted(this.connection.call(`/tfplugin${protocol}.Provider/${method}`));
    } catch (thrown) {
      // How the process ended says more, and is known a moment later.
      if (thrown instanceof BrokenConnection) await this.unlessInterrupted(delay(500, undefined, { ref: false }));
      throw thrown;
    }
  }

  async schema(): Promise<ProviderSchema> {
    const { protocol } = await this.info();
    const schemas = await this.call(SCHEMA_METHODS[protocol]);
    if (!schemas) throw new PluginError("It is a plugin, but not a provider.");
    // Older providers lack this method.
    const identities = (await this.call("GetResourceIdentitySchemas")) ?? new Uint8Array();
    try {
      return toProviderSchema(
        decodeAnswer("Schemas", schemas, protocol),
        decodeAnswer("Identities", identities, protocol).identities,
      );
    } catch (thrown) {
      if (thrown instanceof PluginError) throw thrown;
      throw new PluginError(`Its schema is malformed: ${quote((thrown as Error).message)}.`);
    }
  }

  async cancel(): Promise<void> {
    this.interrupt(new PluginError("The call was cancelled."));
    this.connection?.close();
  }

  async close(): Promise<void> {
    await this.cancel();
    await this.process.kill();
  }
}
