// Every bucket that a plan would have must have an Owner tag, however its tags are put together.
// Usage: node owner-tag.js [DIR]
import { check, formatCheck, type Rule } from "tftree";

const ownerTag: Rule = {
  code: "bucket-without-owner",
  severity: "error",
  summary: "Bucket has no Owner tag",
  resource(bucket, report) {
    if (bucket.mode !== "managed" || bucket.type !== "aws_s3_bucket") return;
    const owner = bucket.value("tags", "Owner");
    if (!owner || owner.kind === "null") report(bucket.range, `Give ${bucket.address} an Owner tag.`);
  },
};

const result = check(process.argv[2] ?? ".", { rules: [ownerTag] });
process.stdout.write(formatCheck(result));
process.exitCode = result.valid ? 0 : 1;
