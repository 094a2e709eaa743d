// `tftree get` beside the engines' own, against the loopback registry with 50 ms of latency.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { startRegistry } from "../../dist/testing.js";
import { moduleFiles, seeded } from "../generate.js";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

const MODULES = 30;

/** A package as they are published: the module, and examples and documents that no root calls. */
function packageFiles(pick) {
  const examples = ["basic", "complete"].flatMap((name) =>
    Object.entries(moduleFiles(pick)).map(([file, text]) => [`examples/${name}/${file}`, text]),
  );
  return { ...moduleFiles(pick), ...Object.fromEntries(examples), "README.md": "# Module\n".repeat(2000) };
}

/** Each root calls `calls` different modules, by a range, so that even a warm cache must ask for versions. */
function roots(count, calls) {
  const block = (index) => `module "m${index}" {\n  source  = "acme/m${index}/aws"\n  version = "~> 1.0"\n}\n`;
  const names = Array.from({ length: count }, (_, root) => `r${root}`);
  const textOf = (root) => Array.from({ length: calls }, (_, call) => block((root * 7 + call) % MODULES)).join("\n");
  return { names, cwd: scratchTree(names.map((name, root) => [`${name}/main.tf`, textOf(root)])) };
}

export async function run() {
  const registry = await startRegistry({ latency: 50 });
  const pick = seeded(6);
  for (let index = 0; index < MODULES; index++)
    for (const version of ["1.0.0", "1.1.0", "2.0.0"])
      registry.addModule(`acme/m${index}/aws`, version, packageFiles(pick));
  const { env } = registry;
  const remove = (path) => rmSync(path, { recursive: true, force: true });

  // A loop of the engine takes most of a minute and has no cache, so one timing of it serves both comparisons.
  const engineLoop = ({ names, cwd }, clear) => {
    const loop = shell(`for root in ${names.join(" ")}; do terraform -chdir=$root get || exit; done`, { cwd, env });
    let time;
    const once = async () => {
      clear();
      const start = performance.now();
      await loop();
      return performance.now() - start;
    };
    return { label: "terraform get", needs: "terraform", run: async () => (time ??= await once()) };
  };
  const job = (tree) => {
    const clear = () => {
      for (const name of tree.names) remove(join(tree.cwd, name, ".terraform"));
    };
    const get = shell(`${TFTREE} get ${tree.names.join(" ")}`, { cwd: tree.cwd, env });
    const clearAll = () => {
      clear();
      remove(env.TFTREE_CACHE_DIR);
    };
    return {
      cold: { prepare: clearAll, run: get },
      warm: { prepare: clear, run: get },
      fetch: {
        prepare: clear,
        run: shell(`${TFTREE} modules --fetch ${tree.names.join(" ")}`, { cwd: tree.cwd, env }),
      },
      peers: [engineLoop(tree, clear)],
    };
  };

  try {
    const many = job(roots(20, 8));
    await compare({
      name: "get, 20 roots that share 30 modules, empty cache",
      target: 15,
      ours: many.cold,
      peers: many.peers,
    });
    await compare({
      name: "get, 20 roots that share 30 modules, warm cache",
      target: 30,
      ours: many.warm,
      peers: many.peers,
    });
    await compare({ name: "modules --fetch, the same roots, warm cache", ours: many.fetch, peers: many.peers });
    const one = job(roots(1, 15));
    await compare({ name: "get, one root with 15 modules, empty cache", target: 3, ours: one.cold, peers: one.peers });
  } finally {
    await registry.close();
  }
}
