/** The kinds of block that declare a resource: `resource`, `data` and `ephemeral`. */
export type ResourceMode = "managed" | "data" | "ephemeral";

/** A resource within its module. */
export interface ResourceAddress {
  readonly mode: ResourceMode;
  readonly type: string;
  readonly name: string;
}

/** `aws_vpc.main`, `data.aws_ami.base` */
export function formatResourceAddress({ mode, type, name }: ResourceAddress): string {
  return mode === "managed" ? `${type}.${name}` : `${mode}.${type}.${name}`;
}

/** The local provider name that a resource type implies: its text up to the first underscore. */
export function providerPrefix(type: string): string {
  const underscore = type.indexOf("_");
  return underscore < 0 ? type : type.slice(0, underscore);
}
