const GO_NAMES: Readonly<Record<string, string>> = {
  win32: "windows",
  sunos: "solaris",
  x64: "amd64",
  ia32: "386",
};

/** This machine's platform, as the engines name it: `linux_amd64` */
export function currentPlatform(): string {
  return [process.platform, process.arch].map((name) => GO_NAMES[name] ?? name).join("_");
}
