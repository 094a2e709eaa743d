import type { RemoteModule } from "../remote/modules/remote-module.js";
import { progressToText } from "../reports/installed.js";
import { whileWaiting } from "./waiting.js";

/** Shows, on a terminal, the module that has been on its way for longest. */
export function withModuleProgress<T>(
  start: (onProgress: (module: RemoteModule, root: string) => void) => Promise<T>,
): Promise<T> {
  const fetching = new Map<string, RemoteModule>();
  const work = start((module, root) => {
    if (module.status === "fetching") fetching.set(`${root} ${module.address}`, module);
    else fetching.delete(`${root} ${module.address}`);
  });
  return whileWaiting(() => {
    const [module] = fetching.values();
    return module ? progressToText(module) : "Resolving modules";
  }, work);
}
