// What each function reads and gives, for the code that reasons about calls without running them. It is apart from the
// functions themselves, which most runs never load.

export interface FunctionTraits {
  /**
   * What becomes of the texts in its arguments:
   *
   * - "name": none is left. It gives a number, a hash or the like, and never a path.
   * - "same": it gives its first argument, at most with another type or mark.
   * - "whole": they may be moved or joined, but each stays readable.
   * - "piece": they may be cut. `dirname("../lib")` leads elsewhere than "../lib" does.
   * - "new": it may give a path that shows in none of them, as `base64decode` may.
   */
  readonly gives: "name" | "same" | "whole" | "piece" | "new";
  /** What its first argument is the path of. With "text", the file's text goes into the result. */
  readonly reads?: "text" | "file" | "folder";
  /** True if it renders a template, with its second argument as the variables. */
  readonly renders?: true;
  /** The argument that goes into no result: a pattern to cut at, or a path whose content takes its place. */
  readonly unused?: number;
  /** True if an error in an argument is no error of the call. */
  readonly catches?: true;
  /** True if it differs from run to run. */
  readonly isImpure?: true;
}

const TABLE = {
  abs: { gives: "name" },
  abspath: { gives: "new" },
  alltrue: { gives: "name" },
  anytrue: { gives: "name" },
  assumeequal: { gives: "whole" },
  assumelistlength: { gives: "same" },
  assumelistlengthmax: { gives: "same" },
  assumelistlengthmin: { gives: "same" },
  assumemaplength: { gives: "same" },
  assumemaplengthmax: { gives: "same" },
  assumemaplengthmin: { gives: "same" },
  assumenotnull: { gives: "same" },
  assumesetlength: { gives: "same" },
  assumesetlengthmax: { gives: "same" },
  assumesetlengthmin: { gives: "same" },
  assumestringprefix: { gives: "same" },
  base64decode: { gives: "new" },
  base64encode: { gives: "name" },
  base64gunzip: { gives: "new" },
  base64gzip: { gives: "name" },
  base64sha256: { gives: "name" },
  base64sha512: { gives: "name" },
  basename: { gives: "piece" },
  bcrypt: { gives: "name", isImpure: true },
  can: { gives: "name", catches: true },
  ceil: { gives: "name" },
  chomp: { gives: "whole" },
  chunklist: { gives: "whole" },
  cidrcontains: { gives: "name" },
  cidrhost: { gives: "name" },
  cidrnetmask: { gives: "name" },
  cidrsubnet: { gives: "name" },
  cidrsubnets: { gives: "name" },
  coalesce: { gives: "whole" },
  coalescelist: { gives: "whole" },
  compact: { gives: "whole" },
  concat: { gives: "whole" },
  contains: { gives: "name" },
  convert: { gives: "same" },
  csvdecode: { gives: "whole" },
  dirname: { gives: "piece" },
  distinct: { gives: "whole" },
  element: { gives: "whole" },
  endswith: { gives: "name" },
  ephemeralasnull: { gives: "same" },
  file: { gives: "whole", reads: "text", unused: 0 },
  filebase64: { gives: "name", reads: "file" },
  filebase64sha256: { gives: "name", reads: "file" },
  filebase64sha512: { gives: "name", reads: "file" },
  fileexists: { gives: "name", reads: "file" },
  filemd5: { gives: "name", reads: "file" },
  fileset: { gives: "whole", reads: "folder", unused: 0 },
  filesha1: { gives: "name", reads: "file" },
  filesha256: { gives: "name", reads: "file" },
  filesha512: { gives: "name", reads: "file" },
  flatten: { gives: "whole" },
  floor: { gives: "name" },
  format: { gives: "piece" },
  formatdate: { gives: "piece" },
  formatlist: { gives: "piece" },
  indent: { gives: "whole" },
  index: { gives: "name" },
  issensitive: { gives: "name" },
  join: { gives: "whole" },
  jsondecode: { gives: "whole" },
  jsonencode: { gives: "whole" },
  keys: { gives: "whole" },
  length: { gives: "name" },
  log: { gives: "name" },
  lookup: { gives: "whole" },
  lower: { gives: "whole" },
  matchkeys: { gives: "whole" },
  max: { gives: "name" },
  md5: { gives: "name" },
  merge: { gives: "whole" },
  min: { gives: "name" },
  nonsensitive: { gives: "same" },
  one: { gives: "whole" },
  parseint: { gives: "name" },
  pathexpand: { gives: "whole" },
  plantimestamp: { gives: "name", isImpure: true },
  pow: { gives: "name" },
  range: { gives: "name" },
  regex: { gives: "piece", unused: 0 },
  regexall: { gives: "piece", unused: 0 },
  replace: { gives: "piece", unused: 1 },
  reverse: { gives: "whole" },
  rsadecrypt: { gives: "whole" },
  sensitive: { gives: "same" },
  setintersection: { gives: "whole" },
  setproduct: { gives: "whole" },
  setsubtract: { gives: "whole" },
  setunion: { gives: "whole" },
  sha1: { gives: "name" },
  sha256: { gives: "name" },
  sha512: { gives: "name" },
  signum: { gives: "name" },
  slice: { gives: "whole" },
  sort: { gives: "whole" },
  split: { gives: "piece", unused: 0 },
  startswith: { gives: "name" },
  strcontains: { gives: "name" },
  strrev: { gives: "new" },
  substr: { gives: "piece" },
  sum: { gives: "name" },
  templatefile: { gives: "whole", reads: "text", renders: true, unused: 0 },
  templatestring: { gives: "whole", renders: true },
  textdecodebase64: { gives: "new" },
  textencodebase64: { gives: "name" },
  timeadd: { gives: "name" },
  timecmp: { gives: "name" },
  timestamp: { gives: "name", isImpure: true },
  title: { gives: "whole" },
  tobool: { gives: "name" },
  tolist: { gives: "whole" },
  tomap: { gives: "same" },
  tonumber: { gives: "name" },
  toset: { gives: "whole" },
  tostring: { gives: "same" },
  transpose: { gives: "whole" },
  trim: { gives: "piece", unused: 1 },
  trimprefix: { gives: "piece", unused: 1 },
  trimspace: { gives: "whole" },
  trimsuffix: { gives: "piece", unused: 1 },
  try: { gives: "whole", catches: true },
  upper: { gives: "whole" },
  urldecode: { gives: "new" },
  urlencode: { gives: "name" },
  uuid: { gives: "name", isImpure: true },
  uuidv5: { gives: "name" },
  values: { gives: "whole" },
  yamldecode: { gives: "whole" },
  yamlencode: { gives: "whole" },
  zipmap: { gives: "whole" },
} as const satisfies Record<string, FunctionTraits>;

export type FunctionName = keyof typeof TABLE;

export const FUNCTION_NAMES = Object.keys(TABLE) as FunctionName[];
const TRAITS = new Map<string, FunctionTraits>(Object.entries(TABLE));

/** The name of a function without `core::`, which a call may put before it. */
export function functionName({ name }: { readonly name: string }): string {
  return name.startsWith("core::") ? name.slice("core::".length) : name;
}

/** Of a provider's function, and of one that tftree does not know, nothing is assumed but that it may cut texts. */
export function traitsOf(call: { readonly name: string }): FunctionTraits {
  return TRAITS.get(functionName(call)) ?? { gives: "piece" };
}

/** The source of a regular expression that fits the name of each such function, for a prefilter on source text. */
export function namesPattern(isWanted: (traits: FunctionTraits) => unknown): string {
  return `\\b(?:${FUNCTION_NAMES.filter((name) => isWanted(TABLE[name])).join("|")})\\b`;
}
