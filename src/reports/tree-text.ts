import type { Config, TestConfig } from "../config/config.js";
import { printable, type Style } from "./terminal.js";

/** What a drawing of the tree says about each of its parts. Its texts must be printable. */
export interface TreeLabels {
  /** Lines to hang under the module or test file with this address. */
  leaves(address: string): readonly string[];
  /** Text to put after a module's name. */
  note(config: Config): string;
}

interface Branch {
  readonly label: string;
  readonly below?: () => readonly Branch[];
}

/** Draws a tree as the engine's `providers` does, in name order. A module that is not loaded is marked. */
export function drawTree(root: Config, labels: TreeLabels, style: Style): string {
  const leaves = (address: string): Branch[] => labels.leaves(address).map((label) => ({ label }));
  const moduleBranch = (prefix: string, [name, config]: [string, Config]): Branch => {
    const mark = config.status === "loaded" ? "" : style.yellow(` (${config.status.replace("-", " ")})`);
    return { label: `${prefix}.${printable(name)}${labels.note(config)}${mark}`, below: () => inside(config) };
  };
  const testBranch = ({ address, runs }: TestConfig): Branch => ({
    label: printable(address),
    below: () => [...leaves(address), ...Array.from(runs, (run) => moduleBranch("run", run))],
  });
  const inside = ({ address, tests, children }: Config): Branch[] => [
    ...leaves(address),
    ...tests.map(testBranch),
    ...Array.from(children, (child) => moduleBranch("module", child)),
  ];

  let drawing = `.${labels.note(root)}\n`;
  const draw = (branches: readonly Branch[], indent: string): void => {
    for (const [index, { label, below }] of branches.entries()) {
      const last = index === branches.length - 1;
      drawing += `${indent}${last ? "└── " : "├── "}${label}\n`;
      if (below) draw(below(), indent + (last ? "    " : "│   "));
    }
  };
  draw(inside(root), "");
  return drawing;
}
