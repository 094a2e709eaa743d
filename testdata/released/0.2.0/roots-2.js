import { Workspace } from "tftree";

const workspace = new Workspace(".");
const before = new Set(workspace.loadRoots());

workspace.setText("infra/prod/modules/app/extra.tf", 'variable "cidr" {}'); // an unsaved buffer
const toLint = workspace.loadRoots().filter((root) => !before.has(root));
console.log(toLint.length); // 1

workspace.setText("infra/prod/modules/app/extra.tf", undefined); // back to the file
workspace.invalidate("infra/prod/modules"); // a file, link or folder was changed, added or removed
