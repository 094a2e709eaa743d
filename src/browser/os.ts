// Stands for node:os, which fast-glob asks as it loads.
export const cpus = (): never[] => [];
export const platform = (): string => "browser";
