export * from "./config.js";
export * from "./provider.js";
export * from "./registry/index.js";
