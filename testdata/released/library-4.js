import { evaluate, parseBody, readBody, referencesIn, reportTo, Source, textOf, toPlain } from "tftree";

const diagnostics = [];
const report = reportTo(diagnostics);
const body = parseBody(new Source("a.hcl", 'job "web" {\n  replicas = 2 * 3\n  image = "${var.name}:1"\n}\n'), report);

const [job] = readBody(body, { blocks: { job: ["name"] } }, report).blocks;
const content = readBody(job.body, { attributes: ["replicas", "image"] }, report);
console.log(toPlain(evaluate(content.get("replicas").expression, undefined, report))); // 6
console.log(referencesIn(content.get("image").expression).map(textOf).join()); // var.name
