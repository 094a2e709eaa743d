import type { Action } from "../../config/blocks/action.js";
import type { Resource } from "../../config/blocks/resource.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { BUILT_IN_SCHEMA } from "../../config/schemas/built-in.js";
import type { BlockSchema, ProviderSchema, ProviderSchemas } from "../../config/schemas/schema-types.js";
import { shapeOf } from "../../config/schemas/shape.js";
import { type Diagnostic, type Report, reportTo, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { withItems } from "../../hcl/schema.js";
import type { Block, Body } from "../../hcl/syntax.js";
import { needsOf } from "../../requirements/needs.js";
import { memoize } from "../../util/memoize.js";
import { didYouMean, quote } from "../../util/wording.js";
import { builtInRule, type Rule } from "../rule.js";
import { checkBody } from "./body.js";
import { checkDeprecation } from "./values.js";

const KINDS = {
  managed: { section: "resource_schemas", noun: "resource type", keyword: "resource" },
  data: { section: "data_source_schemas", noun: "data source", keyword: "data" },
  ephemeral: { section: "ephemeral_resource_schemas", noun: "ephemeral resource type", keyword: "ephemeral" },
  action: { section: "action_schemas", noun: "action type", keyword: "action" },
} as const;

/** A declaration's body as it was before override files, which keep its block's place. */
function originalBody(module: Module, { header }: Block): Body | undefined {
  if (!module.files.some(({ isOverride }) => isOverride)) return undefined;
  const file = module.files.find(({ body }) => body.source === header.source);
  return file && [...file.resources, ...file.providers].find(({ block }) => block.header.start === header.start)?.body;
}

/** Terraform 1.16 gave `terraform_data` a `store` block, which tftree's copy of the built-in schema does not describe. */
function withoutStore(body: Body): Body {
  return withItems(
    body,
    body.attributes,
    body.blocks.filter(({ type }) => type !== "store"),
  );
}

function checkTyped(item: Resource | Action, schema: ProviderSchema, module: Module, report: Report): void {
  const { type, block, provider } = item;
  const { section, noun } = KINDS["mode" in item ? item.mode : "action"];
  const types = schema[section] ?? {};
  const range = block.labelRanges[0] ?? item.range;
  if (!Object.hasOwn(types, type)) {
    const other = Object.values(KINDS).find((kind) => Object.hasOwn(schema[kind.section] ?? {}, type));
    const advice = other
      ? ` It has one for ${quote(other.keyword)} blocks.`
      : didYouMean(type, Object.keys(types)) || " Check the name, and the provider's version.";
    report(
      "unknown-resource-type",
      range,
      `${provider.display(module.engine)} has no ${noun} ${quote(type)}.${advice}`,
    );
    return;
  }
  const expected = types[type]?.block ?? {};
  checkDeprecation(type, range, expected, report);
  const body = item.body ?? withItems(block.body, [], []);
  checkBody(
    provider.isBuiltIn && type === "terraform_data" ? withoutStore(body) : body,
    expected,
    report,
    originalBody(module, block),
  );
  if ("mode" in item) checkIgnoredNames(item, expected, report);
}

function checkIgnoredNames({ type, provider, lifecycle }: Resource, schema: BlockSchema, report: Report): void {
  if (!lifecycle || lifecycle.ignoreChanges === "all") return;
  const { attributes, blocks } = shapeOf(schema);
  const names = [...attributes.keys(), ...blocks.keys(), ...(provider.isBuiltIn ? ["store"] : [])];
  for (const ignored of lifecycle.ignoreChanges.filter(({ root }) => !names.includes(root))) {
    const detail = `${type} has no ${quote(ignored.root)} whose changes could be ignored.`;
    report("unknown-provider-argument", ignored, detail + didYouMean(ignored.root, names));
  }
}

function checkProviderUse(module: Module, fqn: string, schema: ProviderSchema, report: Report): void {
  const users = [...module.resources.values(), ...module.actions.values()].filter(
    ({ provider }) => `${provider}` === fqn,
  );
  for (const item of users) checkTyped(item, schema, module, report);
  for (const { provider, alias, body, block } of module.providerConfigurations.values()) {
    // The built-in provider is checked unasked, so an alias that nothing may use must not count.
    if (provider.isBuiltIn && alias !== undefined) continue;
    // An empty block only stands in for a configuration that comes from elsewhere.
    if (`${provider}` === fqn && body.attributes.length + body.blocks.length > 0)
      checkBody(body, schema.provider?.block ?? {}, report, originalBody(module, block));
  }
  // The engine reads provider_meta only on behalf of a resource.
  for (const { name, block, range } of users.length > 0 ? module.providerMetas : []) {
    if (`${module.providerFor(name)}` !== fqn) continue;
    if (schema.provider_meta === null)
      report("unknown-provider-block", range, `This version of ${fqn} takes no "provider_meta" block.`);
    else if (schema.provider_meta) checkBody(block.body, schema.provider_meta.block ?? {}, report);
  }
}

/** Many roots share modules and schemas. */
const findingsOf = /* @__PURE__ */ memoize((module: Module) =>
  memoize((schema: ProviderSchema) =>
    memoize((fqn: string): Diagnostic[] => {
      const findings: Diagnostic[] = [];
      checkProviderUse(module, fqn, schema, reportTo(findings));
      return findings;
    }),
  ),
);

const BUILT_IN_CODES = [
  "unknown-resource-type",
  "unknown-provider-argument",
  "unknown-provider-block",
  "missing-provider-argument",
  "read-only-argument",
] as const;

/** The schema of `terraform_data` and `terraform_remote_state` is always at hand. */
export const BUILT_IN_PROVIDER_RULES: readonly Rule[] = BUILT_IN_CODES.map((code) =>
  builtInRule(code, {
    module(module, report) {
      const need = needsOf(module).find(({ provider }) => provider.isBuiltIn);
      for (const found of need ? findingsOf(module)(BUILT_IN_SCHEMA)(`${need.provider}`) : [])
        if (found.code === code && found.range) report(found.range, found.detail);
    },
  }),
);

/** Checks a tree's types, arguments and blocks against its providers' schemas. A provider with none is skipped. */
export function checkSchemas(config: Config, schemas: ProviderSchemas): Diagnostic[] {
  const modules = new Set(config.withTests().map(({ module }) => module));
  return tidyDiagnostics(
    [...modules].flatMap((module) =>
      [...new Set(needsOf(module).map(({ provider }) => `${provider}`))].flatMap((fqn) => {
        const schema = schemas.get(fqn);
        return schema ? findingsOf(module)(schema)(fqn) : [];
      }),
    ),
  );
}
