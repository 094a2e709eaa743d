import { exportHcl2json, exportInspect, exportConfiguration, loadConfig, writeConfiguration } from "tftree";

const root = loadConfig("infra/prod");
if (!root.complete) console.warn("Some modules could not be read.");

console.log(exportConfiguration(root).provider_config.aws.full_name); // registry.terraform.io/hashicorp/aws
console.log(Object.keys(exportInspect(root).module_calls).join()); // app,network
console.log((await exportHcl2json(root)).modules.length); // 4
writeConfiguration(root, (text) => process.stdout.write(text));
