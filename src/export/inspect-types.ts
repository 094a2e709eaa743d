interface Position {
  readonly filename: string;
  readonly line: number;
}

interface Declared {
  readonly name: string;
  readonly pos: Position;
}

interface Described extends Declared {
  readonly description?: string;
  readonly sensitive?: true;
  readonly deprecated?: string;
}

interface InspectedVariable extends Described {
  readonly type?: string;
  readonly default: unknown;
  readonly required: boolean;
}

interface InspectedProvider {
  readonly name: string;
  readonly alias?: string;
}

interface InspectedRequirement {
  readonly source?: string;
  readonly version_constraints?: readonly string[];
  readonly aliases?: readonly InspectedProvider[];
}

interface InspectedResource extends Declared {
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly provider: InspectedProvider;
}

interface InspectedCall extends Declared {
  readonly source: string;
  readonly version?: string;
}

interface InspectedError {
  readonly severity: "error";
  readonly summary: string;
  readonly detail: string;
  readonly pos?: Position;
}

/** One folder, in the shape of `terraform-config-inspect --json`. */
export interface InspectedModule {
  readonly path: string;
  readonly variables: Readonly<Record<string, InspectedVariable>>;
  readonly outputs: Readonly<Record<string, Described>>;
  readonly required_core?: readonly string[];
  readonly required_providers: Readonly<Record<string, InspectedRequirement>>;
  readonly provider_configs?: Readonly<Record<string, InspectedProvider>>;
  readonly managed_resources: Readonly<Record<string, InspectedResource>>;
  readonly data_resources: Readonly<Record<string, InspectedResource>>;
  readonly module_calls: Readonly<Record<string, InspectedCall>>;
  readonly diagnostics?: readonly InspectedError[];
}
