export type { FileSystem } from "./file-system.js";
export { type LoadedRoot, Loader, type LoadOptions, loadConfig, loadModule } from "./loader.js";
export { MemoryFileSystem } from "./memory-file-system.js";
