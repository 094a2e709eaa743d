import { type Diagnostic, diagnostic, type Report, reportTo } from "../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { jsonBlocks } from "../../hcl/json/body.js";
import { parseBody } from "../../hcl/parse-body.js";
import { readAttributes, readBody, type Schema, withItems } from "../../hcl/schema.js";
import type { Attribute, Block, Body } from "../../hcl/syntax.js";
import { groupBy } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { quote } from "../../util/wording.js";

/** What a Terragrunt file or one of its blocks may hold. */
export interface SectionShape {
  readonly labelled?: boolean;
  /** Without them, the block has no bearing on any answer, and its contents are not read. */
  readonly attributes?: readonly string[];
  readonly blocks?: Readonly<Record<string, SectionShape>>;
}

const LOCALS: Schema = { blocks: { locals: [] }, open: true };
/** The labelled blocks whose label may not be repeated. */
export const UNIQUE_LABELS = ["generate", "unit", "stack"];

export const NO_SECTIONS: Member["sections"] = new Map();

const HOOK: SectionShape = {
  labelled: true,
  attributes: ["commands", "execute", "if", "on_errors", "run_on_error", "suppress_stdout", "working_dir"],
};

const INCLUDE: SectionShape = { attributes: ["path", "expose", "merge_strategy"] };

export const UNIT: SectionShape = {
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
    exclude: { attributes: ["if", "actions", "no_run", "exclude_dependencies"] },
  },
};

const COMPONENT = [
  "source",
  "path",
  "values",
  "no_dot_terragrunt_stack",
  "no_validation",
  "update_source_with_cas",
  "mutable",
];

/** An `autoinclude` block holds what the file of its unit or stack may. */
export const STACK: SectionShape = {
  attributes: [],
  blocks: {
    unit: { labelled: true, attributes: COMPONENT, blocks: { autoinclude: UNIT } },
    stack: {
      labelled: true,
      attributes: COMPONENT,
      get blocks() {
        return { autoinclude: STACK };
      },
    },
  },
};

/** A block, or the top of a file, sorted by its shape. */
export interface Section {
  readonly type: string;
  /** Empty for a block without one. */
  readonly label: string;
  readonly header: Range;
  readonly body: Body;
  readonly shape: SectionShape;
  readonly members: ReadonlyMap<string, Member>;
  /** The arguments and blocks directly in it that tftree does not know. */
  readonly unsupported: readonly Diagnostic[];
}

/** All that a section has under one name. `generate` may be both an argument and blocks. */
export interface Member {
  /** From the top of the file, such as `dependency.net.config_path`. */
  readonly address: string;
  readonly attribute: Attribute | undefined;
  /** By label, or under "" for a block without one. Of two with one label, the last counts. */
  readonly sections: ReadonlyMap<string, Section>;
}

/** A Terragrunt file as it is written. Every unit that includes or reads it shares this. */
export interface ConfigFile {
  readonly top: Section;
  readonly includes: readonly Section[];
  readonly locals: ReadonlyMap<string, Attribute>;
  readonly diagnostics: readonly Diagnostic[];
}

export function sectionsIn(section: Section, type: string): readonly Section[] {
  return [...(section.members.get(type)?.sections.values() ?? [])];
}

/** The members of a section at any depth, but for `autoinclude` blocks, which belong to other units. */
function membersWithin({ members }: Section, found: Member[] = []): Member[] {
  for (const [name, member] of members) {
    if (name === "autoinclude") continue;
    found.push(member);
    for (const section of member.sections.values()) membersWithin(section, found);
  }
  return found;
}

/** The locals and arguments of a file, with their addresses. */
export const argumentsOf = /* @__PURE__ */ memoize(
  ({ top, locals }: ConfigFile): (Member & { attribute: Attribute })[] => [
    ...Array.from(locals, ([name, attribute]) => ({ address: `local.${name}`, attribute, sections: NO_SECTIONS })),
    ...membersWithin(top).filter(
      (member): member is Member & { attribute: Attribute } => member.attribute !== undefined,
    ),
  ],
);

export function parseConfigFile(source: Source, isStack: boolean): ConfigFile {
  const diagnostics: Diagnostic[] = [];
  const report = reportTo(diagnostics);
  const { blocks: localsBlocks, rest } = readBody(parseBody(source, report), LOCALS, report);
  for (const extra of localsBlocks.slice(1))
    report("terragrunt-invalid", extra.header, "A file may have only one locals block. Move these into the first.");
  const locals = localsBlocks.flatMap((block) => readAttributes(block.body, report));
  const { includes, others } = takeIncludes(rest, report);
  const start = { source, start: source.contentStart, end: source.contentStart };
  return {
    top: readSection({ type: "", labels: [], header: start, body: others }, isStack ? STACK : UNIT, "", report),
    includes: includes.map((block, index) => readSection(block, INCLUDE, `include.${index}.`, report)),
    locals: new Map(locals.map((local) => [local.name, local])),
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
  { type, labels: [label = ""], header, body }: Pick<Block, "type" | "labels" | "header" | "body">,
  shape: SectionShape,
  prefix: string,
  report: Report,
): Section {
  const members = new Map<string, Member>();
  const unsupported: Diagnostic[] = [];
  const section = { type, label, header, body, shape, members, unsupported };
  if (!shape.attributes) return section;
  const { attributes, blocks, rest } = readBody(body, schemaOf(shape), report);
  const warn = (what: string, range: Range): void => {
    const detail = `What the ${what} does is missing from this answer.`;
    unsupported.push(diagnostic("terragrunt-unsupported", range, detail));
    report("terragrunt-unsupported", range, detail);
  };
  for (const { name, nameRange } of rest.attributes) warn(`argument ${quote(name)}`, nameRange);
  for (const block of rest.blocks) warn(`block ${quote(block.type)}`, block.typeRange);

  for (const attribute of attributes)
    members.set(attribute.name, { address: prefix + attribute.name, attribute, sections: NO_SECTIONS });
  for (const [name, group] of groupBy(blocks, (block) => block.type)) {
    const [address, sections] = [prefix + name, new Map<string, Section>()];
    for (const block of group) {
      const inner = readSection(block, shape.blocks?.[name] ?? {}, `${[address, ...block.labels].join(".")}.`, report);
      if (
        sections.has(inner.label) &&
        (UNIQUE_LABELS.includes(name) || (inner.shape.attributes && !inner.shape.labelled))
      )
        report(
          "terragrunt-invalid",
          block.header,
          `This file already has such a ${name} block. Join the two, or rename one.`,
        );
      sections.set(inner.label, inner);
    }
    members.set(name, { address, attribute: members.get(name)?.attribute, sections });
  }
  return section;
}

const schemaOf = /* @__PURE__ */ memoize((shape: SectionShape): Schema => {
  const labels = Object.entries(shape.blocks ?? {}).map(([type, inner]) => [type, inner.labelled ? ["name"] : []]);
  return { attributes: shape.attributes ?? [], blocks: Object.fromEntries(labels), open: true };
});
