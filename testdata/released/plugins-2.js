import { loadConfig } from "tftree";
import { readSchemas } from "tftree/plugins";
import { ScriptedProvider } from "tftree/testing";

const hanging = () => new ScriptedProvider({ schema: () => new Promise(() => {}) });
const { diagnostics } = await readSchemas(loadConfig("infra/prod"), { standIn: hanging, timeoutSeconds: 0.1 });
console.log(diagnostics[0].code); // provider-failed
