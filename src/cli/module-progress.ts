import type { RemoteModule } from "../remote/modules/downloads.js";
import { progressToText } from "../reports/installed.js";
import { whileWaiting } from "./waiting.js";

/** The modules that are on their way, oldest first. */
const fetching = new Map<string, RemoteModule>();

export function noteModuleProgress(module: RemoteModule, root: string): void {
  if (module.status === "fetching") fetching.set(`${root} ${module.address}`, module);
  else fetching.delete(`${root} ${module.address}`);
}

/** Shows, on a terminal, the module that has been on its way for longest. */
export function withModuleProgress<T>(start: (onProgress: typeof noteModuleProgress) => Promise<T>): Promise<T> {
  return whileWaiting(() => {
    const [module] = fetching.values();
    return module ? progressToText(module) : "Resolving modules";
  }, start(noteModuleProgress));
}
