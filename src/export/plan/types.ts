/** An expression in a plan's configuration. It has neither key if it calls a function and refers to nothing. */
export interface PlanExpression {
  readonly constant_value?: unknown;
  readonly references?: readonly string[];
}

/** The arguments and nested blocks of a body. */
export interface PlanExpressions {
  readonly [name: string]: PlanExpression | PlanExpressions | readonly PlanExpressions[];
}

/** The `count` or `for_each` of a block. */
export interface PlanRepetition {
  readonly count_expression?: PlanExpression;
  readonly for_each_expression?: PlanExpression;
}

/** What variables and outputs have in common. */
export interface PlanDescription {
  readonly description?: string;
  readonly sensitive?: true;
  /** Only OpenTofu gives these two. */
  readonly ephemeral?: true;
  readonly deprecated?: string;
}

/** An action. A resource has these keys too. */
export interface PlanAction extends PlanRepetition {
  /** Within the module. */
  readonly address: string;
  readonly type: string;
  readonly name: string;
  readonly provider_config_key: string;
}

/** A resource in a plan's configuration. */
export interface PlanResource extends PlanAction {
  readonly mode: "managed" | "data" | "ephemeral";
  readonly provisioners?: readonly { readonly type: string; readonly expressions?: PlanExpressions }[];
  readonly expressions?: PlanExpressions;
  /** 0 unless the provider's schema says otherwise. */
  readonly schema_version: number;
  readonly depends_on?: readonly string[];
}

/** A `module` block, with the module that it calls. */
export interface PlanModuleCall extends PlanRepetition {
  readonly source?: string;
  readonly version_constraint?: string;
  readonly expressions?: PlanExpressions;
  readonly depends_on?: readonly string[];
  /** Missing if the module could not be loaded. */
  readonly module?: PlanModule;
}

/** An output in a plan's configuration. */
export interface PlanOutput extends PlanDescription {
  readonly expression?: PlanExpression;
  readonly depends_on?: readonly string[];
}

/** A variable in a plan's configuration. */
export interface PlanVariable extends PlanDescription {
  readonly default?: unknown;
  /** Only OpenTofu gives these two. */
  readonly type?: unknown;
  readonly required?: true;
}

/** A module in a plan's configuration. */
export interface PlanModule {
  readonly outputs?: Readonly<Record<string, PlanOutput>>;
  readonly resources?: readonly PlanResource[];
  readonly module_calls?: Readonly<Record<string, PlanModuleCall>>;
  readonly variables?: Readonly<Record<string, PlanVariable>>;
  readonly actions?: readonly PlanAction[];
}

/** An entry of `provider_config`. */
export interface PlanProvider {
  readonly name: string;
  readonly full_name: string;
  readonly alias?: string;
  readonly version_constraint?: string;
  readonly module_address?: string;
  readonly expressions?: PlanExpressions;
}

/** The `configuration` object of `terraform show -json`. */
export interface PlanConfiguration {
  readonly provider_config?: Readonly<Record<string, PlanProvider>>;
  readonly root_module: PlanModule;
}

/** An instance of a resource in a plan. */
export interface PlanInstance {
  readonly address: string;
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly name: string;
  readonly index?: string | number;
  readonly provider_name: string;
}

/** What a plan does to an instance or an output. The masks have the shape of `after`, with `true` at each such part. */
export interface PlanChange {
  readonly actions: readonly string[];
  readonly before: null;
  readonly after?: unknown;
  readonly after_unknown: unknown;
  readonly after_sensitive: unknown;
  readonly importing?: { readonly id?: string; readonly unknown?: true };
}

/** A module instance under `planned_values`. */
export interface PlannedModule {
  readonly address?: string;
  readonly resources?: readonly (PlanInstance & { readonly values: unknown; readonly sensitive_values: unknown })[];
  readonly child_modules?: readonly PlannedModule[];
}

/** What `terraform show -json` prints for a plan. */
export interface Plan {
  readonly format_version: string;
  readonly terraform_version: string;
  readonly variables?: Readonly<Record<string, { readonly value: unknown }>>;
  readonly planned_values: {
    readonly outputs?: Readonly<Record<string, { readonly sensitive: boolean; readonly value?: unknown }>>;
    readonly root_module: PlannedModule;
  };
  readonly resource_changes: readonly (PlanInstance & {
    readonly module_address?: string;
    readonly change: PlanChange;
  })[];
  /** The blocks whose instances are not known. */
  readonly deferred_changes?: readonly { readonly resource_change: { readonly address: string } }[];
  readonly output_changes?: Readonly<Record<string, PlanChange>>;
  readonly configuration: PlanConfiguration;
  /** False if instances may be missing. */
  readonly complete: boolean;
}
