import { formatAbsoluteProvider, formatLocalProvider, type Provider } from "../addresses/provider.js";
import { formatInstanceKey, type InstanceKey, type ResourceMode } from "../addresses/target.js";
import type { Resource } from "../config/blocks/resource.js";
import type { Config } from "../config/config.js";
import type { ProviderConfiguration } from "../config/module.js";
import { BlockValues } from "../config/scope/plan/block-values.js";
import { ANY_TURN, positionOf, type Turn } from "../config/scope/plan/expansion.js";
import { InstanceScope } from "../config/scope/plan/names.js";
import type { Range } from "../diagnostics/source.js";
import { argumentNamed, withItems } from "../hcl/schema.js";
import { convert } from "../hcl/values/convert.js";
import { BOOL, STRING } from "../hcl/values/type.js";
import type { Value } from "../hcl/values/value.js";
import { type ResolvedProvider, resolveProvider } from "../requirements/inheritance.js";
import { BlockInstance } from "./block-instance.js";
import type { ModuleInstance } from "./module-instance.js";

/** An instance as `JSON.stringify` writes it. */
export interface ResourceInstanceJson extends Pick<ResourceInstance, "address" | "mode" | "type" | "name" | "key"> {
  readonly provider: string;
  readonly values: Value;
}

/** One instance of a `resource`, `data` or `ephemeral` block. */
export class ResourceInstance extends BlockInstance {
  /** As a plan writes it: `module.net["a"].aws_vpc.main[0]` */
  readonly address: string;
  readonly mode: ResourceMode;
  readonly type: string;
  readonly name: string;
  /** Its `count.index` or `each.key`. */
  readonly key: InstanceKey | undefined;
  readonly #resource: Resource;
  readonly #turn: Turn;

  /** @internal */
  constructor(module: ModuleInstance, resource: Resource, turn: Turn) {
    const scope = module.planScope;
    const isEphemeral = resource.mode === "ephemeral";
    const values = new BlockValues(
      new InstanceScope(scope, turn),
      resource.body,
      scope.schemaOf(resource),
      isEphemeral,
    );
    super(values, module, module.isExpanded && turn !== ANY_TURN);
    this.address = module.qualify(resource.address) + formatInstanceKey(turn.instanceKey);
    this.mode = resource.mode;
    this.type = resource.type;
    this.name = resource.name;
    this.key = turn.instanceKey;
    this.#resource = resource;
    this.#turn = turn;
  }

  /** The block that it is an instance of. */
  get resource(): Resource {
    return this.#resource;
  }

  /** The type and labels of the block. */
  override get range(): Range {
    return this.#resource.range;
  }

  /** The provider configuration that manages it. */
  get provider(): ProviderInstance {
    return providerOf(this);
  }

  /** @internal What a reference to it gives. */
  get asReferenced(): Value {
    return this.module.planScope.instance(this.#resource, this.#turn, this.range);
  }

  /** For `JSON.stringify`: its address and values, with sensitive ones masked. */
  toJSON(): ResourceInstanceJson {
    const { address, mode, type, name, key } = this;
    return { address, mode, type, name, key, provider: this.provider.address, values: this.values() };
  }
}

/** Whether a block's `prevent_destroy`, which OpenTofu lets be computed, is known to be set in an instance of its module. */
export function preventsDestroy({ lifecycle }: Resource, module: ModuleInstance | undefined): boolean {
  const argument = lifecycle && argumentNamed(lifecycle.block.body, "prevent_destroy");
  if (!argument || !module) return lifecycle?.preventDestroy ?? false;
  const flag = convert(module.planScope.evaluate(argument.expression), BOOL);
  return "value" in flag && flag.value.kind === "bool" && flag.value.value;
}

/** A provider configuration and its values. One that has no `provider` block sets nothing. */
export class ProviderInstance extends BlockInstance {
  /** As a state writes it: `provider["registry.terraform.io/hashicorp/aws"].west` */
  readonly address: string;
  readonly provider: Provider;
  readonly alias: string | undefined;
  readonly #block: ProviderConfiguration | undefined;

  /** @internal */
  constructor(
    resolved: ResolvedProvider,
    /** Its `each.key`, if the block has `for_each` and the key is known. */
    readonly key: string | undefined,
    values: BlockValues,
    module: ModuleInstance,
  ) {
    super(values, module, true);
    this.address = formatAbsoluteProvider(resolved) + formatInstanceKey(key);
    this.provider = resolved.provider;
    this.alias = resolved.alias;
    this.#block = resolved.block;
  }

  get block(): ProviderConfiguration | undefined {
    return this.#block;
  }

  /** The header of its block. If it has none, the body of the resource that was asked for it. */
  override get range(): Range {
    return this.#block?.range ?? super.range;
  }
}

/** The key in `aws.by_region[each.key]`, which stands in the resource or in one of the calls above it. */
function chosenKey(instance: ResourceInstance): Value | undefined {
  const { providerName, providerReference } = instance.resource;
  if (providerReference?.instanceKey) return instance.evaluate(providerReference.instanceKey);
  let address = formatLocalProvider({ name: providerName, alias: providerReference?.alias });
  for (let { module } = instance; module.parent; module = module.parent) {
    const passed = module.config.call?.providers.find(({ inChild }) => formatLocalProvider(inChild) === address);
    if (passed?.inParent.instanceKey) return module.parent.planScope.evaluate(passed.inParent.instanceKey, module.turn);
    if (passed) address = formatLocalProvider(passed.inParent);
  }
  return undefined;
}

function keyOf(instance: ResourceInstance): string | undefined {
  const chosen = chosenKey(instance);
  const text = chosen && !chosen.sensitive ? convert(chosen, STRING) : undefined;
  return text && "value" in text && text.value.kind === "string" ? text.value.value : undefined;
}

function providerOf(instance: ResourceInstance): ProviderInstance {
  const resolved = resolveProvider(instance.module.config, instance.resource);
  const { block } = resolved;
  let holder: ModuleInstance = instance.module;
  while (holder.config !== resolved.config && holder.parent) holder = holder.parent;
  const scope = holder.planScope;
  const key = block?.forEach ? keyOf(instance) : undefined;
  const turns = block?.forEach && scope.turnsOf(block);
  const turn = turns?.[positionOf(turns, key)];
  const body = block?.body ?? withItems(instance.resource.body, [], []);
  const schema = scope.tree.schemaOf(resolved.provider)?.provider?.block;
  return new ProviderInstance(
    resolved,
    key,
    new BlockValues(new InstanceScope(scope, turn ?? ANY_TURN), body, schema),
    holder,
  );
}

/** The engines leave out a provider block that no resource uses. `holder` is the module that has the block. */
export function isProviderUsed(block: ProviderConfiguration, holder: Config): boolean {
  for (const node of holder) {
    for (const resource of node.module.resources.values()) {
      if (resource.provider.equals(block.provider) && resolveProvider(node, resource).block === block) return true;
    }
  }
  return false;
}
