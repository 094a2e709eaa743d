import { type Command, UsageError } from "../command.js";

export const command: Command = {
  usage: "[DIR...]",
  description: "",
  options: {},
  examples: [],
  run() {
    throw new UsageError("This command is not built yet.");
  },
};
