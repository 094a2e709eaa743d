// Stands for node:zlib.
import { Gunzip } from "fflate";

/** A slice unzips to at most a thousand times its size, so the limit is not passed by much. */
const SLICE_BYTES = 4096;

export function gunzipSync(bytes: Uint8Array, { maxOutputLength }: { maxOutputLength: number }): Buffer {
  const parts: Uint8Array[] = [];
  let length = 0;
  const stream = new Gunzip((part) => {
    length += part.length;
    if (length > maxOutputLength) throw new RangeError("The data unzips to too many bytes.");
    parts.push(part);
  });
  for (let start = 0; start < bytes.length; start += SLICE_BYTES)
    stream.push(bytes.subarray(start, start + SLICE_BYTES));
  stream.push(new Uint8Array(), true);
  return Buffer.concat(parts);
}
