export type { EngineName } from "./engine.js";
