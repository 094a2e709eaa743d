import { ENGINES, type EngineName } from "../engines/engines.js";
import { hasFeature } from "../engines/releases.js";
import { memoize, RECENT_TEXTS } from "../util/memoize.js";
import { Problem } from "../util/wording.js";
import { foldDomain, parseHost } from "./host.js";
import { maskSource } from "./source-text.js";

const LEGACY_NAMESPACE = "-";
const NAME_WITH_UNDERSCORES = /^(?!.*--)[a-z\d](?:[\w-]*[a-z\d])?$/i;
const NORMAL_NAME = /^[a-z\d]+(?:-[a-z\d]+)*$/;

/** The fully qualified name (FQN) of a provider, such as `registry.terraform.io/hashicorp/aws`. */
export class Provider {
  private readonly fqn: string;

  /** Takes parts that are already normalised. For text from a user, call `parseProviderSource`. */
  constructor(
    readonly host: string,
    readonly namespace: string,
    readonly type: string,
  ) {
    this.fqn = `${host}/${namespace}/${type}`;
  }

  /** Whether the provider is part of the engine, and so is never installed. */
  get isBuiltIn(): boolean {
    return this.host === "terraform.io" && this.namespace === "builtin";
  }

  /** Whether the address dates from before Terraform 0.13, when providers had no namespace. */
  get isLegacy(): boolean {
    return this.namespace === LEGACY_NAMESPACE;
  }

  /** The address as people write it: without the host, if that is the engine's default. */
  display(engine: EngineName): string {
    return this.host === ENGINES[engine].defaultHost ? `${this.namespace}/${this.type}` : this.fqn;
  }

  equals(other: Provider): boolean {
    return this.fqn === other.fqn;
  }

  /** The FQN. */
  toString(): string {
    return this.fqn;
  }

  toJSON(): string {
    return this.fqn;
  }
}

/** Parses the `source` of a `required_providers` entry: `[[host/]namespace/]type`. */
export function parseProviderSource(text: string, engine: EngineName): Provider | Problem {
  const parts = text.split("/");
  if (parts.length > 3 || parts.includes("") || maskSource(text) !== text) {
    return new Problem(
      `${JSON.stringify(maskSource(text))} is not a provider address: write "namespace/type" or "host/namespace/type", such as "hashicorp/aws".`,
    );
  }
  const [typeText = "", namespaceText, hostText] = parts.reverse();
  const defaultHost = ENGINES[engine].defaultHost;
  const type = parseName(typeText, "provider type");
  if (type instanceof Problem) return type;
  if (namespaceText === undefined) return new Provider(defaultHost, "hashicorp", type);

  const namespace = parseNamespace(namespaceText, engine);
  if (namespace instanceof Problem) return namespace;
  const host = hostText === undefined || hostText === defaultHost ? defaultHost : parseHost(hostText);
  if (host instanceof Problem) return host;
  if (namespace === LEGACY_NAMESPACE && host !== defaultHost) {
    return new Problem(`The legacy namespace "-" exists only on ${defaultHost}: write the provider's real namespace.`);
  }
  const prefix = ENGINES[engine].reservedProviderPrefix.exec(type)?.[0];
  if (prefix) {
    return new Problem(
      `A provider type cannot start with "${prefix}", even if its repository's name does: write "${type.slice(prefix.length)}".`,
    );
  }
  return new Provider(host, namespace, type);
}

/** The provider that a local name stands for when no `source` is declared for it. */
export function impliedProvider(localName: string, engine: EngineName): Provider {
  return impliedBy(engine)(localName);
}

// Each resource asks, and nearly all for the same few.
const impliedBy = /* @__PURE__ */ memoize((engine: EngineName) =>
  memoize((localName: string) => {
    const name = parseProviderName(localName);
    const type = name instanceof Problem ? localName : name;
    if (type === "terraform") return new Provider("terraform.io", "builtin", type);
    return new Provider(ENGINES[engine].defaultHost, "hashicorp", type);
  }, RECENT_TEXTS),
);

/** Normalises a namespace, type or local name. A local name is valid only if it comes back unchanged. */
export function parseProviderName(text: string): string | Problem {
  return parseName(text, "provider name");
}

function parseNamespace(text: string, engine: EngineName): string | Problem {
  if (text === LEGACY_NAMESPACE) return text;
  const mayHaveUnderscores = hasFeature(ENGINES[engine], "namespace-underscore") && NAME_WITH_UNDERSCORES.test(text);
  return mayHaveUnderscores ? text.toLowerCase() : parseName(text, "provider namespace");
}

function parseName(text: string, role: string): string | Problem {
  if (NORMAL_NAME.test(text)) return text;
  const folded = text.includes(".") || text.includes("--") ? undefined : foldDomain(text);
  return (
    folded ??
    new Problem(
      `${JSON.stringify(text)} is not a valid ${role}: use only letters, digits and single dashes between them.`,
    )
  );
}

/** A provider configuration as one module names it: `aws` or `aws.west`. */
export interface LocalProviderAddress {
  readonly name: string;
  readonly alias: string | undefined;
}

export function formatLocalProvider({ name, alias }: LocalProviderAddress): string {
  return alias === undefined ? name : `${name}.${alias}`;
}

/** A provider configuration anywhere in a tree. `module` is the address of the module that holds it. */
export interface AbsoluteProviderAddress {
  readonly module: string;
  readonly provider: Provider;
  readonly alias: string | undefined;
}

/** The form that state files use: `module.a.provider["HOST/NAMESPACE/TYPE"].alias` */
export function formatAbsoluteProvider({ module, provider, alias }: AbsoluteProviderAddress): string {
  return [module, `provider["${provider}"]`, alias].filter(Boolean).join(".");
}
