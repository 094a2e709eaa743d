import { applyEdits, parseBody, Source, setAttribute } from "tftree";

const source = new Source("main.tf", 'module "net" {\n  source = "acme/net/aws"\n}\n');
const [block] = parseBody(source, () => {}).blocks;
const text = applyEdits(source, [setAttribute(block, "version", '"1.2.0"')]);
console.log(text.split("\n")[1].trim()); // source  = "acme/net/aws"
