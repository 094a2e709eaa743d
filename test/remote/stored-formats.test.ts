import { lstatSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cacheDirectory } from "../../src/remote/cache.js";
import { installModules } from "../../src/remote/install.js";
import { SchemaStore } from "../../src/remote/schemas/store.js";
import { tempTree, writeTree } from "../support/folders.js";
import { call, codes, installed, read, rootWith, setUp, snapshot } from "./modules/support.js";

/**
 * The cache that release 0.2.0 left after it had installed `main`, and had read the schema of hashicorp/null 3.3.0.
 * Release 0.1.0 writes the same files.
 */
const STORED = JSON.parse(readFileSync(new URL("stored-by-0.2.0.json", import.meta.url), "utf8"));

test("every kind of package in a cache of 0.2.0 is found, and the cache stays as it is", async () => {
  const [root, cache] = [rootWith(STORED.main), tempTree(STORED.cache)];
  const env = { PATH: process.env.PATH, HOME: tempTree(), TFTREE_CACHE_DIR: cache };
  const [result] = await installModules([root], { env, services: STORED.services, offline: true });
  expect(result.diagnostics).toEqual([]);
  expect(result.modules.map(({ directory }) => readFileSync(join(directory, "main.tf"), "utf8"))).toEqual([
    "# archive\n",
    "# tag\n",
    "# inner\n",
    "# tag\n",
  ]);
  expect(snapshot(cache)).toEqual(STORED.cache);
});

test("a schema in a cache of 0.2.0 is read", () => {
  const store = new SchemaStore(cacheDirectory({ cacheDirectory: tempTree(STORED.cache) }));
  const { attributes } = store.schema(STORED.schemaKey).resource_schemas.null_resource.block;
  expect(attributes.triggers).toMatchObject({ type: ["map", "string"], optional: true });
});

test("a folder that a ledger of format 1 lists may be replaced", async () => {
  const { registry, get } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", { "main.tf": "# new" });
  const root = rootWith(call("net", "acme/net/aws"));
  writeTree(installed(root), { "net/main.tf": "# old" });
  const { ino, birthtimeMs } = lstatSync(installed(root, "net"));
  writeTree(installed(root), { ".tftree.json": `{"format_version":1,"folders":[["net","${ino}-${birthtimeMs}"]]}` });
  expect([codes(await get(root)), read(root, "net/main.tf")]).toEqual([[], "# new"]);
  rmSync(installed(root, "modules.json"));
  rmSync(installed(root, ".tftree.json"));
  expect(codes(await get(root))).toEqual(["module-folder-taken"]);
});
