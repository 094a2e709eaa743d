import protobuf from "protobufjs";
import { quote } from "../../../util/wording.js";
import { PluginError, type Protocol } from "../plugin.js";

// The parts of the plugin protocol that describe schemas. A map is read as what it is on the wire, a list of entries,
// and a type as the JSON text that it holds.
const definitions = (protocol: Protocol): string => `syntax = "proto3";
message Schemas {
  Schema provider = 1; repeated SchemaEntry resources = 2; repeated SchemaEntry dataSources = 3;
  repeated Complaint complaints = 4; Schema providerMeta = 5; repeated FunctionEntry functions = 7;
  repeated SchemaEntry ephemerals = 8; repeated SchemaEntry lists = 9;
  repeated SchemaEntry stateStores = 10; repeated ActionEntry actions = 11;
}
message SchemaEntry { string name = 1; Schema value = 2; }
message ActionEntry { string name = 1; Action value = 2; }
message FunctionEntry { string name = 1; Function value = 2; }
message Complaint { int32 severity = 1; string summary = 2; string detail = 3; }
message Action { Schema schema = 1; }
message Schema { int64 version = 1; Block block = 2; }
message Block {
  repeated Attribute attributes = 2; repeated NestedBlock blocks = 3;
  string description = 4; bool markdown = 5; bool deprecated = 6; string deprecation = 7;
}
message NestedBlock { string name = 1; Block block = 2; int32 nesting = 3; int64 min = 4; int64 max = 5; }
message NestedType { repeated Attribute attributes = 1; int32 nesting = 3; }
message Attribute {
  string name = 1; string type = 2; string description = 3; bool isRequired = 4; bool isOptional = 5;
  bool computed = 6; bool sensitive = 7; bool markdown = 8; bool deprecated = 9;
  ${protocol === 6 ? "NestedType nested = 10; bool writeOnly = 11; string deprecation = 12;" : "bool writeOnly = 10; string deprecation = 11;"}
}
message Function {
  repeated Parameter parameters = 1; Parameter variadic = 2; Result result = 3;
  string summary = 4; string description = 5; string deprecation = 7;
}
message Parameter { string name = 1; string type = 2; bool nullable = 3; string description = 5; }
message Result { string type = 1; }
message Identities { repeated IdentityEntry identities = 1; repeated Complaint complaints = 2; }
message IdentityEntry { string name = 1; Identity value = 2; }
message Identity { int64 version = 1; repeated IdentityAttribute attributes = 2; }
message IdentityAttribute {
  string name = 1; string type = 2; bool isRequired = 3; bool isOptional = 4; string description = 5;
}`;

/** `Number` reads it. */
type Int64 = number | { toString(): string };
export interface NamedMessage {
  readonly name: string;
}
export type Entries<T> = readonly (NamedMessage & { readonly value: T | null })[];

export interface DescribedMessage {
  readonly description: string;
  readonly markdown: boolean;
  readonly deprecated: boolean;
  readonly deprecation: string;
}

export interface AttributeMessage extends NamedMessage, DescribedMessage {
  readonly type: string;
  readonly nested?: { readonly attributes: readonly AttributeMessage[]; readonly nesting: number } | null;
  readonly isRequired: boolean;
  readonly isOptional: boolean;
  readonly computed: boolean;
  readonly sensitive: boolean;
  readonly writeOnly: boolean;
}

export interface BlockMessage extends DescribedMessage {
  readonly attributes: readonly AttributeMessage[];
  readonly blocks: readonly (NamedMessage & { block: BlockMessage | null; nesting: number; min: Int64; max: Int64 })[];
}

export interface SchemaMessage {
  readonly version: Int64;
  readonly block: BlockMessage | null;
}

export interface ParameterMessage extends NamedMessage {
  readonly type: string;
  readonly nullable: boolean;
  readonly description: string;
}

export interface FunctionMessage {
  readonly parameters: readonly ParameterMessage[];
  readonly variadic: ParameterMessage | null;
  readonly result: { readonly type: string } | null;
  readonly summary: string;
  readonly description: string;
  readonly deprecation: string;
}

export interface IdentityMessage {
  readonly version: Int64;
  readonly attributes: readonly Pick<AttributeMessage, "name" | "type" | "isRequired" | "isOptional" | "description">[];
}

interface ProtocolAnswer {
  readonly complaints: readonly { readonly severity: number; readonly summary: string; readonly detail: string }[];
}

export interface ProtocolAnswers {
  readonly Identities: ProtocolAnswer & { readonly identities: Entries<IdentityMessage> };
  readonly Schemas: ProtocolAnswer & {
    readonly provider: SchemaMessage | null;
    readonly providerMeta: SchemaMessage | null;
    readonly resources: Entries<SchemaMessage>;
    readonly dataSources: Entries<SchemaMessage>;
    readonly ephemerals: Entries<SchemaMessage>;
    readonly lists: Entries<SchemaMessage>;
    readonly stateStores: Entries<SchemaMessage>;
    readonly actions: Entries<{ readonly schema: SchemaMessage | null }>;
    readonly functions: Entries<FunctionMessage>;
  };
}

const WARNING = 2;

/** Throws if the provider reports an error, which it does inside an answer that gRPC counts as a success. */
export function decodeAnswer<Name extends keyof ProtocolAnswers>(
  name: Name,
  bytes: Uint8Array,
  protocol: Protocol,
): ProtocolAnswers[Name] {
  const answer = protobuf
    .parse(definitions(protocol))
    .root.lookupType(name)
    .decode(bytes) as unknown as ProtocolAnswers[Name];
  const error = answer.complaints.find(({ severity }) => severity !== WARNING);
  if (error) throw new PluginError(`It reported ${quote([error.summary, error.detail].filter(Boolean).join(": "))}.`);
  return answer;
}
