import { type ClientHttp2Session, connect, type IncomingHttpHeaders } from "node:http2";
import { connect as connectSocket, type NetConnectOpts } from "node:net";
import { quote } from "../../../util/wording.js";
import { PluginError } from "../plugin.js";

/** A message starts with a flag for compression and its length. */
const FRAME_HEADER_BYTES = 5;
const MAX_MESSAGE_BYTES = 256 * 2 ** 20;
const WINDOW_BYTES = 8 * 2 ** 20;
const UNIMPLEMENTED = "12";

/** gRPC as far as a schema needs it: calls with an empty request and one answer. */
export class Connection {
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
export class BrokenConnection extends PluginError {}
