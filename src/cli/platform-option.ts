import { isPlatform } from "../load/project/parse.js";
import { quote } from "../util/wording.js";
import { type Invocation, type Options, UsageError } from "./command.js";

/** For the commands that write lock files. */
export const PLATFORM_OPTION: Options = {
  platform: {
    value: "OS_ARCH",
    description: "Lock for this platform; may be repeated (default: those of .tftree.hcl, or this machine's)",
  },
};

export function platformsOf(invocation: Invocation): string[] {
  const platforms = invocation.values("platform");
  const malformed = platforms.find((platform) => !isPlatform(platform));
  if (malformed !== undefined) throw new UsageError(`--platform is like linux_amd64, not ${quote(malformed)}.`);
  return platforms;
}
