import { chmodSync, cpSync, linkSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Source } from "../../src/index.js";
import { parseLockFile } from "../../src/load/lock/lock-file.js";
import { changedLockText } from "../../src/remote/providers/lock/lock-text.js";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";

/** Loaded before the command. At its Nth step of writing it sends a signal, or waits, and a write in place stops halfway. */
const FAULT = `
const fs = require("node:fs");
const [signal, at] = process.env.FAULT.split(":");
let count = 0;
for (const name of ["renameSync", "writeSync", "ftruncateSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (args[0] === 1 || args[0] === 2 || /code-cache/.test(args[0]) || ++count !== Number(at)) return real(...args);
    if (name === "writeSync" && Buffer.isBuffer(args[1])) real(args[0], args[1], 0, args[3] - 12, 0);
    if (signal === "wait") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    else process.kill(process.pid, signal);
    return real(...args);
  };
}`;

const settings = (aws, random = "~> 2.0") => `terraform {
  backend "local" {}
  required_providers {
    random = { source = "hashicorp/random", version = "${random}" }
    aws    = { source = "hashicorp/aws", version = "${aws}" }
  }
}
`;
const OLD = settings("5.0.0");

/** Two roots, of which the second has a hard-linked file, and a mirror with newer releases. */
function repository(more = { ".git/HEAD": "" }) {
  const releases = ["aws/5.0.0", "aws/6.10.0", "random/2.0.0", "random/3.0.0"].map((release) => [
    `mirror/registry.terraform.io/hashicorp/${release}/linux_amd64/terraform-provider-${release.replace("/", "_v")}`,
    release,
  ]);
  const home = tempTree({ "fault.cjs": FAULT, ...Object.fromEntries(releases) });
  writeFileSync(join(home, "rc"), `provider_installation {\n  filesystem_mirror { path = "${home}/mirror" }\n}\n`);
  const cwd = tempTree({ ...more, "a/main.tf": OLD, "b/main.tf": OLD });
  linkSync(join(cwd, "b/main.tf"), join(home, "link"));
  const run = (args, fault?) => {
    const preload = fault && { FAULT: fault, NODE_OPTIONS: `--require ${join(home, "fault.cjs")}` };
    const env = { TF_CLI_CONFIG_FILE: join(home, "rc"), TMPDIR: home, ...preload };
    return tftree([...args.split(" "), "--platform", "linux_amd64"], { cwd, env });
  };
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  const files = () => readdirSync(cwd, { recursive: true }).sort();
  return { cwd, run, read, files, texts: () => [read("a/main.tf"), read("b/main.tf")] };
}

describe("an upgrade that is stopped", { timeout: 120_000 }, () => {
  const NEW = settings("6.10.0");

  test.each(["SIGINT", "SIGTERM"])("by %s between two files finishes first", async (signal) => {
    const { run, files, texts } = repository();
    const before = files();
    expect((await run("upgrade aws@6.10.0 -r", `${signal}:3`)).status).toBe(null);
    expect([texts(), files()]).toEqual([[NEW, NEW], before]);
  });

  test.each([
    ["in a repository", undefined],
    ["outside one", {}],
  ])("by SIGKILL at any step is finished by the next run, %s", async (_, more) => {
    for (let at = 1; ; at++) {
      const { run, files, texts } = repository(more);
      const before = files();
      if ((await run("upgrade aws@6.10.0 -r", `SIGKILL:${at}`)).status === 0) return expect(at).toBeGreaterThan(4);
      expect((await run("upgrade aws@6.10.0 -r")).status).toBe(0);
      expect([texts(), files()]).toEqual([[NEW, NEW], before]);
    }
  });

  test("is not finished once the user has undone it, nor in a copy of the folder", async () => {
    const [killed, copy] = [repository(), repository()];
    await killed.run("upgrade aws@6.10.0 -r", "SIGKILL:3");
    writeFileSync(join(killed.cwd, "b/main.tf"), OLD);
    cpSync(join(killed.cwd, ".git"), join(copy.cwd, ".git"), { recursive: true });
    await copy.run("lock -r");
    expect(killed.texts()).toEqual([NEW, OLD]);
    writeFileSync(join(killed.cwd, "a/main.tf"), OLD);
    await killed.run("lock -r");
    expect(killed.texts()).toEqual([OLD, OLD]);
  });
});

test("two upgrades at once keep each other's edits", { timeout: 60_000 }, async () => {
  const { run, texts } = repository();
  const runs = await Promise.all([run("upgrade aws@6.10.0 -r", "wait:2"), run("upgrade random@3 -r", "wait:2")]);
  const both = settings("6.10.0", "~> 3.0");
  expect([runs.map(({ status }) => status), texts()]).toEqual([
    [0, 0],
    [both, both],
  ]);
});

test("lock leaves a read-only file alone", async () => {
  const { cwd, run, read } = repository({ "a/.terraform.lock.hcl": "# Frozen.\n" });
  chmodSync(join(cwd, "a/.terraform.lock.hcl"), 0o444);
  expect(await run("lock a")).toMatchObject({ status: 1, stderr: expect.stringContaining("is read-only") });
  expect(read("a/.terraform.lock.hcl")).toBe("# Frozen.\n");
});

test.each([
  ["LF", (text) => text],
  ["CRLF and a byte order mark", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
])("a lock file with %s keeps its comments", (_, save) => {
  const text = (version, hashes) => `# Ours.

/* Why we pin:
   see "notes". */
provider "registry.terraform.io/hashicorp/aws" { # main
  # Held back.
  version = "${version}" // for now
  hashes = [
${hashes}
}

# The end.
`;
  const lockFile = parseLockFile(new Source("lock", save(text("5.0.0", '    # Linux\n    "h1:a//#", # x64\n  ]'))));
  const [entry] = lockFile.entries.values();
  expect(changedLockText(lockFile, [entry])).toBeUndefined();
  expect(changedLockText(lockFile, [{ ...entry, hashes: ["h1:b", "h1:a//#"] }])).toBe(
    save(text("5.0.0", '    # Linux\n    "h1:a//#", # x64\n    "h1:b",\n  ]')),
  );
  expect(changedLockText(lockFile, [{ ...entry, version: "6.0.0", hashes: ["h1:c"] }])).toBe(
    save(text("6.0.0", '    "h1:c",\n  ]\n  # Linux')),
  );
});
