import { loadConfig, MemoryFileSystem } from "tftree";

const fileSystem = new MemoryFileSystem({
  "/repo/.tftree.hcl": 'platforms = ["linux_amd64"]\nroots "app" { workspaces = ["dev", "prod"] }',
  "/repo/app/main.tf": "",
});
const { project, workspaces } = loadConfig("/repo/app", { fileSystem });
console.log(project.platforms.join(), workspaces.join()); // linux_amd64 dev,prod
