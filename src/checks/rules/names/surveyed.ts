import type { Config } from "../../../config/config.js";
import type { Module } from "../../../config/module.js";
import { memoize } from "../../../util/memoize.js";
import type { RootContext } from "../../root-context.js";
import { type Survey, surveyOf } from "./survey.js";

/** One of a root's own modules, at the first place where the root uses it. */
export interface Surveyed extends Survey {
  readonly node: Config;
}

/** The modules of a root that are the user's to edit. A Stack's own files have names of another kind. */
export const surveyedIn = memoize((root: RootContext): readonly Surveyed[] => {
  const found = new Map<Module, Surveyed>();
  for (const node of root.nodes) {
    const isStack = root.kind === "stack" && node === root.config;
    if (node.status !== "loaded" || isStack || found.has(node.module) || root.isDownloaded(node)) continue;
    found.set(node.module, { node, ...surveyOf(node.module, root.peeks) });
  }
  return [...found.values()];
});
