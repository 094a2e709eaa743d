import { formatInstanceKey, type ResourceMode } from "../addresses/resource.js";
import type { InstanceKey } from "../addresses/target.js";
import type { Resource } from "../config/blocks/resource.js";
import { BlockValues } from "../config/scope/plan/block-values.js";
import { ANY_TURN, type Turn } from "../config/scope/plan/expansion.js";
import { Names } from "../config/scope/plan/names.js";
import type { Range } from "../diagnostics/source.js";
import { BlockInstance } from "./block-instance.js";
import type { ModuleInstance } from "./module-instance.js";
import { type ProviderInstance, providerOf } from "./provider-instance.js";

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

  /** @internal */
  constructor(module: ModuleInstance, resource: Resource, turn: Turn) {
    const scope = module.planScope;
    const isEphemeral = resource.mode === "ephemeral";
    const values = new BlockValues(new Names(scope, turn), resource.body, scope.schemaOf(resource), isEphemeral);
    super(values, module, module.isExpanded && turn !== ANY_TURN);
    this.address = module.qualify(resource.address) + formatInstanceKey(turn.instanceKey);
    this.mode = resource.mode;
    this.type = resource.type;
    this.name = resource.name;
    this.key = turn.instanceKey;
    this.#resource = resource;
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

  /** For `JSON.stringify`: its address and values, with sensitive ones masked. */
  toJSON(): object {
    const { address, mode, type, name, key } = this;
    return { address, mode, type, name, key, provider: this.provider.address, values: this.values() };
  }
}
