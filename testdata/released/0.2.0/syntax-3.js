import { findBinding, parseExpression, Source, textOf, walkExpression } from "tftree";

const expression = parseExpression(new Source("example", "[for zone in var.zones : upper(zone)]"), console.error);
walkExpression(expression, (node, bindings) => {
  const binding = node.kind === "variable" && findBinding(node.name, bindings);
  if (binding) console.log(node.name, "comes from", textOf(binding.collection)); // zone comes from var.zones
});
