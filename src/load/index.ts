// From paths to trees. A `Loader` reads through `Files` (files/), which caches each result until a file behind it changes.
// open-root.ts makes a `Root` of a folder: its repository/, project/ file, engine/ and deployments/. terragrunt/ turns
// that into a unit's Root where there is one. read-root.ts then builds its tree, with modules/ finding each call's folder.
// lock/ and state/ read what the engine has recorded.

export type { FileStatus } from "../util/write-whole.js";
export type { Deployment, DeploymentInput } from "./deployments/index.js";
export type { VariableOption } from "./deployments/variable-inputs.js";
export type { DirectoryEntry, EntryKind, FileSystem } from "./files/file-system.js";
export { MemoryFileSystem } from "./files/memory-file-system.js";
export type { RootOptions, RootOrPath, RootsOrPaths } from "./loader.js";
export { Loader, type LoadOptions, loadConfig, loadModule } from "./loader.js";
export type { ModuleRelease } from "./lock/root-versions.js";
export type { RemoteModules } from "./modules/remote-modules.js";
export type { Globs } from "./project/globs.js";
export type { Project } from "./project/project.js";
export { loadDeployment } from "./read-root.js";
export type { Dependency, Evidence, LoadedRoot, Role, Root, RootSign, VariableFile } from "./root.js";
export type { WorkingFolder } from "./working-folder.js";
