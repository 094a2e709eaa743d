// The document that `terraform providers schema -json` prints. Its records come from JSON: test keys with Object.hasOwn.

/** A type as JSON: `"string"`, `["list", "number"]`, `["object", { "a": "bool" }]` */
export type TypeJson = string | readonly [kind: string, ...rest: unknown[]];

/** What the documentation of a block or an attribute says. */
export interface Described {
  readonly description?: string;
  readonly description_kind?: "plain" | "markdown";
  readonly deprecated?: boolean;
  readonly deprecation_message?: string;
}

/** An argument, or a value that the provider computes. It has a `type` or a `nested_type`. */
export interface AttributeSchema extends Described {
  readonly type?: TypeJson;
  readonly nested_type?: {
    readonly attributes?: Readonly<Record<string, AttributeSchema>>;
    readonly nesting_mode?: NestedBlockSchema["nesting_mode"];
  };
  readonly required?: boolean;
  readonly optional?: boolean;
  readonly computed?: boolean;
  readonly sensitive?: boolean;
  readonly write_only?: boolean;
}

/** A kind of nested block. Only those of mode `map` have a label. */
export interface NestedBlockSchema {
  readonly nesting_mode: "single" | "group" | "list" | "set" | "map";
  readonly block: BlockSchema;
  readonly min_items?: number;
  readonly max_items?: number;
}

/** What a body may hold. */
export interface BlockSchema extends Described {
  readonly attributes?: Readonly<Record<string, AttributeSchema>>;
  readonly block_types?: Readonly<Record<string, NestedBlockSchema>>;
}

/** The schema of a resource type, a data source or a provider's own settings. */
export interface VersionedSchema {
  readonly version?: number;
  readonly block?: BlockSchema;
}

/** A parameter of a provider's function. */
export interface ParameterSchema {
  readonly name?: string;
  readonly description?: string;
  readonly is_nullable?: boolean;
  readonly type: TypeJson;
}

/** A function that a provider offers. */
export interface FunctionSchema {
  readonly description?: string;
  readonly summary?: string;
  readonly deprecation_message?: string;
  readonly return_type: TypeJson;
  readonly parameters?: readonly ParameterSchema[];
  readonly variadic_parameter?: ParameterSchema;
}

/** The attributes that identify an object of a resource type. */
export interface IdentitySchema {
  readonly version: number;
  readonly attributes?: Readonly<
    Record<
      string,
      {
        readonly type: TypeJson;
        readonly description?: string;
        readonly required_for_import?: boolean;
        readonly optional_for_import?: boolean;
      }
    >
  >;
}

/** Schemas by the name of what they describe. */
export type ByName<T> = Readonly<Record<string, T>>;

/** All that one provider says about itself. */
export interface ProviderSchema {
  readonly provider?: VersionedSchema;
  /** The engines leave this out of their document. `null` means that the provider is known to have none. */
  readonly provider_meta?: VersionedSchema | null;
  readonly resource_schemas?: ByName<VersionedSchema>;
  readonly data_source_schemas?: ByName<VersionedSchema>;
  readonly ephemeral_resource_schemas?: ByName<VersionedSchema>;
  readonly list_resource_schemas?: ByName<VersionedSchema>;
  readonly functions?: ByName<FunctionSchema>;
  readonly resource_identity_schemas?: ByName<IdentitySchema>;
  readonly action_schemas?: ByName<VersionedSchema>;
  readonly state_store_schemas?: ByName<VersionedSchema>;
}

/** By FQN. A cached schema reads each type on first use, so look types up and do not copy the records. */
export type ProviderSchemas = ReadonlyMap<string, ProviderSchema>;

/** The whole document. */
export interface SchemasDocument {
  readonly format_version: string;
  readonly provider_schemas?: ByName<ProviderSchema>;
}
