// Seven rules for AWS. Each reports only what it knows: an unknown value is never a finding.
/** @import { BlockInstance, Instances, ResourceInstance, Rule, Value } from "tftree" */
import { toPlain } from "tftree";
import { statementsOf } from "./iam.js";

const DOCS = "https://docs.aws.amazon.com";

/** @param {Value | undefined} value */
const isUnset = (value) => !value || value.kind === "null";
/** With no provider to convert it, a value has the type in which it is written: `true` or `"true"`. */
const is = (/** @type {Value | undefined} */ value, /** @type {unknown} */ wanted) =>
  `${toPlain(value)}` === `${wanted}`;
/** @param {Value | undefined} value */
const isOff = (value) => isUnset(value) || is(value, false);

/** Where an argument's value is written, or else the block that should set it. */
function placeOf(/** @type {BlockInstance} */ block, /** @type {string} */ name) {
  return block.value(name) ? block.origin(name) : block.range;
}

/** @type {WeakMap<Instances, Map<unknown, ResourceInstance>>} */
const accessBlocks = new WeakMap();

/** What a `bucket` argument names: the bucket that it refers to, or else its text. */
function bucketOf(/** @type {ResourceInstance} */ instance) {
  if (instance.type === "aws_s3_bucket") return [instance, toPlain(instance.value("bucket"))].filter(Boolean);
  const buckets = instance.referenced("bucket").filter(({ type }) => type === "aws_s3_bucket");
  return [...buckets, toPlain(instance.value("bucket"))].filter(Boolean);
}

function accessBlockOf(/** @type {ResourceInstance} */ instance, /** @type {Instances} */ plan) {
  if (!accessBlocks.has(plan)) {
    const blocks = plan.resources({ type: "aws_s3_bucket_public_access_block", withUnexpanded: true });
    accessBlocks.set(plan, new Map(blocks.flatMap((block) => bucketOf(block).map((bucket) => [bucket, block]))));
  }
  return bucketOf(instance)
    .map((bucket) => accessBlocks.get(plan)?.get(bucket))
    .find(Boolean);
}

/** @type {Rule} */
export const publicBucket = {
  code: "public-bucket",
  severity: "error",
  summary: "Bucket may be public",
  help: "Give each bucket an aws_s3_bucket_public_access_block with its four settings on, and no public ACL.",
  url: `${DOCS}/AmazonS3/latest/userguide/access-control-block-public-access.html`,
  resourceTypes: ["aws_s3_bucket", "aws_s3_bucket_acl"],
  resource(instance, report, plan) {
    const block = accessBlockOf(instance, plan);
    const isPublic = ["public-read", "public-read-write", "authenticated-read"].some((acl) =>
      is(instance.value("acl"), acl),
    );
    if (isPublic && isOff(block?.value("ignore_public_acls")))
      report(instance.origin("acl"), `Make the ACL of ${instance.resource.address} "private".`);
    if (instance.type !== "aws_s3_bucket") return;

    const settings = ["block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"];
    if (!block) report(instance.range, `Give ${instance.resource.address} an aws_s3_bucket_public_access_block.`);
    for (const name of settings)
      if (block && isOff(block.value(name))) report(placeOf(block, name), `Turn ${name} on.`);
  },
};

/** @type {Rule} */
export const openSecurityGroup = {
  code: "open-security-group",
  severity: "error",
  summary: "SSH or RDP is open to the internet",
  url: `${DOCS}/vpc/latest/userguide/security-group-rules.html`,
  resourceTypes: [
    "aws_security_group",
    "aws_default_security_group",
    "aws_security_group_rule",
    "aws_vpc_security_group_ingress_rule",
  ],
  resource(instance, report) {
    if (instance.type === "aws_security_group_rule" && !is(instance.value("type"), "ingress")) return;
    for (const rule of instance.type.endsWith("_rule") ? [instance] : (instance.blocks("ingress") ?? [])) {
      const protocol = `${toPlain(rule.value("protocol") ?? rule.value("ip_protocol"))}`.toLowerCase();
      const [from = NaN, to = NaN] = ["from_port", "to_port"].map((name) => Number(toPlain(rule.value(name)) ?? NaN));
      const hasPort =
        ["tcp", "6", "udp", "17"].includes(protocol) && [22, 3389].some((port) => from <= port && port <= to);
      if (!hasPort && protocol !== "-1" && protocol !== "all") continue;
      for (const name of ["cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6"]) {
        const ranges = toPlain(rule.value(name));
        for (const [index, range] of [ranges].flat().entries()) {
          if (!`${range}`.endsWith("/0")) continue;
          const path = Array.isArray(ranges) ? [index] : [];
          report(rule.origin(name, ...path), `Let only your own networks into ${instance.resource.address}.`);
        }
      }
    }
  },
};

/** @type {Rule} */
export const requiredTags = {
  code: "required-tags",
  severity: "warning",
  summary: "Resource has no Owner tag",
  help: "Tag the resource, or set default_tags in its provider block.",
  resourceTypes: ["aws_s3_bucket", "aws_instance", "aws_ebs_volume", "aws_db_instance", "aws_vpc"],
  resource(instance, report) {
    const mayHaveOwner = (/** @type {Value | undefined} */ tags) =>
      tags?.kind === "unknown" ||
      (tags && "entries" in tags && [...tags.entries].some(([key, tag]) => /^owner$/i.test(key) && !isUnset(tag)));
    if (mayHaveOwner(instance.value("tags")) || mayHaveOwner(instance.provider.value("default_tags", 0, "tags")))
      return;
    report(instance.range, `Give ${instance.resource.address} an Owner tag.`);
  },
};

/** @type {Rule} */
export const wildcardPolicy = {
  code: "wildcard-policy",
  severity: "error",
  summary: "IAM policy allows every action",
  url: `${DOCS}/IAM/latest/UserGuide/best-practices.html#grant-least-privilege`,
  resourceTypes: [
    "aws_iam_policy",
    "aws_iam_role",
    "aws_iam_role_policy",
    "aws_iam_user_policy",
    "aws_iam_group_policy",
  ],
  resource(instance, report) {
    for (const holder of instance.type === "aws_iam_role" ? (instance.blocks("inline_policy") ?? []) : [instance]) {
      const allowed = (statementsOf(holder, "policy") ?? []).filter(({ effect }) => effect === "Allow");
      for (const { name, origin } of allowed.flatMap(({ actions }) => actions)) {
        if (/^([\w-]+:)?\*$/.test(`${name}`)) report(origin(), `Name the actions that are needed, not "${name}".`);
      }
    }
  },
};

/** @type {Rule} */
export const unencryptedVolume = {
  code: "unencrypted-volume",
  severity: "error",
  summary: "EBS volume is not encrypted",
  url: `${DOCS}/ebs/latest/userguide/ebs-encryption.html`,
  resourceTypes: ["aws_ebs_volume", "aws_instance"],
  resource(instance, report, plan) {
    const isOnByDefault = plan
      .resources({ type: "aws_ebs_encryption_by_default" })
      .some(
        (setting) => setting.provider.address === instance.provider.address && !is(setting.value("enabled"), false),
      );
    if (isOnByDefault) return;
    const volumes =
      instance.type === "aws_ebs_volume"
        ? [instance]
        : ["root_block_device", "ebs_block_device"].flatMap((type) => instance.blocks(type) ?? []);
    if (
      instance.type === "aws_instance" &&
      instance.blocks("root_block_device")?.length === 0 &&
      !instance.value("launch_template")
    )
      report(instance.range, `Give ${instance.resource.address} a root_block_device with encrypted = true.`);
    for (const volume of volumes)
      if (isOff(volume.value("encrypted")))
        report(placeOf(volume, "encrypted"), `Encrypt ${instance.resource.address}.`);
  },
};

/** @type {Rule} */
export const publicDatabase = {
  code: "public-database",
  severity: "error",
  summary: "Database has a public address",
  resourceTypes: ["aws_db_instance", "aws_rds_cluster_instance"],
  resource(database, report) {
    if (is(database.value("publicly_accessible"), true))
      report(database.origin("publicly_accessible"), `Keep ${database.resource.address} private.`);
  },
};

/** @type {Rule} */
export const metadataTokens = {
  code: "metadata-without-tokens",
  severity: "warning",
  summary: "Instance does not require IMDSv2",
  url: `${DOCS}/AWSEC2/latest/UserGuide/configuring-instance-metadata-service.html`,
  resourceTypes: ["aws_instance"],
  resource(instance, report) {
    const blocks = instance.blocks("metadata_options");
    if (!blocks || instance.value("launch_template")) return;
    const [options = instance] = blocks;
    const tokens = options.value("http_tokens");
    if ((isUnset(tokens) || is(tokens, "optional")) && !is(options.value("http_endpoint"), "disabled"))
      report(
        placeOf(options, "http_tokens"),
        `Give ${instance.resource.address} metadata_options with http_tokens = "required".`,
      );
  },
};

export const rules = [
  publicBucket,
  openSecurityGroup,
  requiredTags,
  wildcardPolicy,
  unencryptedVolume,
  publicDatabase,
  metadataTokens,
];
