// "tftree/testing": configurations in memory, a scripted provider, and a registry on a loopback port.

export * from "./config.js";
export * from "./provider.js";
export * from "./registry/index.js";
