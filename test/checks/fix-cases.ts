const ENTRY = '    aws = {\n      source = "hashicorp/aws"\n    }\n';
const block = (entries) => `terraform {\n  required_providers {\n${entries}  }\n}\n`;
const SOURCE = 'source = "acme/dd"';

/** What versions.tf holds before and after the fix, in a module that uses "aws". Each passes `fmt` both times. */
export const NEW_ENTRIES = [
  [undefined, block(ENTRY)],
  ["# Nothing yet.\n", `# Nothing yet.\n\n${block(ENTRY)}`],
  ["terraform {}\n", `terraform {}\n\n${block(ENTRY)}`],
  [
    'terraform {\n  required_version = ">= 1.5" # Why.\n}\n',
    block(ENTRY).replace("\n", '\n  required_version = ">= 1.5" # Why.\n\n'),
  ],
  ["terraform {\n  required_providers {}\n}\n", block(ENTRY)],
  ['terraform {\n  required_providers { tls = "4.0.0" }\n}\n', block(`    tls = "4.0.0"\n${ENTRY}`)],
  [
    block('    tls    = "4.0.0" # é\n    random = "3.0.0"\n'),
    block(`    tls    = "4.0.0" # é\n    random = "3.0.0"\n${ENTRY}`),
  ],
];

/** The same for an entry with no source, in a module whose caller declares "dd". */
export const NEW_SOURCES = [
  ['"1.0.0"', `{ ${SOURCE}, version = "1.0.0" }`],
  ["{}", `{ ${SOURCE} }`],
  ['{ version = "1.0.0" }', `{ ${SOURCE}, version = "1.0.0" }`],
  ["{\n    }", `{\n      ${SOURCE}\n    }`],
  ['{\n      version = "1.0.0"\n    }', '{\n      source  = "acme/dd"\n      version = "1.0.0"\n    }'],
].map((texts) => texts.map((text) => block(`    dd = ${text}\n`)));
