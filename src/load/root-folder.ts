export const LOCK_FILE_NAME = ".terraform.lock.hcl";
