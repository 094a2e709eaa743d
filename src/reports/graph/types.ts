import type { Config, ModuleStatus } from "../../config/config.js";
import type { Role } from "../../load/root.js";
import type { RootOrder } from "../../workspace/order/root-order.js";

/** A tree, and the folder that names it. For a Terragrunt unit, that is not the folder of its module. */
export interface GraphRoot {
  readonly config: Config;
  readonly directory: string;
  /** Among several trees, that of a library module is not drawn as a root. */
  readonly role?: Role;
}

/** How much of some trees to draw. */
export interface GraphOptions {
  /** How many calls to follow from a root. What deeper modules need is shown on the last one that is drawn. */
  readonly depth?: number | undefined;
  /** Only these providers, and the modules that need them or lead to one that does. Named as for `why`. */
  readonly providers?: readonly string[] | undefined;
  /** Past this many folders, neighbours are joined into one node. 100 by default. */
  readonly maxNodes?: number | undefined;
  /** With `workspace.order()`, an edge leads from each root to those that it comes after. */
  readonly order?: Pick<RootOrder, "after"> | undefined;
}

/** A folder, or several that were joined. */
export interface ModuleNode {
  readonly id: string;
  /** The folder, or the one that holds them all. A remote module's starts with its masked source. */
  readonly path: string;
  readonly folders: number;
  /** How many more folders it stands for, since they lie past `depth`. */
  readonly hidden: number;
  readonly root: boolean;
  readonly status: ModuleStatus;
}

/** A provider, and what the roots make of it. */
export interface ProviderNode {
  readonly id: string;
  /** The FQN. */
  readonly provider: string;
  /** As people write it: `hashicorp/aws` */
  readonly name: string;
  /** The merged constraints of each root, each text once. */
  readonly constraints: readonly string[];
  /** The roots in which no version fits. */
  readonly conflicts: readonly string[];
}

/** All the calls from one node to another. */
export interface CallEdge {
  readonly from: string;
  readonly to: string;
  readonly names: readonly string[];
}

/** What a node asks of a provider. */
export interface NeedEdge {
  readonly from: string;
  readonly to: string;
  /** In a conflict, only those that take part. A node that stands for several folders may have several. */
  readonly constraints: readonly string[];
  readonly conflict: boolean;
}

/** A root, and one that must be applied before it. */
export interface OrderEdge {
  readonly from: string;
  readonly to: string;
}

/** What to draw: trees, or loaded roots. */
export type GraphInput = Config | GraphRoot | readonly (Config | GraphRoot)[];

/** Modules, calls and providers. */
export interface Graph {
  readonly modules: readonly ModuleNode[];
  readonly providers: readonly ProviderNode[];
  readonly calls: readonly CallEdge[];
  readonly needs: readonly NeedEdge[];
  readonly after: readonly OrderEdge[];
}
