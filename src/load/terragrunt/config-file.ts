import { type Diagnostic, diagnostic, type Report, reportTo } from "../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { jsonBlocks } from "../../hcl/json-body.js";
import { parseBody } from "../../hcl/parse-body.js";
import { readAttributes, readBody, type Schema, withItems } from "../../hcl/schema.js";
import type { Attribute, Block, Body } from "../../hcl/syntax.js";
import { quote } from "../../util/wording.js";

/** What a Terragrunt file or one of its blocks may hold. */
export interface Shape {
  readonly labelled?: boolean;
  /** Without them, the block has no bearing on any answer, and its contents are not read. */
  readonly attributes?: readonly string[];
  readonly blocks?: Readonly<Record<string, Shape>>;
}

const HOOK: Shape = {
  labelled: true,
  attributes: ["commands", "execute", "if", "on_errors", "run_on_error", "suppress_stdout", "working_dir"],
};

const INCLUDE: Shape = { attributes: ["path", "expose", "merge_strategy"] };

const UNIT: Shape = {
  attributes: [
    "inputs",
    "generate",
    "remote_state",
    "download_dir",
    "prevent_destroy",
    "terraform_binary",
    "terraform_version_constraint",
    "terragrunt_version_constraint",
    "iam_role",
    "iam_assume_role_duration",
    "iam_assume_role_session_name",
    "iam_web_identity_token",
    // Terragrunt has dropped these four, but repositories that run an older release still have them.
    "skip",
    "retryable_errors",
    "retry_max_attempts",
    "retry_sleep_interval_sec",
  ],
  blocks: {
    feature: { labelled: true, attributes: ["default"] },
    terraform: {
      attributes: [
        "source",
        "include_in_copy",
        "exclude_from_copy",
        "copy_terraform_lock_file",
        "update_source_with_cas",
        "mutable",
      ],
      blocks: {
        extra_arguments: {
          labelled: true,
          attributes: ["commands", "arguments", "env_vars", "required_var_files", "optional_var_files"],
        },
        before_hook: HOOK,
        after_hook: HOOK,
        error_hook: HOOK,
      },
    },
    remote_state: {
      attributes: ["backend", "config", "generate", "encryption", "disable_init", "disable_dependency_optimization"],
    },
    generate: {
      labelled: true,
      attributes: [
        "path",
        "contents",
        "if_exists",
        "if_disabled",
        "disable",
        "disable_signature",
        "comment_prefix",
        "hcl_fmt",
      ],
    },
    dependency: {
      labelled: true,
      attributes: [
        "config_path",
        "enabled",
        "skip_outputs",
        "mock_outputs",
        "mock_outputs_allowed_terraform_commands",
        "mock_outputs_merge_with_state",
        "mock_outputs_merge_strategy_with_state",
      ],
    },
    dependencies: { attributes: ["paths"] },
    catalog: {},
    engine: {},
    errors: {},
    exclude: {},
  },
};

const COMPONENT: Shape = {
  labelled: true,
  attributes: [
    "source",
    "path",
    "values",
    "no_dot_terragrunt_stack",
    "no_validation",
    "update_source_with_cas",
    "mutable",
  ],
};

const STACK: Shape = { attributes: [], blocks: { unit: COMPONENT, stack: COMPONENT } };

/** A block, or the top of a file, sorted by its shape. */
export interface Section {
  readonly type: string;
  /** Empty for a block without one. */
  readonly label: string;
  readonly header: Range;
  readonly shape: Shape;
  readonly attributes: readonly Attribute[];
  readonly sections: readonly Section[];
  /** The warnings for what it holds directly and tftree does not know. */
  readonly unsupported: readonly Diagnostic[];
}

/** A Terragrunt file as it is written. Every unit that includes or reads it shares this. */
export interface ConfigFile {
  readonly top: Section;
  readonly includes: readonly Section[];
  readonly locals: ReadonlyMap<string, Attribute>;
  /** Whether it sets nothing but locals, as when all of it is commented out. */
  readonly isEmpty: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export function parseConfigFile(source: Source, isStack: boolean): ConfigFile {
  const diagnostics: Diagnostic[] = [];
  const report = reportTo(diagnostics);
  const { blocks: localsBlocks, rest } = readBody(
    parseBody(source, report),
    { blocks: { locals: [] }, open: true },
    report,
  );
  for (const extra of localsBlocks.slice(1))
    report("terragrunt-invalid", extra.header, "A file may have only one locals block. Move these into the first.");
  const locals = localsBlocks.flatMap((block) => readAttributes(block.body, report));
  const { includes, others } = isStack ? { includes: [], others: rest } : takeIncludes(rest, report);
  const start = { source, start: source.contentStart, end: source.contentStart };
  return {
    top: readSection({ type: "", labels: [], header: start, body: others }, isStack ? STACK : UNIT, report),
    includes: includes.map((block) => readSection(block, INCLUDE, report)),
    locals: new Map(locals.map((local) => [local.name, local])),
    isEmpty: rest.attributes.length + rest.blocks.length + diagnostics.length === 0,
    diagnostics,
  };
}

/** No schema can take these, since an `include` may have a label or none. */
function takeIncludes(body: Body, report: Report): { includes: Block[]; others: Body } {
  const isInclude = ({ name, syntax }: Attribute): boolean => syntax === "json" && name === "include";
  const fromJson = body.attributes.filter(isInclude).flatMap((attribute) => {
    const bare = jsonBlocks(attribute, [], report);
    const hasPath = bare.some((block) => block.body.attributes.some(({ name }) => name === "path"));
    return hasPath ? bare : jsonBlocks(attribute, ["name"], report);
  });
  return {
    includes: [...body.blocks.filter(({ type }) => type === "include"), ...fromJson],
    others: withItems(
      body,
      body.attributes.filter((attribute) => !isInclude(attribute)),
      body.blocks.filter(({ type }) => type !== "include"),
    ),
  };
}

function readSection(
  { type, labels, header, body }: Pick<Block, "type" | "labels" | "header" | "body">,
  shape: Shape,
  report: Report,
): Section {
  const label = labels[0] ?? "";
  if (!shape.attributes) return { type, label, header, shape, attributes: [], sections: [], unsupported: [] };
  const shapes = shape.blocks ?? {};
  const content = readBody(body, schemaOf(shape), report);
  const warning = (what: string, range: Range): Diagnostic =>
    diagnostic("terragrunt-unsupported", range, `What the ${what} does is missing from this answer.`);
  const unsupported = [
    ...content.rest.attributes.map(({ name, nameRange }) => warning(`argument ${quote(name)}`, nameRange)),
    ...content.rest.blocks.map((block) => warning(`block ${quote(block.type)}`, block.typeRange)),
  ];
  for (const { range, detail } of unsupported) report("terragrunt-unsupported", range, detail);
  const sections = content.blocks.map((block) => readSection(block, shapes[block.type] ?? {}, report));
  return { type, label, header, shape, attributes: content.attributes, sections, unsupported };
}

const schemas = new Map<Shape, Schema>();

function schemaOf(shape: Shape): Schema {
  const known = schemas.get(shape);
  if (known) return known;
  const labels = Object.entries(shape.blocks ?? {}).map(([type, inner]) => [type, inner.labelled ? ["name"] : []]);
  const schema = { attributes: shape.attributes ?? [], blocks: Object.fromEntries(labels), open: true };
  schemas.set(shape, schema);
  return schema;
}
