import { isPlatform } from "../../load/project/parse.js";
import { lockProviders } from "../../remote/providers/lock/lock.js";
import { lockToJson, lockToText } from "../../reports/lock.js";
import { quote } from "../../util/wording.js";
import { type Command, UsageError } from "../command.js";
import { stderr, stdout } from "../output.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";
import { whileFetching } from "../waiting.js";

// A lock file must cover the whole tree, and its tests too.
const { "no-tests": _tests, "allow-incomplete": _incomplete, ...SHARED_OPTIONS } = ROOT_OPTIONS;

export const command: Command = {
  usage: "[DIR...]",
  description: "Selects provider versions as init does, verifies their packages, and writes .terraform.lock.hcl.",
  options: {
    platform: { value: "OS_ARCH", description: "Lock for this platform; may be repeated (default: this machine's)" },
    upgrade: { description: "Select the newest versions that fit, whatever is locked" },
    prune: { description: "Remove the entries that the configuration does not need" },
    direct: { description: "Ask each provider's own registry, and no mirror" },
    ...SHARED_OPTIONS,
  },
  examples: ["tftree lock -r --platform linux_amd64 --platform darwin_arm64", "tftree lock --upgrade infra/prod"],
  async run(invocation) {
    const platforms = invocation.values("platform");
    const malformed = platforms.find((platform) => !isPlatform(platform));
    if (malformed !== undefined) throw new UsageError(`--platform is like linux_amd64, not ${quote(malformed)}.`);
    const roots = await openRoots(invocation);
    const [upgrade, prune, direct] = ["upgrade", "prune", "direct"].map((name) => invocation.has(name));
    const results = await whileFetching((onProgress) =>
      lockProviders(roots, { platforms, upgrade, prune, direct, onProgress }),
    );
    for (const result of results) {
      roots.verdict.note(result);
      if (invocation.has("json")) {
        stdout.json(lockToJson(result));
      } else {
        stdout.write(lockToText(result, stdout.style));
        stderr.diagnostics([...result.root.diagnostics, ...result.diagnostics]);
      }
    }
    return roots.verdict.status;
  },
};
