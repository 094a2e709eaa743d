import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Module } from "../../config/module.js";
import { ScopeTree } from "../../config/scope/tree.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import type { FileAccess } from "../../hcl/functions/files.js";
import type { Expression } from "../../hcl/syntax.js";
import type { Guess } from "./guess.js";
import type { Text } from "./texts.js";

/** Where a call may lead. */
export interface Callees {
  readonly modules: Set<Module>;
  /** True if it may also lead to a module that is not read, such as a remote one. */
  isOpen: boolean;
}

/** What guessing needs to know of a root, besides its modules. */
interface GuessInputs {
  readonly files: FileAccess;
  readonly workspace: Guess;
  /** What stands for a required variable that nothing sets. */
  readonly missing: Guess;
  calleesOf(call: ModuleCall): Callees;
  /** The text of each file that a path may name. */
  contentsOf(path: Text): Guess;
  parseTemplate(text: string): Expression | undefined;
}

/** What all guessing in one root's tree shares. */
export class GuessTree extends ScopeTree {
  steps = 0;
  /** How many expressions are being guessed, each for the one before. */
  nesting = 0;

  constructor(
    rootModule: Module,
    readonly known: GuessInputs,
  ) {
    super(rootModule, { files: known.files }, ignoreProblems);
  }
}
