import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { CLI, run, tftree } from "../support/programs.js";

const jsonLines = ({ stdout }) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("providers draws the tree, then the merged constraints", async () => {
  expect(await tftree(["providers", "testdata/example"])).toEqual({
    status: 0,
    stderr: "",
    stdout: `Providers required by configuration:
.
├── provider[registry.terraform.io/hashicorp/aws] >= 5.7.0
├── module.app
│   ├── provider[registry.terraform.io/hashicorp/aws] >= 4.0.0
│   └── provider[registry.terraform.io/hashicorp/random] ~> 3.6
└── module.network
    ├── provider[registry.terraform.io/hashicorp/aws] >= 5.0.0
    └── module.dns
        └── provider[registry.terraform.io/hashicorp/aws] ~> 5.31

Merged constraints:
  registry.terraform.io/hashicorp/aws     >= 4.0.0, >= 5.0.0, >= 5.7.0, ~> 5.31
  registry.terraform.io/hashicorp/random  ~> 3.6
`,
  });
});

test("--json prints a line for each root in argument order, also for one with errors", async () => {
  const cwd = tempTree({ "b/main.tf": 'provider "aws" { version = "5" }\n', "a/main.tf": "# é\nnope {}\n" });
  const result = await tftree(["providers", "--json", "b", "a"], { cwd });
  const providers = { "registry.terraform.io/hashicorp/aws": { constraints: "5.0.0" } };
  expect(result.status).toBe(1);
  expect(jsonLines(result)).toMatchObject([
    {
      format_version: "1.0",
      root: "b",
      engine: "terraform",
      valid: true,
      complete: true,
      providers,
      modules: [{ address: "", providers }],
    },
    {
      root: "a",
      valid: false,
      diagnostics: [
        {
          severity: "error",
          code: "unsupported-block",
          range: {
            filename: "a/main.tf",
            start: { line: 2, column: 1, byte: 5 },
            end: { line: 2, column: 5, byte: 9 },
          },
          related: [],
        },
      ],
    },
  ]);
});

test("modules marks what is missing, and the exit status says that the answer is incomplete", async () => {
  const cwd = tempTree({
    "main.tf": 'module "a" { source = "./a" }\nmodule "b" {\n  source  = "acme/b/aws"\n  version = "~> 1.0"\n}\n',
    "a/main.tf": "",
  });
  expect(await tftree(["modules"], { cwd })).toMatchObject({
    status: 3,
    stdout: ".\n├── module.a  ./a\n└── module.b  registry.terraform.io/acme/b/aws (~> 1.0) (not installed)\n",
  });
  const result = await tftree(["modules", "--json", "--allow-incomplete"], { cwd });
  expect(result.status).toBe(0);
  expect(jsonLines(result)[0].modules).toMatchObject([
    { address: "", directory: "." },
    { source: "./a", directory: "a" },
    { status: "not-installed" },
  ]);
});

test("a diagnostic shows its place, its line with the range underlined, and what to do", async () => {
  const cwd = tempTree({ "main.tf": 'variable "名前" { defualt = 1 } # \x1b[2J\n' });
  expect(
    (await tftree(["providers"], { cwd })).stderr,
  ).toContain(`main.tf:1:17: error: Unknown argument [unsupported-argument]
  1 | variable "名前" { defualt = 1 } # \\u001b[2J
    |                   ^^^^^^^
  There is no argument named "defualt" here. Did you mean "default"?
`);
});

test("required_version is tested only against a version that is given", async () => {
  const status = async (...args) => (await tftree(["providers", "testdata/example", ...args])).status;
  expect([
    await status(),
    await status("--engine-version", "1.6.0"),
    await status("--engine-version", "1.5.7"),
  ]).toEqual([0, 0, 1]);
});

test.each([
  [["providers", "absent"], 2, "absent does not exist"],
  [["providers", "package.json"], 2, "package.json is a file, not a folder"],
  [["providers", "src"], 1, "src has no .tf files"],
  [["providers", "--jsno"], 2, 'no option --jsno. Did you mean "--json"?'],
  [["providers", "-json"], 2, 'no option -json. Did you mean "--json"?'],
  [["providers", "--engine", "pulumi"], 2, '--engine is "terraform" or "opentofu"'],
  [["providers", "--var"], 2, "--var needs a value"],
  [["providers", "--var", "x"], 2, "NAME=VALUE"],
  [["check", "--schemas="], 2, "needs a value"],
  [["provders"], 2, 'Did you mean "providers"?'],
])("%j gets one clear message", async (args, status, message) => {
  const result = await tftree(args);
  expect(result).toEqual({ status, stdout: "", stderr: expect.stringContaining(message) });
  expect(result.stderr.trim().split("\n")).toHaveLength(2);
});

test("large output is whole for a slow reader, and ends quietly for one that leaves", async () => {
  const calls = Array.from({ length: 5000 }, (_, index) => `module "m${index}" { source = "./c" }\n`);
  const cwd = tempTree({ "main.tf": calls.join(""), "c/main.tf": 'resource "aws_x" "y" {}\n' });
  const piped = (reader) => run("sh", ["-c", `"${process.execPath}" "${CLI}" providers | ${reader}`], { cwd });
  expect(await piped("(sleep 0.5; grep -c module)")).toMatchObject({ stdout: "5000\n", stderr: "" });
  expect(await piped("head -n 1")).toMatchObject({ stdout: "Providers required by configuration:\n", stderr: "" });
});

test("a stale version file fails only check", async () => {
  const cwd = tempTree({ ".terraform-version": "1.3.0", "main.tf": 'terraform { required_version = ">= 1.5" }' });
  const runs = await Promise.all(["providers", "modules", "check"].map((name) => tftree([name], { cwd })));
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 1]);
  expect(runs[0].stderr).toMatch(/warning.*named in \.terraform-version/s);
});
