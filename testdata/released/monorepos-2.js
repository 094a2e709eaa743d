import { Workspace } from "tftree";

const workspace = new Workspace(".");
const before = new Set(workspace.loadRoots());

workspace.setText("modules/net/main.tf", 'variable "cidr" {}'); // an unsaved buffer
const toLint = workspace.loadRoots().filter((root) => !before.has(root));
console.log(toLint.map(({ directory }) => directory));

workspace.setText("modules/net/main.tf", undefined); // back to the file
workspace.invalidate("modules/net"); // a file, link or folder was changed, added or removed
