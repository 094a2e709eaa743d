import { join, posix } from "node:path";
import { Provider, parseProviderSource } from "../../../addresses/provider.js";
import { ENGINES, type EngineName } from "../../../engines/engines.js";
import type { Files } from "../../../load/files/files.js";
import { isPlatform } from "../../../load/project/read.js";
import { Problem } from "../../../util/wording.js";
import { parseVersion } from "../../../versions/version.js";
import { currentPlatform } from "../../machine.js";

/** A provider's package on this machine. */
export interface LocalPackage {
  /** A legacy file names no namespace, and gets `-`. */
  readonly provider: Provider;
  readonly version: string;
  /** `linux_amd64` */
  readonly platform: string;
  /** A folder, a zip, or a flat file from before Terraform 0.13, which today's engines ignore. */
  readonly layout: "unpacked" | "packed" | "legacy";
  readonly path: string;
}

const EXECUTABLE_PREFIX = "terraform-provider-";

/** Where an unpacked package belongs below a folder of packages. */
export function packagePath(folder: string, provider: Provider, version: string, platform: string): string {
  return join(folder, provider.toString(), version, platform);
}

/** The canonical text of a provider's version, unless it is malformed. */
export function canonicalVersion(text: string): string | undefined {
  const version = parseVersion(text, "provider");
  return version instanceof Problem ? undefined : version.toString();
}

function namesIn(files: Files, folder: string, kind: "directory" | "file", followLinks = true): string[] {
  return files
    .listOrEmpty(folder)
    .filter(
      (entry) => (entry.kind === "link" && followLinks ? files.kind(join(folder, entry.name)) : entry.kind) === kind,
    )
    .map(({ name }) => name);
}

/** The program in an unpacked package. */
export function executableIn(files: Files, folder: string, { type }: Provider): string | undefined {
  const prefix = EXECUTABLE_PREFIX + type;
  const name = namesIn(files, folder, "file").find(
    (candidate) => candidate.startsWith(prefix) && /^([_.]|$)/.test(candidate.slice(prefix.length)),
  );
  return name && join(folder, name);
}

/** The folders `HOST/NAMESPACE/TYPE`, in any case of letters. The engines follow no link on the way. */
function providerFolders(files: Files, folder: string, only?: Provider): string[] {
  return [only?.host, only?.namespace, only?.type].reduce<string[]>(
    (paths, part) =>
      paths.flatMap((path) =>
        namesIn(files, join(folder, path), "directory", false)
          .filter((name) => part === undefined || name.toLowerCase() === part)
          .map((name) => posix.join(path, name)),
      ),
    [""],
  );
}

/** One provider's packages below a folder of packages, the unpacked ones first. */
export function packagesOf(files: Files, folder: string, provider: Provider): LocalPackage[] {
  return providerFolders(files, folder, provider).flatMap((path) => packagesAt(files, join(folder, path), provider));
}

function packagesAt(files: Files, own: string, provider: Provider): LocalPackage[] {
  const found: LocalPackage[] = [];
  const add = (layout: LocalPackage["layout"], versionText: string, platform: string, path: string): void => {
    const version = canonicalVersion(versionText);
    if (version && isPlatform(platform)) found.push({ provider, version, platform, layout, path });
  };
  for (const version of namesIn(files, own, "directory", false)) {
    for (const platform of namesIn(files, join(own, version), "directory"))
      add("unpacked", version, platform, join(own, version, platform));
  }
  for (const name of namesIn(files, own, "file")) {
    const [, stem, version = "", platform = ""] = /^([^_]+)_([^_]+)_(.+)\.zip$/.exec(name.toLowerCase()) ?? [];
    if (stem === EXECUTABLE_PREFIX + provider.type) add("packed", version, platform, join(own, name));
  }
  return found;
}

/** `[OS_ARCH/]terraform-provider-NAME_vX.Y.Z_xN` */
export function legacyPackages(files: Files, folder: string, engine: EngineName): LocalPackage[] {
  return ["", ...namesIn(files, folder, "directory").filter(isPlatform)].flatMap((platform) =>
    namesIn(files, join(folder, platform), "file").flatMap((name): LocalPackage[] => {
      const [, type, versionText = "0.0.0"] =
        /^terraform-provider-([^.]+?)(?:_v(.+?)(?:_x.*)?)?(?:\.exe)?$/.exec(name.toLowerCase()) ?? [];
      const version = canonicalVersion(versionText);
      if (!type || !version) return [];
      const provider = new Provider(ENGINES[engine].defaultHost, "-", type);
      const path = join(folder, platform, name);
      return [{ provider, version, platform: platform || currentPlatform(), layout: "legacy", path }];
    }),
  );
}

/** Every package below a folder of packages. */
export function allPackages(files: Files, folder: string, engine: EngineName): LocalPackage[] {
  return providerFolders(files, folder)
    .flatMap((path) => {
      const provider = parseProviderSource(path, engine);
      return provider instanceof Problem ? [] : packagesAt(files, join(folder, path), provider);
    })
    .concat(legacyPackages(files, folder, engine));
}
