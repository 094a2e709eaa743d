/**
 * How the engine reads an argument:
 * - `value`: it evaluates the expression
 * - `references`: a list of things that are named but not evaluated, as in `depends_on`
 * - `address`: a provider configuration or an import's target, of which only the instance keys are evaluated
 * - `static`: a constant, a keyword, a type or an address, none of which refers to anything
 */
export type ArgumentRole = "value" | "references" | "address" | "static";

/** What the language makes of the items of one kind of block. */
export interface BlockRules {
  /** The names of the block's labels, which a reader of JSON needs. */
  readonly labels: readonly string[];
  readonly roles: ReadonlyMap<string, ArgumentRole>;
  /** The role of any other argument. */
  readonly otherRole: ArgumentRole;
  readonly blocks: ReadonlyMap<string, BlockRules>;
  /** Whether a provider's schema defines any other items, which may then be nested or `dynamic` blocks. */
  readonly isOpen: boolean;
}

interface BlockRulesOptions {
  readonly labels?: readonly string[];
  readonly roles?: Readonly<Record<string, ArgumentRole>>;
  readonly blocks?: Readonly<Record<string, BlockRules>>;
  readonly isOpen?: boolean;
}

function place(
  otherRole: ArgumentRole,
  { labels = [], roles = {}, blocks = {}, isOpen = false }: BlockRulesOptions = {},
): BlockRules {
  return { labels, roles: new Map(Object.entries(roles)), otherRole, blocks: new Map(Object.entries(blocks)), isOpen };
}

export const STATIC = place("static");
export const VALUES = place("value");
/** A block that only its provider knows. */
export const OPEN = place("value", { isOpen: true });
export const DYNAMIC = place("value", { labels: ["type"], roles: { iterator: "static" }, blocks: { content: OPEN } });

const TYPE_AND_NAME = ["type", "name"];

const LIFECYCLE = place("static", {
  roles: { enabled: "value", prevent_destroy: "value", destroy: "value", replace_triggered_by: "references" },
  blocks: {
    precondition: VALUES,
    postcondition: VALUES,
    action_trigger: place("static", { roles: { actions: "references", condition: "value" } }),
  },
});

const PROVISIONER = place("value", {
  labels: ["type"],
  roles: { when: "static", on_failure: "static" },
  blocks: { connection: VALUES, _: OPEN },
  isOpen: true,
});

const RESOURCE_ROLES = { provider: "address", depends_on: "references" } as const;

const MANAGED_RESOURCE = place("value", {
  roles: RESOURCE_ROLES,
  blocks: { lifecycle: LIFECYCLE, provisioner: PROVISIONER, connection: VALUES, _: OPEN },
  isOpen: true,
});

const OTHER_RESOURCE = place("value", {
  labels: TYPE_AND_NAME,
  roles: RESOURCE_ROLES,
  blocks: { lifecycle: LIFECYCLE, _: OPEN },
  isOpen: true,
});

const ENCRYPTION = place("static", {
  blocks: {
    key_provider: place("value", {
      labels: TYPE_AND_NAME,
      roles: { encrypted_metadata_alias: "static" },
      isOpen: true,
    }),
    method: place("value", { labels: TYPE_AND_NAME }),
    state: place("static", { roles: { enforced: "value" } }),
    plan: place("static", { roles: { enforced: "value" } }),
  },
});

/** By the type of a top-level block. It joins the syntax of all engines and releases: the decoders refuse what one lacks. */
export const TOP_LEVEL: ReadonlyMap<string, BlockRules> = new Map(
  Object.entries({
    terraform: place("static", {
      blocks: {
        backend: place("value", { labels: ["type"], isOpen: true }),
        cloud: OPEN,
        encryption: ENCRYPTION,
        required_providers: STATIC,
        provider_meta: place("static", { labels: ["provider"] }),
      },
    }),
    provider: place("value", { roles: { alias: "static", version: "static" }, blocks: { _: OPEN }, isOpen: true }),
    variable: place("static", { blocks: { validation: VALUES } }),
    output: place("static", { roles: { value: "value", depends_on: "references" }, blocks: { precondition: VALUES } }),
    module: place("value", {
      roles: { providers: "address", depends_on: "references", ignore_nested_deprecations: "static" },
      blocks: { lifecycle: LIFECYCLE, _: VALUES },
    }),
    resource: MANAGED_RESOURCE,
    data: OTHER_RESOURCE,
    ephemeral: OTHER_RESOURCE,
    action: place("value", { roles: { provider: "address" }, blocks: { config: OPEN } }),
    import: place("value", { roles: { to: "address", provider: "address" } }),
    removed: place("static", { blocks: { lifecycle: STATIC, provisioner: PROVISIONER, connection: VALUES } }),
    check: place("static", { blocks: { data: OTHER_RESOURCE, assert: VALUES } }),
  }),
);
