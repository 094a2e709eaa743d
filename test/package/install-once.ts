import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { exec, install } from "./support.js";

/** Packs the package, and installs it in a folder that the tests share. */
export default function setUp({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), "tftree-package-"));
  const tarball = join(
    scratch,
    exec("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", scratch]).trim(),
  );
  const consumer = join(scratch, "consumer");
  install(consumer, tarball);
  provide("tarball", tarball);
  provide("consumer", consumer);
  return () => rmSync(scratch, { recursive: true, force: true });
}
