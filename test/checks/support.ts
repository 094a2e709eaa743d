import { check, formatRange, MemoryFileSystem } from "../../src/index.js";

export const inMemory = (files, options = {}) => ({ fileSystem: new MemoryFileSystem(files), env: {}, ...options });

/** The findings of one code in a tree that exists only in memory. `roots` is "." by default. */
export function findings(code, files, { roots = ".", ...options } = {}) {
  return check(roots, inMemory(files, options)).diagnostics.filter((item) => item.code === code);
}

export const lineOf = ({ range }) => formatRange(range).replace(/:\d+$/, "");

/** Where a code is found, as `file:line`. */
export const places = (code, files, options?) => findings(code, files, options).map(lineOf);

/** A `terraform` block whose entries start on line 3, one a line. A string is a constraint on `hashicorp/NAME`. */
export function requires(entries) {
  const lines = Object.entries(entries).map(([name, entry]) => {
    const fields = typeof entry === "string" ? { source: `hashicorp/${name}`, version: entry } : entry;
    const items = Object.entries(fields).map(
      ([key, value]) => `${key} = ${Array.isArray(value) ? `[${value}]` : `"${value}"`}`,
    );
    return `    ${name} = { ${items.join(", ")} }\n`;
  });
  return `terraform {\n  required_providers {\n${lines.join("")}  }\n}\n`;
}

/** A `module` block of three lines, or four with `more`. */
export const calls = (name, source = `./${name}`, more = "") =>
  `module "${name}" {\n  source = "${source}"\n${more && `  ${more}\n`}}\n`;

export const uses = (type, more = "") => `resource "${type}" "a" {${more && ` ${more} `}}\n`;

export const REMOTE = "git::https://example.com/m.git?ref=v1";

/** The files of a root's installed module, which `calls(name, REMOTE)` finds. */
export function installed(name, text, source = REMOTE) {
  const Dir = `.terraform/modules/${name}`;
  return {
    ".terraform/modules/modules.json": JSON.stringify({ Modules: [{ Key: name, Source: source, Dir }] }),
    [`${Dir}/main.tf`]: text,
  };
}

export const locks = (name, version, host = "registry.terraform.io") =>
  `provider "${host}/hashicorp/${name}" {\n  version = "${version}"\n}\n`;

export const providerAddress = (name) => `provider["registry.terraform.io/hashicorp/${name}"]`;

/** A state with one resource for each provider address. */
export function stateOf(...providers) {
  const instances = [{ attributes: { password: "hunter2" } }];
  const resources = providers.map((provider, index) => ({
    mode: "managed",
    type: "x_y",
    name: `r${index}`,
    provider,
    instances,
  }));
  return JSON.stringify({ version: 4, terraform_version: "1.5.0", serial: 1, lineage: "a", resources });
}
