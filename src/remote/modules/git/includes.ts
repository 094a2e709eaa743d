import { devNull, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import picomatch from "picomatch";
import { homeDirectory } from "../../../load/engine/cli-config.js";
import { runGit } from "../../../load/repository/git.js";
import { byKey, memoize } from "../../../util/memoize.js";
import { withSlashes } from "../../../util/paths.js";
import type { Environment } from "../../../util/program.js";
import { diskFiles } from "../../machine.js";

const MAX_SILENT_SECONDS = 30;
/** With `-z` and `--show-origin`: the file, the key and the value. */
const CONDITION = /file:([^\0]*)\0includeif\.gitdir(\/i)?:([^\n]*)\.path\n([^\0]*)\0/g;

interface ConditionalInclude {
  readonly path: string;
  appliesTo(gitDirectory: string): boolean;
}

/** The arguments that make Git read these files of settings. */
export function includeArguments(paths: readonly string[]): string[] {
  return paths.flatMap((path) => ["-c", `include.path=${path}`]);
}

/**
 * The engines clone inside the root, where Git's `includeIf "gitdir:…"` settings apply. tftree clones elsewhere, and so
 * has to name those files itself.
 */
export class GitIncludes {
  private readonly listings = memoize(byKey<Promise<ConditionalInclude[]>>);

  constructor(private readonly env: Environment) {}

  /** The files that Git would include for a clone in this root's `.terraform` folder. */
  async forRoot(root: string): Promise<string[]> {
    const gitDirectory = withSlashes(join(root, ".terraform/modules/module/.git"));
    const paths: string[] = [];
    // An included file may have conditions of its own.
    for (;;) {
      const includes = await this.listings(paths.join("\0"), () => this.list(paths));
      const next = includes.find(({ path, appliesTo }) => !paths.includes(path) && appliesTo(gitDirectory));
      if (!next) return paths;
      paths.push(next.path);
    }
  }

  private async list(included: readonly string[]): Promise<ConditionalInclude[]> {
    const query = ["config", "-z", "--show-origin", "--type=path", "--get-regexp", "^includeif\\.gitdir"];
    // No repository: a clone does not read the settings of the one around it.
    const args = [`--git-dir=${devNull}`, ...includeArguments(included), ...query];
    const { stdout } = await runGit(tmpdir(), args, { env: this.env, silentSeconds: MAX_SILENT_SECONDS });
    return Array.from(stdout.matchAll(CONDITION), ([, origin = "", ignoresCase, pattern = "", path = ""]) => {
      const options = { dot: true, nobrace: true, noextglob: true, nocase: Boolean(ignoresCase) };
      return { path: resolve(dirname(origin), path), appliesTo: picomatch(this.globOf(pattern, origin), options) };
    });
  }

  /** By the rules of git-config(1). */
  private globOf(pattern: string, origin: string): string {
    const glob = pattern.replace(/[()!+@]/g, "\\$&").replace(/\/$/, "/**");
    if (pattern.startsWith("~/")) return literalFolder(homeDirectory(this.env) ?? "~") + glob.slice(1);
    if (pattern.startsWith("./")) return literalFolder(dirname(origin)) + glob.slice(1);
    return /^([a-z]:)?\//i.test(pattern) ? glob : `**/${glob}`;
  }
}

function literalFolder(folder: string): string {
  const real = diskFiles().realPath(resolve(folder));
  return withSlashes(typeof real === "string" ? real : folder).replace(/[*?[\]()!+@]/g, "\\$&");
}
