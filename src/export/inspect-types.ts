/** A file and a line in it. */
export interface InspectedPosition {
  readonly filename: string;
  readonly line: number;
}

/** What every block of an inspected module has. */
export interface InspectedDeclaration {
  readonly name: string;
  readonly pos: InspectedPosition;
}

/** An output. A variable has these keys too. */
export interface InspectedOutput extends InspectedDeclaration {
  readonly description?: string;
  readonly sensitive?: true;
  readonly deprecated?: string;
}

/** A variable, with its type as it is written. */
export interface InspectedVariable extends InspectedOutput {
  readonly type?: string;
  readonly default: unknown;
  readonly required: boolean;
}

/** A provider configuration, by its local name. */
export interface InspectedProvider {
  readonly name: string;
  readonly alias?: string;
}

/** What a module needs of one provider. */
export interface InspectedRequirement {
  readonly source?: string;
  readonly version_constraints?: readonly string[];
  readonly aliases?: readonly InspectedProvider[];
}

/** A `resource` or `data` block. */
export interface InspectedResource extends InspectedDeclaration {
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly provider: InspectedProvider;
}

/** A `module` block. */
export interface InspectedCall extends InspectedDeclaration {
  readonly source: string;
  readonly version?: string;
}

/** An error in the folder. */
export interface InspectedError {
  readonly severity: "error";
  readonly summary: string;
  readonly detail: string;
  readonly pos?: InspectedPosition;
}

/** One folder, in the shape of `terraform-config-inspect --json`. */
export interface InspectedModule {
  readonly path: string;
  readonly variables: Readonly<Record<string, InspectedVariable>>;
  readonly outputs: Readonly<Record<string, InspectedOutput>>;
  readonly required_core?: readonly string[];
  readonly required_providers: Readonly<Record<string, InspectedRequirement>>;
  readonly provider_configs?: Readonly<Record<string, InspectedProvider>>;
  readonly managed_resources: Readonly<Record<string, InspectedResource>>;
  readonly data_resources: Readonly<Record<string, InspectedResource>>;
  readonly module_calls: Readonly<Record<string, InspectedCall>>;
  readonly diagnostics?: readonly InspectedError[];
}
