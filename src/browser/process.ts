// Stands for Node's `process`. A page has no environment, and its relative paths start at the top.
export const process = { env: {}, platform: "browser", versions: { node: "20.0.0" }, cwd: (): string => "/" };
