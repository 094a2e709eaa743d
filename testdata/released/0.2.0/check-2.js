import { check, formatCheck } from "tftree";

const ownerTag = {
  code: "bucket-without-owner",
  severity: "error",
  summary: "Bucket has no Owner tag",
  resource(bucket, report) {
    if (bucket.mode !== "managed" || bucket.type !== "aws_s3_bucket") return;
    const owner = bucket.value("tags", "Owner");
    if (!owner || owner.kind === "null") report(bucket.range, `Give ${bucket.address} an Owner tag.`);
  },
};
process.stdout.write(formatCheck(check("infra/prod", { rules: [ownerTag] })));
