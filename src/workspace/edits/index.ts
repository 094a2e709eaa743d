export type { FileChange } from "./file-change.js";
export type { EditRefusal } from "./refusal.js";
export type { EditScope } from "./transaction.js";
