// Configurations in the style of real ones, made from a seed.

const PROVIDERS = ["aws", "google", "random", "null", "tls", "kubernetes"];
const WORDS = "name region zone size tier owner label port subnet policy bucket key role quota image network".split(
  " ",
);

/** Gives a function that picks a whole number below its argument. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** `input_0` is a network. So many after it are maps that resources loop over. */
const LOOPED_INPUTS = 3;

function variable(index, pick) {
  const name = `input_${index}`;
  const fields = WORDS.slice(pick(8), 10 + pick(6)).map(
    (word) => `    ${word} = optional(${["string", "number, 3", "list(string), []", "map(bool), {}"][pick(4)]})`,
  );
  const type =
    index > 0 && (index <= LOOPED_INPUTS || pick(8) === 0)
      ? `map(object({\n${fields.join("\n")}\n  }))\n  default = {}`
      : `string\n  default = "${index === 0 ? "10.0.0.0/8" : WORDS[pick(16)]}"`;
  return `variable "${name}" {\n  description = "The ${name} of this deployment, as the platform team names it."\n  type = ${type}\n}\n`;
}

export function resource(provider, name, pick) {
  const word = WORDS[pick(16)];
  return `# Keeps the ${word} of ${name} in step with its inputs.
resource "${provider}_${word}" "${name}" {
  for_each = { for key, item in var.input_${1 + pick(LOOPED_INPUTS)} : key => item if try(item.enabled, true) }
  name     = "\${var.input_0}-\${each.key}-${name}"
  size     = try(each.value.size, ${pick(100)}) * 2 > 16 ? "large" : "small"
  tags     = merge(local.tags, { Name = upper(each.key), "cost-centre" = ${pick(1000)} })

  dynamic "${word}" {
    for_each = flatten([for rule in try(each.value.rules, []) : rule.ports[*].number])
    content {
      from = ${word}.value
      cidr = ["10.${pick(256)}.0.0/16", cidrsubnet(var.input_0, 8, ${pick(200)})]
    }
  }
}
`;
}

/** The files of one folder: about 10 kB. `calls` are local sources. */
export function moduleFiles(pick, calls = []) {
  const provider = PROVIDERS[pick(PROVIDERS.length)];
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");
  const callBlocks = calls.map(
    (source, index) =>
      `module "part_${index}" {\n  source  = "${source}"\n  input_0 = ${index > 0 ? `module.part_${index - 1}.id_0` : "var.input_0"}\n}\n`,
  );
  return {
    "versions.tf": `terraform {\n  required_version = ">= 1.5"\n  required_providers {\n    ${provider} = {\n      source  = "hashicorp/${provider}"\n      version = ">= ${1 + pick(3)}.${pick(20)}, < 7.0"\n    }\n  }\n}\n`,
    "variables.tf": times(12, (index) => variable(index, pick)),
    "main.tf": `locals {\n  tags = { Team = "platform" }\n}\n\n${times(12, (index) => resource(provider, `item_${index}`, pick))}\n${callBlocks.join("\n")}`,
    "outputs.tf": times(
      4,
      (index) =>
        `output "id_${index}" {\n  description = "An identifier for other modules."\n  value       = ${index === 0 ? "var.input_0" : "[for item in values(local.tags) : lower(item)]"}\n}\n`,
    ),
  };
}

/** A monorepo as `[path, text]` pairs: a fifth roots in `roots/rN`, and the rest modules in `modules/mN`. */
export function* repository(folders, seed = 1) {
  const pick = seeded(seed);
  const roots = Math.ceil(folders / 5);
  const modules = folders - roots;
  const leaves = Math.ceil(modules / 2);
  for (let index = 0; index < folders; index++) {
    const isRoot = index >= modules;
    const count = isRoot ? 6 : index < leaves ? 0 : 2;
    const calls = Array.from({ length: count }, () =>
      isRoot ? `../../modules/m${pick(modules)}` : `../m${pick(leaves)}`,
    );
    const folder = isRoot ? `roots/r${index - modules}` : `modules/m${index}`;
    for (const [name, text] of Object.entries(moduleFiles(pick, calls))) yield [`${folder}/${name}`, text];
    if (isRoot) yield [`${folder}/backend.tf`, 'terraform {\n  backend "local" {}\n}\n'];
  }
}
