import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { loadConfig } from "../../../src/index.js";
import { askForSchema, readSchemas, SchemaReader } from "../../../src/remote/plugins.js";
import { ScriptedProvider } from "../../../src/testing/index.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { CLI, tftree } from "../../support/programs.js";
import { DEMO_FQN, demoRoot, LOCK, lockEntry, requiring } from "./roots.js";
import { DEMO, DEMO_6 } from "./test-provider.js";

const read = ({ cwd, env }, options = {}) => readSchemas(loadConfig(cwd, { env }), { env, ...options });
const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

function isRunning(pid) {
  try {
    // An orphan stays in the table until something collects it.
    return process.kill(pid, 0) && !(existsSync("/proc") && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")));
  } catch {
    return false;
  }
}

async function expectStopped(root) {
  const [{ pid, cwd }] = root.starts();
  await vi.waitFor(() => expect([isRunning(pid), existsSync(cwd)]).toEqual([false, false]), 10_000);
}

test.each([
  [5, DEMO],
  [6, DEMO_6],
])("reads the schema of an unused provider over protocol %i, and never configures it", async (protocol, schema) => {
  const root = await demoRoot({ protocol, schema });
  const { status, stdout } = await tftree(["schemas", "--provider-meta"], root);
  expect([status, JSON.parse(stdout)]).toEqual([
    0,
    { format_version: "1.0", provider_schemas: { [DEMO_FQN]: schema } },
  ]);
  expect(root.log().filter(({ method }) => method && !/\/Get\w*Schemas?$/.test(method))).toEqual([]);
  await expectStopped(root);
});

test("a provider sees neither the caller's variables nor their home", async () => {
  const root = await demoRoot();
  await tftree(["schemas"], { ...root, env: { ...root.env, AWS_SECRET_ACCESS_KEY: "hunter2", ANY_NAME: "hunter2" } });
  const [{ env, cwd }] = root.starts();
  expect(JSON.stringify(env)).not.toContain("hunter2");
  expect([env.HOME, cwd]).not.toContain(root.env.HOME);
  expect(cwd).not.toBe(root.cwd);
});

describe("a provider is not started", () => {
  test.each([
    [
      "after a change to its program",
      ({ executable }) => appendFileSync(executable, "\n"),
      "provider-checksum-mismatch",
    ],
    [
      "beside a new file",
      ({ executable }) => writeTree(dirname(executable), { "lib/.hook": "" }),
      "provider-checksum-mismatch",
    ],
    [
      "with no hashes",
      ({ cwd }) => writeTree(cwd, { [LOCK]: lockEntry(DEMO_FQN, "1.0.0") }),
      "provider-checksum-mismatch",
    ],
    [
      "with only a zip's hash",
      ({ cwd }) => writeTree(cwd, { [LOCK]: lockEntry(DEMO_FQN, "1.0.0", ["zh:00"]) }),
      "provider-checksum-mismatch",
    ],
    ["with no lock file", ({ cwd }) => rmSync(join(cwd, LOCK)), "provider-not-installed"],
    ["with a malformed lock file", ({ cwd }) => appendFileSync(join(cwd, LOCK), "}"), "lock-invalid"],
    [
      "in a version that is ruled out",
      ({ cwd }) => writeTree(cwd, { "versions.tf": requiring({ [DEMO_FQN]: "2.0.0" }) }),
      "provider-not-installed",
    ],
  ])("%s", async (_, spoil, code) => {
    const root = await demoRoot();
    spoil(root);
    const result = await read(root);
    expect([codesOf(result), result.complete, root.starts()]).toEqual([[code], false, []]);
  });

  test("on the word of a remembered hash", async () => {
    const root = await demoRoot();
    const { SchemaStore } = await import("../../../src/remote/schemas/store.js");
    const { fingerprint, hashFolder } = await import("../../../src/remote/providers/packages/hashes.js");
    const folder = dirname(root.executable);
    const locked = await hashFolder(folder);
    appendFileSync(root.executable, "\n");
    new SchemaStore(join(root.env.TFTREE_CACHE_DIR, "v1")).saveHash(fingerprint(folder), locked);
    expect([codesOf(await read(root)), root.starts()]).toEqual([["provider-checksum-mismatch"], []]);
  });
});

test("a build in dev_overrides needs no lock entry, and is asked on every run", async () => {
  const root = await demoRoot();
  rmSync(join(root.cwd, LOCK));
  const overrides = `dev_overrides {\n"${DEMO_FQN}" = "${dirname(root.executable)}"\n}`;
  writeTree(root.env.HOME, { ".terraformrc": `provider_installation {\n${overrides}\n}` });
  expect([(await read(root)).complete, (await read(root)).complete, root.starts().length]).toEqual([true, true, 2]);
});

describe("the cache", () => {
  test("gives the same text with no second start", async () => {
    const root = await demoRoot({ schema: DEMO_6 });
    expect(await tftree(["schemas", "--provider-meta"], root)).toEqual(
      await tftree(["schemas", "--provider-meta"], root),
    );
    expect(root.starts()).toHaveLength(1);
  });

  test("does not hide a change that keeps a file's size and time", async () => {
    const root = await demoRoot();
    utimesSync(root.executable, 1000, 1000);
    await read(root);
    writeFileSync(root.executable, "x".repeat(statSync(root.executable).size));
    utimesSync(root.executable, 1000, 1000);
    expect(codesOf(await read(root))).toEqual(["provider-checksum-mismatch"]);
  });

  test("is filled anew when it is damaged", async () => {
    const root = await demoRoot();
    await read(root);
    const folder = join(root.env.TFTREE_CACHE_DIR, "v1/schemas-1");
    for (const name of readdirSync(folder))
      writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replaceAll("required", "optional"));
    expect((await read(root)).schemas.get(DEMO_FQN)).toEqual(DEMO);
  });

  test("is done without where it cannot be written, and roots still share one start", async () => {
    const root = await demoRoot();
    const reader = new SchemaReader({ env: root.env, cacheDirectory: root.executable });
    for (const _ of [1, 2]) expect((await reader.read(loadConfig(root.cwd))).complete).toBe(true);
    expect(root.starts()).toHaveLength(1);
  });
});

describe("a provider is stopped", () => {
  test.each([
    [{ fault: "crash" }, 'exited with status 2. It said "panic: out of cheese"'],
    [{ fault: "hang" }, "did not answer within 2 s"],
    [{ fault: "mute" }, "did not answer within 2 s"],
    [{ complaint: "No luck" }, 'It reported "No luck"'],
    [{ answer: Buffer.from([10, 200, 1]) }, "Its schema is malformed"],
    [{ greeting: "Hello" }, "does not greet like a provider"],
    [{ greeting: "1|4|unix|socket|grpc|" }, 'plugin protocol "4"'],
    [{ greeting: "1|6|tcp|not an address|grpc|" }, "not a port of this machine"],
  ])("after %j", async (program, message) => {
    const root = await demoRoot(program);
    const { status, stdout, stderr } = await tftree(
      ["schemas", "--plugin-timeout", /within/.test(message) ? "2" : "30"],
      root,
    );
    expect([status, stdout, stderr.replace(/\s+/g, " ")]).toEqual([1, "", expect.stringContaining(message)]);
    await expectStopped(root);
  });

  test.each(["SIGINT", "SIGTERM", "SIGKILL"])("when tftree gets %s", async (signal) => {
    const root = await demoRoot({ fault: "hang" });
    const child = spawn(process.execPath, [CLI, "schemas"], {
      cwd: root.cwd,
      env: { ...root.env, PATH: process.env.PATH },
    });
    await vi.waitFor(() => expect(root.log()).toHaveLength(2), 20_000);
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    await expectStopped(root);
  });

  test("with the programs that it started", async () => {
    const root = await demoRoot({ fault: "fork" });
    expect((await tftree(["schemas"], root)).status).toBe(0);
    await vi.waitFor(() => expect(root.starts().map(({ pid }) => isRunning(pid))).toEqual([false, false]), 10_000);
  });

  test("when the caller aborts", async () => {
    const root = await demoRoot({ fault: "hang" });
    const controller = new AbortController();
    const result = read(root, { signal: controller.signal });
    await vi.waitFor(() => expect(root.log()).toHaveLength(2), 20_000);
    controller.abort(new Error("Enough"));
    await expect(result).rejects.toThrow("Enough");
    await expectStopped(root);
  });
});

test("a program that may not be run is named as such", async () => {
  const root = await demoRoot();
  chmodSync(root.executable, 0o644);
  expect((await read(root)).diagnostics).toMatchObject([
    { code: "provider-failed", detail: expect.stringMatching(/permission denied/i) },
  ]);
});

describe("a scripted provider", () => {
  test("stands in for a package, and is closed", async () => {
    const plugin = new ScriptedProvider({ schema: () => DEMO });
    const { schemas } = await read(
      { cwd: tempTree({ "main.tf": requiring({ [DEMO_FQN]: "" }) }), env: {} },
      { standIn: () => plugin },
    );
    expect([schemas.get(DEMO_FQN), plugin.calls]).toEqual([DEMO, ["info", "schema", "close"]]);
  });

  test("works by default until it is closed", async () => {
    const plugin = new ScriptedProvider();
    expect([await plugin.info(), (await askForSchema(plugin)).provider.version]).toEqual([{ protocol: 6 }, 0]);
    await expect(plugin.schema()).rejects.toThrow("cancelled");
  });

  test("can fail", async () => {
    const plugin = new ScriptedProvider({ schema: () => Promise.reject(new Error("Boom")) });
    const result = await read(
      { cwd: tempTree({ "main.tf": requiring({ [DEMO_FQN]: "" }) }), env: {} },
      { standIn: () => plugin },
    );
    expect(result.diagnostics).toMatchObject([{ code: "provider-failed", detail: expect.stringContaining("Boom") }]);
    expect(plugin.calls.at(-1)).toBe("close");
  });

  test("can hang", async () => {
    const plugin = new ScriptedProvider({ schema: () => new Promise(() => {}) });
    await expect(askForSchema(plugin, { timeoutSeconds: 0.05 })).rejects.toThrow("did not answer");
    expect(plugin.calls).toEqual(["info", "schema", "cancel", "close"]);
  });
});
