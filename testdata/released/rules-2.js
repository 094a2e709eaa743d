import { check, formatCheck, walkModule } from "tftree";

const noRemoteState = {
  code: "no-remote-state",
  severity: "warning",
  summary: "Module reads another root's state",
  module(module, report) {
    walkModule(module, {
      reference(reference) {
        const isRemote = reference.root === "data" && reference.steps[0]?.name === "terraform_remote_state";
        if (isRemote) report(reference, "Take this value as a variable.");
      },
    });
  },
};
process.stdout.write(formatCheck(check("infra/prod", { rules: [noRemoteState] })));
