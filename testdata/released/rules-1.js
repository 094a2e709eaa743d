import { loadConfig, loadState, mergeRequirements, providerRequirements, stateRequirements } from "tftree";

const root = loadConfig("infra/prod");
const state = loadState(root); // or parseState(bytes, "plan.json", root.engine)
const needs = providerRequirements(root.config);
console.log([...(state ? mergeRequirements(needs, stateRequirements(state, root.config)) : needs).keys()]);
