import { evaluate, fromPlain, parseExpression, reportTo, Source, standardFunctions } from "tftree";

const names = new Map([["team", fromPlain({ name: "web", zones: ["a", "b"] })]]);
const scope = { variable: (name) => names.get(name), functions: standardFunctions({ engine: "terraform" }) };
const diagnostics = [];
const valueOf = (text) => evaluate(parseExpression(new Source("question", text)), scope, reportTo(diagnostics));

console.log(JSON.stringify(valueOf('[for z in team.zones : "${upper(team.name)}-${z}"]'))); // ["WEB-a","WEB-b"]
valueOf("team.nmae");
console.log(diagnostics[0].detail); // This object has no key "nmae". Did you mean "name"?
