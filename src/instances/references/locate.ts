import { subjectOf } from "../../config/blocks/subject.js";
import type { Config } from "../../config/config.js";
import { type ModulePart, partNamed } from "../../config/walk/parts.js";
import { type Range, Source, span } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { parseExpression } from "../../hcl/parse.js";
import { asReference, type Step, stepName } from "../../hcl/references.js";
import type { Body, Expression } from "../../hcl/syntax.js";
import { follow } from "../../hcl/trace/trace.js";

/** What an address names. */
export interface Located {
  readonly config: Config;
  readonly part: ModulePart;
  /** The declaration, or as much of a path into it as is written out. */
  readonly range: Range;
}

/** A plan adds this to an instance that waits to be destroyed. */
const DEPOSED = / \(deposed object \w+\)$/;

/** Follows an address down from the root. Instance keys are passed over, since all instances share their source. */
export function locate(root: Config, address: string): Located | undefined {
  const expression = parseExpression(new Source("address", address.replace(DEPOSED, "")));
  const whole = expression && asReference(expression);
  if (!whole) return undefined;
  let config = root;
  let steps: readonly Step[] = [{ kind: "attribute", name: whole.root }, ...whole.steps];
  while (stepName(steps[0]) === "module") {
    const child = config.children.get(stepName(steps[1]) ?? "");
    const rest = withoutKey(steps.slice(2));
    if (!child) return undefined;
    if (rest.length === 0) return within(config, `module.${stepName(steps[1])}`, []);
    config = child;
    steps = rest;
  }
  const [first, ...rest] = steps;
  const word = stepName(first) ?? "";
  if (word === "provider") return providerBlock(config, rest);
  const engine = ENGINES[config.module.engine];
  const named = subjectOf({ ...whole, root: word, steps: rest }, { engine })?.address;
  const length = (named?.split(".").length ?? 0) + (word === "resource" ? 1 : 0);
  const found = named === undefined ? undefined : within(config, named, steps.slice(length));
  // A reference writes an output as module.NAME.OUTPUT.
  return found ?? (config === root ? undefined : within(config, `output.${word}`, rest));
}

function withoutKey(steps: readonly Step[]): readonly Step[] {
  return steps[0]?.kind === "index" ? steps.slice(1) : steps;
}

/** `provider["registry.terraform.io/hashicorp/aws"].west`, or `provider.aws.west` with the local name */
function providerBlock(config: Config, [name, alias]: readonly Step[]): Located | undefined {
  for (const block of config.module.providerConfigurations.values()) {
    const written = name?.kind === "index" ? block.provider.toString() : block.name;
    if (written === stepName(name) && block.alias === stepName(alias)) {
      return within(config, `provider.${block.address}`, []);
    }
  }
  return undefined;
}

function within(config: Config, address: string, path: readonly Step[]): Located | undefined {
  const part = partNamed(config.module, address);
  return part && { config, part, range: span(inPart(part, path) ?? part.declaration.range) };
}

function inPart(part: ModulePart, path: readonly Step[]): Range | undefined {
  if (path.length === 0) return undefined;
  switch (part.kind) {
    case "resource":
      return inBody(part.declaration.body, withoutKey(path));
    case "local":
      return inExpression(part.declaration.attribute.expression, path);
    case "output":
      return part.declaration.value && inExpression(part.declaration.value.expression, path);
    default:
      return undefined;
  }
}

function inBody({ attributes, blocks }: Body, [first, ...rest]: readonly Step[]): Range | undefined {
  const name = stepName(first);
  const attribute = attributes.find((candidate) => candidate.name === name);
  if (attribute) return inExpression(attribute.expression, rest) ?? attribute;

  const candidates = blocks.filter(({ type, labels }) => (type === "dynamic" ? labels[0] : type) === name);
  // Which block an element comes from cannot be seen once a dynamic block adds any number of them.
  const dynamic = candidates.findIndex(({ type }) => type === "dynamic");
  const wanted = rest[0]?.kind === "index" && typeof rest[0].key === "number" ? rest[0].key : 0;
  const block = candidates[dynamic < 0 ? wanted : Math.min(wanted, dynamic)];
  const body = block?.type === "dynamic" ? block.body.blocks[0]?.body : block?.body;
  return (body && inBody(body, withoutKey(rest))) ?? block?.header;
}

/** Gives nothing unless at least the first step is written out. */
function inExpression(expression: Expression, steps: readonly Step[]): Range | undefined {
  const path = steps.map((step) => ({
    key: step.kind === "index" && typeof step.key === "number" ? step.key : stepName(step),
  }));
  const { ranges, end } = follow({ expression, path });
  return (expression.kind === "tuple" || expression.kind === "object") && end.expression !== expression
    ? ranges.at(-1)
    : undefined;
}
