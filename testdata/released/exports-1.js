import { drawGraph, exportHcl2json, exportInspect, exportConfiguration, loadConfig, writeConfiguration } from "tftree";

const { config, complete } = loadConfig("infra/prod");
if (!complete) console.warn("Some modules could not be read.");

console.log(exportConfiguration(config).provider_config);
writeConfiguration(config, (text) => process.stdout.write(text));
console.log(exportInspect(config.module).variables);
console.log((await exportHcl2json(config)).modules);
console.log(drawGraph(config, "mermaid", { depth: 2, providers: ["aws"] }).text);
