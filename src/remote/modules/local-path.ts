import * as querystring from "node:querystring";
import { splitQuery } from "../../addresses/subdirectory.js";

/** The path in a `file:` address. `fileURLToPath` would refuse or change much that the engines take, such as a "#". */
export function pathInFileUrl(address: string, isWindows = process.platform === "win32"): string {
  const path = querystring.unescape(splitQuery(address)[0].replace(/^file:\/\//, ""));
  return isWindows ? path.replace(/^\/(?=[a-z]:)/i, "") : path;
}
