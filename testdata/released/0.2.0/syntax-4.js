import { nodeAt, parseBody, Source, textOf } from "tftree";

const source = new Source("main.tf", 'resource "aws_vpc" "main" {\n  x = 1\n  y = var.\n  z = 2\n}\n');
const body = parseBody(source, () => {});
console.log(body.blocks[0].body.attributes.map(({ name }) => name).join()); // x,y,z

const { node, attribute } = nodeAt(body, source.offsetAt({ line: 2, character: 10 }));
console.log(attribute.name, node.kind, textOf(node)); // y error var.
