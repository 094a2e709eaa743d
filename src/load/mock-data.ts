import { resolve } from "node:path";
import { Decoder } from "../config/decoder.js";
import { isHidden } from "../config/file-names.js";
import { checkFeatures } from "../config/rules/release.js";
import { checkMockFiles } from "../config/test-files/mocks.js";
import type { TestFile } from "../config/test-files/test-file.js";
import { type Diagnostic, reportTo } from "../diagnostics/diagnostic.js";
import { ENGINES, type EngineName } from "../engines/engines.js";
import { parseBody } from "../hcl/parse-body.js";
import { FileProblem, type Files } from "./files.js";
import { repositoryOf } from "./repository/repository.js";

/** Reads the `.tfmock.hcl` files that a test's mock providers name, and notes what is wrong with them. */
export function checkMockData(
  files: Files,
  root: string,
  test: TestFile,
  engine: EngineName,
  diagnostics: Diagnostic[],
  release?: string,
): void {
  const decoder = new Decoder(ENGINES[engine], reportTo(diagnostics));
  for (const { path, range } of test.mockProviders.flatMap(({ dataFolder }) => dataFolder ?? [])) {
    const folder = files.realPath(resolve(root, path));
    const entries = folder instanceof FileProblem ? folder : files.list(folder);
    if (entries instanceof FileProblem) {
      decoder.report("invalid-test", range, `${entries.message} The path starts at the root module.`);
      continue;
    }
    const bodies = entries.flatMap(({ name, kind }) => {
      if (kind === "directory" || isHidden(name) || !/\.tfmock\.(hcl|json)$/.test(name)) return [];
      const file = resolve(root, path, name);
      const source = repositoryOf(files, root).withholds(file, "hcl") ?? files.source(file);
      if (!(source instanceof FileProblem)) return [parseBody(source, decoder.report)];
      diagnostics.push(source.toDiagnostic());
      return [];
    });
    checkMockFiles(bodies, decoder);
  }
  if (release) checkFeatures(decoder.features, decoder.engine, release, decoder.report);
}
